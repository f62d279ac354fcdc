"""What table.toml declares. Every reference in it is an exact name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from mcp_npc_tasks.world.names import Index

MINUTES_A_DAY = 24 * 60
MAX_SHEET_VALUE = 1000

DiceSystem = Literal["d20", "d100", "none"]
CheckKind = Literal["check", "save", "attack", "idea"]
Grade = Literal["regular", "hard", "extreme"]
Side = Literal["player", "companion", "npc"]
Link = tuple[str, str]


def link(one: str, other: str) -> Link:
    """A link is the same from either end."""
    return (one, other) if one < other else (other, one)


@dataclass(frozen=True, slots=True)
class Trait:
    """An attribute, a skill or a stat."""

    name: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    rate: int  # in the world's gold, which is the base unit
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Sheet:
    side: Side
    id: str
    name: str
    level: int = 1
    attributes: Mapping[str, int] = field(default_factory=dict)
    skills: Mapping[str, int] = field(default_factory=dict)
    stats: Mapping[str, int] = field(default_factory=dict)
    armour: int = 0
    place: str | None = None  # where a campaign begins
    description: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.side}:{self.id}"


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    description: str = ""
    closed: bool = False
    stages: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    chapter: int = 1  # it is closed before this one
    minutes: int = 0  # a link takes the longer of its two ends' times


@dataclass(frozen=True, slots=True)
class SetPlace:
    place: str
    closed: bool


@dataclass(frozen=True, slots=True)
class SetLink:
    link: Link
    cut: bool


@dataclass(frozen=True, slots=True)
class MoveCharacter:
    key: str
    place: str


Effect = SetPlace | SetLink | MoveCharacter


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    due: int  # minutes since the midnight that began day 1
    label: str
    effects: tuple[Effect, ...] = ()


@dataclass(frozen=True, slots=True)
class D20Rules:
    dc_table: Mapping[str, int]
    max_check_dc: int
    naturals: Mapping[str, bool]  # by kind of check
    skill_mode: Literal["table", "proficiency"]
    help: bool
    defence_attribute: str | None

    @property
    def normal_dc(self) -> int:
        return min(self.dc_table["normal"], self.max_check_dc)


@dataclass(frozen=True, slots=True)
class D100Rules:
    attribute_scale: int
    untrained: Mapping[str, int]
    difficulty_levels: bool
    stat_checks: tuple[str, ...]
    idea_attribute: str | None  # None: there is no idea roll


@dataclass(frozen=True, slots=True)
class Attempts:
    """How stages are played at the table."""

    attribute: str
    attributes: Mapping[str, str]  # of the stages that test another
    dc: Mapping[str, int]  # by difficulty, as are the next two
    levels: Mapping[str, Grade]
    loot: Mapping[str, Fraction]  # a multiplier
    per_chapter: int  # points harder for each chapter after the first
    minutes: int
    travel_minutes: int
    failure_minutes: int
    failure_gold: int  # times the stage's chapter

    def attribute_of(self, stage: str) -> str:
        return self.attributes.get(stage, self.attribute)


@dataclass(frozen=True, slots=True)
class Bonuses:
    """The points that a player's plans and means add to an attempt."""

    max_approach: int
    approaches: Mapping[str, tuple[str, ...]]  # the skills that fit; any, for a stage not listed
    levels_per_point: int
    max_level: int
    gear: Mapping[str, int]
    consumables: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Shops:
    sell_share: Fraction  # of an item's price; 0 where shops do not buy
    buys: frozenset[str]
    friend_affinity: int
    friend_discount: Fraction
    haggle_discount: Fraction
    haggle_attribute: str
    haggle_skill: str | None


@dataclass(frozen=True, eq=False)
class Ruleset:
    dice_system: DiceSystem
    d20: D20Rules
    d100: D100Rules
    attempts: Attempts
    bonuses: Bonuses
    shops: Shops
    travel: bool  # whether going somewhere takes a path, and its time
    attributes: Index[Trait]
    skills: Index[Trait]
    stats: Index[Trait]
    units: Index[Unit]
    starting_sheet: Sheet  # with no id, and with no name unless the world gives one
    companions: Index[Sheet]
    npcs: Index[Sheet]  # the world's NPCs that have a sheet or a place, and other opponents
    places: Index[Place]  # each also answers to the names of its stages
    links: Mapping[Link, bool]  # whether it is cut when a campaign begins
    stage_places: Mapping[str, str]
    for_sale: Mapping[str, tuple[str, ...]]  # each ware, and the NPCs who sell it
    start: int  # of the clock
    events: tuple[Event, ...]  # by due time, then id

    @cached_property
    def neighbours(self) -> Mapping[str, list[str]]:
        """The places that a link, cut or not, joins to each."""
        joined: dict[str, list[str]] = {name: [] for name in self.places}
        for one, other in self.links:
            joined[one].append(other)
            joined[other].append(one)
        return joined
