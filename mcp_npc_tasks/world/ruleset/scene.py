"""A campaign's time and places: who is where, what is closed, and what falls due."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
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
    haggles: Mapping[str, bool] = field(default_factory=dict)  # today's, and whether each was won
    limits: Mapping[str, int] = field(default_factory=dict)  # the most that a buyer would pay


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


def _link_key(ends: Link) -> str:
    return "\t".join(ends)  # no name holds a tab


def place_of(rules: Ruleset, scene: Scene, sheet: Sheet) -> str | None:
    place = scene.whereabouts.get(sheet.key)
    return place if place in rules.places else sheet.place


def npc_place(rules: Ruleset, scene: Scene, name: str) -> str | None:
    """Where one of the world's NPCs is, with a sheet or without."""
    return place_of(rules, scene, rules.npcs.get(name) or Sheet("npc", name, name))


def is_closed(rules: Ruleset, scene: Scene, place: str) -> bool:
    return scene.closed.get(place, rules.places[place].closed)


def is_cut(rules: Ruleset, scene: Scene, ends: Link) -> bool:
    return ends in rules.links and scene.cut.get(_link_key(ends), rules.links[ends])


def placed(scene: Scene, keys: Collection[str], place: str) -> Scene:
    return replace(scene, whereabouts={**scene.whereabouts, **dict.fromkeys(keys, place)})


def pass_time(
    rules: Ruleset, scene: Scene, minutes: int, seated: Collection[str]
) -> tuple[Scene, list[Happening]]:
    if scene.minutes % MINUTES_A_DAY + minutes >= MINUTES_A_DAY:
        scene = replace(scene, haggles={})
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
