"""The figures of every rule. `defaults.toml` holds their defaults and says what each means."""

import tomllib
from collections.abc import Mapping
from fractions import Fraction
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.kinds import Difficulty, Kind, Role, TaskType

MAX_AFFINITY = 100


def _off_as_none(value: object) -> object:
    return None if value is False else value


# By way of the text, so that 1.1 is eleven tenths and not the nearest float.
Exact = Annotated[Fraction, BeforeValidator(str), Field(ge=0, le=1000)]
Share = Annotated[Exact, Field(le=1)]
Positive = Annotated[int, Field(gt=0, le=10**9)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Limit = Annotated[Count | None, BeforeValidator(_off_as_none)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Budget(Section):
    low: Positive
    high: Positive
    handed_in_cap: Exact
    handed_in_markup: Annotated[Exact, Field(ge=1)]
    shown_share: Share

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low > self.high:
            raise ValueError(f"low ({self.low}) is above high ({self.high})")
        return self


class TaskTypeSettings(Section):
    enabled: bool = True
    weight: Annotated[int, Field(gt=0, le=100)]
    value_cap: Exact | None = None
    difficulties: tuple[Difficulty, ...] = tuple(Difficulty)


class Rewards(Section):
    min_price: Positive
    max_xp_share: Share
    challenge_min_xp_share: Share
    shop_only: frozenset[Kind]
    from_chapter: Mapping[Kind, Positive]

    @model_validator(mode="after")
    def _budgets_stay_reachable(self) -> Self:
        if {Kind.GOLD, Kind.XP} & {*self.shop_only, *self.from_chapter}:
            raise ValueError("gold and xp fill every budget, so they cannot be restricted")
        return self


class AffinityLevel(Section):
    start: int = Field(alias="from", ge=0, le=MAX_AFFINITY)
    name: str
    name_zh: str = ""
    budget: Annotated[Exact, Field(gt=0)]
    max_raise: Exact = Field(alias="raise")


class Affinity(Section):
    on_completion: Count
    max_step: Positive
    levels: tuple[AffinityLevel, ...]

    @model_validator(mode="after")
    def _rising_from_zero(self) -> Self:
        starts = [level.start for level in self.levels]
        if starts[:1] != [0] or starts != sorted(set(starts)):
            raise ValueError("levels must start from 0 and rise")
        return self

    def level_at(self, affinity: int) -> AffinityLevel:
        return next(level for level in reversed(self.levels) if level.start <= affinity)


class Bargaining(Section):
    changes: Count
    refusal_minutes: Count


class Words(Section):
    description_length: Mapping[Language, Positive]
    min_lines: Count
    max_lines: Positive
    recent_quests: Count
    similar_from: Count
    similarity: Share


class Limits(Section):
    active_quests: Limit = None
    daily_value: Annotated[Exact | None, BeforeValidator(_off_as_none)] = None
    daily_talk_quests: Limit = None
    daily_affinity: Limit = None


class Progression(Section):
    xp_step: Positive


class Npcs(Section):
    hidden_factions: frozenset[str]


class Renames(Section):
    task_types: Mapping[TaskType, str]
    difficulties: Mapping[Difficulty, str]
    reward_types: Mapping[Kind, str]


class Settings(Section):
    journal: Literal["server", "game"]
    budget: Budget
    task_types: Mapping[TaskType, TaskTypeSettings]
    roles: Mapping[Role, tuple[TaskType, ...]]
    rewards: Rewards
    affinity: Affinity
    bargaining: Bargaining
    words: Words
    limits: Limits
    progression: Progression
    npcs: Npcs
    names: Renames

    @classmethod
    def with_defaults(cls, own: Mapping[str, Any]) -> Self:
        """Lay a world's own figures over the defaults. Raises pydantic's ValidationError."""
        text = files(__package__).joinpath("defaults.toml").read_text(encoding="utf-8")
        defaults = tomllib.loads(text)
        if own.get("journal") == "game":
            defaults["limits"] = {}
        return cls.model_validate(overlay(defaults, own))


def overlay(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = overlay(base[key], value) if both_tables else value
    return merged
