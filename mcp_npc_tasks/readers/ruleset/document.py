"""The shape of table.toml, before any name in it is looked up."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.manifest import Level, Name, Names
from mcp_npc_tasks.readers.toml_file import TomlTable
from mcp_npc_tasks.world.faults import Unreadable, quoted
from mcp_npc_tasks.world.ruleset.model import MAX_SHEET_VALUE, MINUTES_A_DAY, DiceSystem, Grade
from mcp_npc_tasks.world.settings import MAX_AFFINITY, Count, Exact, Positive, Share

MAX_TRAITS = 200
MAX_ENTRIES = 2000  # of places, sheets and events


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _minute_of_day(value: object) -> int:
    text = value.strftime("%H:%M") if isinstance(value, datetime.time) else str(value)
    match = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", unicodedata.normalize("NFKC", text).strip())
    if not match:
        raise Unreadable(f'{quoted(value)} is no time of day; write it as "06:30" or "23:00"')
    return 60 * int(match[1]) + int(match[2])


def _names_alone(value: object) -> object:
    return dict.fromkeys(cells.names(value), "") if isinstance(value, list | str) else value


_LOWERED = BeforeValidator(_lowered)
Prose = Annotated[str, BeforeValidator(cells.prose)]
Value = Annotated[int, Field(ge=0, le=MAX_SHEET_VALUE)]
Values = Mapping[Name, Value]
Dc = Annotated[int, Field(ge=1, le=100)]
Points = Annotated[int, Field(ge=0, le=20)]
Minutes = Annotated[int, Field(ge=0, le=30 * MINUTES_A_DAY)]
Traits = Annotated[
    Mapping[Name, Names], Field(max_length=MAX_TRAITS), BeforeValidator(_names_alone)
]


class Moment(TomlTable):
    day: Annotated[int, Field(ge=1, le=100_000)]
    time: Annotated[int, BeforeValidator(_minute_of_day)] = 0

    @property
    def minutes(self) -> int:
        return (self.day - 1) * MINUTES_A_DAY + self.time


class D20Entry(TomlTable):
    dc_table: Mapping[Name, Dc]
    max_check_dc: Dc
    naturals: Mapping[Literal["check", "save", "attack"], bool]
    skill_mode: Annotated[Literal["table", "proficiency"], _LOWERED]
    help: bool
    defence_attribute: Name


class D100Entry(TomlTable):
    attribute_scale: Annotated[int, Field(ge=1, le=100)]
    untrained: Values = Field(default_factory=dict)
    difficulty_levels: bool
    stat_checks: Names = ()
    idea_roll: bool
    idea_attribute: Name


class AttemptsEntry(TomlTable):
    attribute: Name | None = None
    attributes: Mapping[Name, Name] = {}
    dc: Mapping[Name, Dc]
    levels: Mapping[Name, Annotated[Grade, _LOWERED]]
    loot: Mapping[Name, Annotated[Exact, Field(ge=1, le=10)]] = {}
    per_chapter: Points = 0
    minutes: Minutes
    travel_minutes: Minutes
    failure_minutes: Annotated[Minutes, Field(ge=1)]  # a failure is never free
    failure_gold: Count


class BonusesEntry(TomlTable):
    max_approach: Points = 0
    approaches: Mapping[Name, Names] = {}
    levels_per_point: Positive = 4
    max_level: Points = 0
    gear: Mapping[Name, Points] = {}
    consumables: Mapping[Name, Points] = {}


class ShopsEntry(TomlTable):
    sell_share: Share = Fraction(0)
    refused_kinds: Names = ()
    friend_affinity: Annotated[int, Field(ge=0, le=MAX_AFFINITY)] = 50
    friend_discount: Share = Fraction(0)
    haggle_discount: Share = Fraction(0)
    haggle_attribute: Name | None = None
    haggle_skill: Name | None = None


class TravelEntry(TomlTable):
    minutes: Minutes = 30


class SheetEntry(TomlTable):
    name: Name | None = None
    description: Prose = ""
    aliases: Names = ()
    level: Level = 1
    attributes: Values = Field(default_factory=dict)
    skills: Values = Field(default_factory=dict)
    stats: Values = Field(default_factory=dict)
    armour: Value = Field(default=0, validation_alias=AliasChoices("armour", "armor"))
    place: Name | None = None


class PlaceEntry(TomlTable):
    description: Prose = ""
    aliases: Names = ()
    closed: bool = False
    chapter: Positive = 1
    minutes: Minutes | None = None
    links: Names = ()
    cut_links: Names = ()
    npcs: Names = ()
    stages: Names = ()


class EffectEntry(TomlTable):
    open: Name | None = None
    close: Name | None = None
    open_link: tuple[Name, Name] | None = None
    close_link: tuple[Name, Name] | None = None
    move: Name | None = None
    to: Name | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        given = self.model_fields_set
        if given != {"move", "to"} and (len(given) != 1 or given & {"move", "to"}):
            raise ValueError("give one of open, close, open_link, close_link, or move with to")
        return self


class EventEntry(Moment):
    label: Prose
    effects: tuple[EffectEntry, ...] = ()


_ENTRIES = Field(max_length=MAX_ENTRIES)


class Document(TomlTable):
    dice_system: Annotated[DiceSystem, _LOWERED]
    start: Moment
    attributes: Traits
    skills: Traits = Field(default_factory=dict)
    stats: Traits = Field(default_factory=dict)
    currency_units: Annotated[Mapping[Name, Positive], Field(max_length=MAX_TRAITS)] = {}
    d20: D20Entry
    d100: D100Entry
    attempts: AttemptsEntry
    bonuses: BonusesEntry = Field(default_factory=BonusesEntry)
    shops: ShopsEntry = Field(default_factory=ShopsEntry)
    travel: TravelEntry | None = None
    player: SheetEntry
    companions: Annotated[Mapping[Name, SheetEntry], _ENTRIES] = {}
    npcs: Annotated[Mapping[Name, SheetEntry], _ENTRIES] = {}
    places: Annotated[Mapping[Name, PlaceEntry], _ENTRIES] = {}
    events: Annotated[Mapping[Name, EventEntry], _ENTRIES] = {}
