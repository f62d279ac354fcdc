"""Whether a character is somewhere, and whether they can go there."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from mcp_npc_tasks.world.ruleset.model import Ruleset, SetLink, SetPlace, Sheet
from mcp_npc_tasks.world.ruleset.routes import Roads, path_to, quickest_ways
from mcp_npc_tasks.world.ruleset.scene import Scene, pass_time, place_of, placed


@dataclass(frozen=True, slots=True)
class Ruling:
    result: Literal["ok", "blocked", "unverified"]
    code: str | None = None
    at: str | None = None  # where the character is, or what stopped them, or the unknown name
    minutes: int = 0


def act(rules: Ruleset, scene: Scene, sheet: Sheet, location: str) -> Ruling:
    place, here = rules.places.find(location), place_of(rules, scene, sheet)
    if place is None:
        return Ruling("unverified", "unknown_place", location)
    if here is None:
        return Ruling("unverified", "no_place")
    if place.name != here:
        return Ruling("blocked", "location_mismatch", here)
    return Ruling("ok", at=here)


def move(roads: Roads, sheet: Sheet, route: Sequence[str]) -> tuple[Scene, Ruling]:
    """Moves a character through these places, with the companions who stand beside them."""
    rules, scene = roads.rules, roads.scene
    here, minutes = place_of(rules, scene, sheet), 0
    steps = [place.name if (place := rules.places.find(name)) else None for name in route]
    for start, end in pairwise([here, *steps]):
        if end is None or end == start:
            continue
        if not (rules.travel and start):
            obstacle = roads.obstacle(start, end)
        elif way := roads.ways_from(start).get(end):
            obstacle, minutes = None, minutes + way.minutes
        else:
            obstacle = _first_obstacle(roads, start, end)
        if obstacle:
            return scene, Ruling("blocked", "route_impassable", obstacle)
    if steps[-1] is None or None in steps:
        return scene, Ruling("unverified", "unknown_place", route[steps.index(None)])
    along = [c.key for c in rules.companions.values() if here and place_of(rules, scene, c) == here]
    return placed(scene, [sheet.key, *along], steps[-1]), Ruling("ok", None, steps[-1], minutes)


def _first_obstacle(roads: Roads, start: str, end: str) -> str:
    """What stops the way that would be quickest if all were open."""
    ways = quickest_ways(roads.rules, start, lambda one, other: None)
    if roads.is_closed(end) or end not in ways:
        return end
    return next(filter(None, (roads.obstacle(*step) for step in pairwise(path_to(ways, end)))))


def cause_of(roads: Roads, obstacle: str) -> str | None:
    """The label of the last event that closed this place or link."""
    for event in reversed(roads.rules.events):
        for effect in event.effects if roads.scene.events.get(event.id) == "fired" else ():
            match effect:
                case SetPlace(place, True) if place == obstacle:
                    return event.label
                case SetLink((one, other), True) if obstacle in (
                    f"{one} - {other}",
                    f"{other} - {one}",
                ):
                    return event.label
    return None


def minutes_until_open(
    roads: Roads, sheet: Sheet, route: Sequence[str], seated: Collection[str]
) -> int | None:
    """The wait for the first event after which the character can get there, if one is to come."""
    rules, now = roads.rules, roads.scene.minutes
    for wait in sorted({event.due - now for event in rules.events if event.due > now}):
        later = replace(roads, scene=pass_time(rules, roads.scene, wait, seated)[0])
        if move(later, sheet, route)[1].result != "blocked":
            return wait
    return None
