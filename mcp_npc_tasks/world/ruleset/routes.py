"""Finding the way between places."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from heapq import heappop, heappush
from typing import NamedTuple

from mcp_npc_tasks.world.ruleset.model import MoveCharacter, Ruleset, link
from mcp_npc_tasks.world.ruleset.scene import Scene, is_closed, is_cut, npc_place, pass_time


class Way(NamedTuple):
    minutes: int
    previous: str  # the last place on the way; the start's is itself


@dataclass(frozen=True, slots=True)
class Roads:
    """The map as a player of one chapter finds it at one moment."""

    rules: Ruleset
    scene: Scene
    chapter: int

    def is_closed(self, place: str) -> bool:
        too_soon = self.rules.places[place].chapter > self.chapter
        return too_soon or is_closed(self.rules, self.scene, place)

    def obstacle(self, start: str | None, end: str) -> str | None:
        """The cut link or closed place that stops one step, if any does."""
        if start and is_cut(self.rules, self.scene, link(start, end)):
            return f"{start} - {end}"
        return end if self.is_closed(end) else None

    def ways_from(self, start: str) -> Mapping[str, Way]:
        """The quickest way to each place that can be reached."""
        return quickest_ways(self.rules, start, self.obstacle)


def quickest_ways(
    rules: Ruleset, start: str, obstacle: Callable[[str, str], str | None]
) -> dict[str, Way]:
    ways: dict[str, Way] = {}
    ahead = [(0, start, start)]
    while ahead:
        minutes, place, previous = heappop(ahead)
        if place in ways:
            continue
        ways[place] = Way(minutes, previous)
        for other in rules.neighbours[place]:
            if other not in ways and not obstacle(place, other):
                step = max(rules.places[place].minutes, rules.places[other].minutes)
                heappush(ahead, (minutes + step, other, place))
    return ways


def haunts(rules: Ruleset, npc: str) -> set[str]:
    """Where an NPC starts, and every place that an event moves them to."""
    sheet, effects = rules.npcs.get(npc), (e for event in rules.events for e in event.effects)
    key = sheet.key if sheet else f"npc:{npc}"
    moves = {e.place for e in effects if isinstance(e, MoveCharacter) and e.key == key}
    return moves | {start} if (start := npc_place(rules, Scene(0), npc)) else set()


def least_travel(rules: Ruleset, starts: Collection[str], ends: Collection[str]) -> int:
    """The minutes between the nearest of these places, with every way open. 0 if none is known."""
    every_way = (quickest_ways(rules, start, lambda *_: None) for start in starts)
    return min((ways[end].minutes for ways in every_way for end in ends if end in ways), default=0)


def path_to(ways: Mapping[str, Way], end: str) -> list[str]:
    """Every place on the way, with both ends."""
    path = [end]
    while (previous := ways[path[-1]].previous) != path[-1]:
        path.append(previous)
    return path[::-1]


def stranded(
    rules: Ruleset, npcs: Mapping[str, int], stages: Mapping[str, int]
) -> Iterator[tuple[str, str | None, int]]:
    """Each place, NPC or stage there (None for a player), and chapter that events cut off for good.

    `npcs` and `stages` give the chapter from which each is needed.
    """
    home = rules.starting_sheet.place or next(iter(rules.places), None)
    if home is None:
        return
    effects = (effect for event in rules.events for effect in event.effects)
    moved = {e.key.removeprefix("player:") for e in effects if isinstance(e, MoveCharacter)}
    # An event that moves a player fails as a whole without them.
    for seated in (set(), moved):
        scene, _ = pass_time(rules, Scene(0), max((e.due for e in rules.events), default=0), seated)
        reached = cache(partial(_reached, rules, scene, home))
        needed = [(npc_place(rules, scene, name), name, n) for name, n in npcs.items()]
        needed += [(rules.stage_places.get(name), name, n) for name, n in stages.items()]
        for place, name, chapter in needed:
            if place and place not in reached(chapter):
                yield place, name, chapter
        last = max(place.chapter for place in rules.places.values())
        for name, others in rules.neighbours.items():
            exits = (other for other in others if not is_cut(rules, scene, link(name, other)))
            if reached(last).keys().isdisjoint([name, *exits]):
                yield name, None, last


def _reached(rules: Ruleset, scene: Scene, home: str, chapter: int) -> Mapping[str, Way]:
    roads = Roads(rules, scene, chapter)
    return {} if roads.is_closed(home) else roads.ways_from(home)
