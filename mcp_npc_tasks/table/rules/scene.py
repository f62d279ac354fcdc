"""A campaign's time and places: who is where, what is closed, and what falls due."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from mcp_npc_tasks.world.ruleset.model import (
    MINUTES_A_DAY,
    Effect,
    Link,
    MoveCharacter,
    Ruleset,
    SetLink,
    SetPlace,
    Sheet,
    link,
)

EventResult = Literal["fired", "failed"]


@dataclass(frozen=True, slots=True)
class Scene:
    """How a campaign differs from the ruleset: only that, so that a world can grow under it."""

    minutes: int  # since the midnight that began day 1
    whereabouts: Mapping[str, str] = field(default_factory=dict)  # by sheet key
    closed: Mapping[str, bool] = field(default_factory=dict)
    cut: Mapping[str, bool] = field(default_factory=dict)  # by `_link_key`
    events: Mapping[str, EventResult] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Clock:
    day: int
    minute: int
    time: str

    @classmethod
    def at(cls, minutes: int) -> "Clock":
        days, minute = divmod(minutes, MINUTES_A_DAY)
        return cls(days + 1, minute, f"{minute // 60:02}:{minute % 60:02}")


@dataclass(frozen=True, slots=True)
class Happening:
    id: str
    label: str
    result: EventResult
    due: Clock


@dataclass(frozen=True, slots=True)
class Ruling:
    result: Literal["ok", "blocked", "unverified"]
    code: str | None = None
    at: str | None = None  # where the character is, or what stopped them, or the unknown name


def _link_key(ends: Link) -> str:
    return "\t".join(ends)  # no name holds a tab


def place_of(rules: Ruleset, scene: Scene, sheet: Sheet) -> str | None:
    place = scene.whereabouts.get(sheet.key)
    return place if place in rules.places else sheet.place


def is_closed(rules: Ruleset, scene: Scene, place: str) -> bool:
    return scene.closed.get(place, rules.places[place].closed)


def is_cut(rules: Ruleset, scene: Scene, ends: Link) -> bool:
    return ends in rules.links and scene.cut.get(_link_key(ends), rules.links[ends])


def placed(scene: Scene, keys: Collection[str], place: str) -> Scene:
    return replace(scene, whereabouts={**scene.whereabouts, **dict.fromkeys(keys, place)})


def act(rules: Ruleset, scene: Scene, sheet: Sheet, location: str) -> Ruling:
    place, here = rules.places.find(location), place_of(rules, scene, sheet)
    if place is None:
        return Ruling("unverified", "unknown_place", location)
    if here is None:
        return Ruling("unverified", "no_place")
    if place.name != here:
        return Ruling("blocked", "location_mismatch", here)
    return Ruling("ok", at=here)


def move(rules: Ruleset, scene: Scene, sheet: Sheet, route: Sequence[str]) -> tuple[Scene, Ruling]:
    """Moves a character along a route. Only a closed place or a cut link blocks it."""
    here = place_of(rules, scene, sheet)
    steps = [place.name if (place := rules.places.find(name)) else None for name in route]
    for start, end in pairwise([here, *steps]):
        if end is None or end == start:
            continue
        if start and is_cut(rules, scene, link(start, end)):
            return scene, Ruling("blocked", "route_impassable", f"{start} - {end}")
        if is_closed(rules, scene, end):
            return scene, Ruling("blocked", "route_impassable", end)
    if steps[-1] is None or None in steps:
        return scene, Ruling("unverified", "unknown_place", route[steps.index(None)])
    along = [c.key for c in rules.companions.values() if here and place_of(rules, scene, c) == here]
    return placed(scene, [sheet.key, *along], steps[-1]), Ruling("ok", at=steps[-1])


def pass_time(
    rules: Ruleset, scene: Scene, minutes: int, seated: Collection[str]
) -> tuple[Scene, list[Happening]]:
    scene, happenings = replace(scene, minutes=scene.minutes + minutes), []
    results = dict(scene.events)
    for event in rules.events:
        if event.due > scene.minutes:
            break
        if event.id not in results:
            changed = _applied(rules, scene, event.effects, seated)
            scene, results[event.id] = (changed, "fired") if changed else (scene, "failed")
            due = Clock.at(event.due)
            happenings.append(Happening(event.id, event.label, results[event.id], due))
    return replace(scene, events=results), happenings


def _applied(
    rules: Ruleset, scene: Scene, effects: Sequence[Effect], seated: Collection[str]
) -> Scene | None:
    """The scene after these effects, or None if any cannot apply."""
    for effect in effects:
        match effect:
            case SetPlace(place, closed):
                scene = replace(scene, closed={**scene.closed, place: closed})
            case SetLink(ends, cut):
                scene = replace(scene, cut={**scene.cut, _link_key(ends): cut})
            case MoveCharacter(key, place):
                side, _, id = key.partition(":")
                if is_closed(rules, scene, place) or (side == "player" and id not in seated):
                    return None
                scene = placed(scene, [key], place)
    return scene
