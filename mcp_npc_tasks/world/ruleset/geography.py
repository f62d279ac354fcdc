"""Places, their links, and the events that change them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.pack.report import quoted
from mcp_npc_tasks.world.ruleset.document import EffectEntry, EventEntry, PlaceEntry
from mcp_npc_tasks.world.ruleset.model import (
    Effect,
    Event,
    Link,
    MoveCharacter,
    Place,
    SetLink,
    SetPlace,
    Sheet,
    link,
)
from mcp_npc_tasks.world.ruleset.references import References


@dataclass(frozen=True)
class Geography:
    places: Index[Place]
    links: Mapping[Link, bool]
    stage_places: Mapping[str, str]


def read_geography(world: World, entries: Mapping[str, PlaceEntry], refs: References) -> Geography:
    refs.distinct((f"places.{name}", (name, *entry.aliases)) for name, entry in entries.items())
    own_aliases = {fold(alias) for entry in entries.values() for alias in entry.aliases}
    stage_places: dict[str, str] = {}
    listed = []
    for name, entry in entries.items():
        path = f"places.{name}.stages"
        stages = refs.names("stage", world.stages, path, entry.stages)
        place = Place(name, entry.description, entry.closed, stages, entry.aliases)
        for stage in stages:
            if (other := stage_places.setdefault(stage, name)) != name:
                refs.fault(path, f"{quoted(stage)} is at {quoted(other)} too; keep it in one place")
        spellings = (s for stage in stages for s in (stage, *world.stages[stage].aliases))
        borrowed = (spelling for spelling in spellings if fold(spelling) not in own_aliases)
        listed.append(replace(place, aliases=(*place.aliases, *borrowed)))
    places = Index(listed)
    links: dict[Link, bool] = {}
    for key, cut in (("links", False), ("cut_links", True)):
        for name, entry in entries.items():
            ends = refs.names("place", places, f"places.{name}.{key}", getattr(entry, key))
            links |= {link(name, end): cut for end in ends if end != name}
    return Geography(places, links, stage_places)


def read_events(
    entries: Mapping[str, EventEntry], where: Geography, cast: Index[Sheet], refs: References
) -> tuple[Event, ...]:
    events = []
    for name, entry in entries.items():
        effects = (
            _effect(effect, f"events.{name}.effects.{number}", where, cast, refs)
            for number, effect in enumerate(entry.effects, 1)
        )
        events.append(Event(name, entry.minutes, entry.label, tuple(filter(None, effects))))
    return tuple(sorted(events, key=lambda event: (event.due, event.id)))


def _effect(
    entry: EffectEntry, path: str, where: Geography, cast: Index[Sheet], refs: References
) -> Effect | None:
    if pair := entry.open_link or entry.close_link:
        ends = refs.names("place", where.places, path, pair)
        if len(ends) == 2 and link(*ends) not in where.links:
            refs.fault(path, f"no link joins {' and '.join(map(quoted, ends))}; add it to links")
        return SetLink(link(*ends), cut=bool(entry.close_link)) if len(ends) == 2 else None
    place = refs.name("place", where.places, path, entry.open or entry.close or entry.to)
    if entry.move is None:
        return SetPlace(place, closed=bool(entry.close)) if place else None
    if entry.move.startswith("player:"):
        return MoveCharacter(entry.move, place) if place else None
    character = refs.find("character", cast, path, entry.move)
    return MoveCharacter(character.key, place) if character and place else None
