"""The figures of every rule. `defaults.toml` holds their defaults and says what each means."""

import tomllib
from collections.abc import Iterable, Mapping
from fractions import Fraction
from importlib.resources import files
from itertools import chain
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from mcp_npc_tasks.world.kinds import Difficulty, Kind, Role

MAX_AFFINITY = 100
MAX_STEPS = 48
ANY_ACTION = "any"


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


# Earlier releases priced goods by these. A pack that sets them still opens.
_RETIRED = ("handed_in_cap", "handed_in_markup", "shown_share")


class Budget(Section):
    pricing: Literal["band", "effort"]
    low: Positive
    high: Positive
    suggested_up_to: Share

    @model_validator(mode="before")
    @classmethod
    def _without_retired_keys(cls, keys: Any) -> Any:
        if not isinstance(keys, Mapping):
            return keys
        return {key: value for key, value in keys.items() if key not in _RETIRED}

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low > self.high:
            raise ValueError(f"low ({self.low}) is above high ({self.high})")
        return self


def _in_both_languages(text: object) -> object:
    return (text, text) if isinstance(text, str) else text


class _Both(NamedTuple):
    en: str
    zh: str


Wording = Annotated[_Both, BeforeValidator(_in_both_languages)]


class TaskType(Section):
    """What a kind of quest asks for. `defaults.toml` explains each key."""

    name: Wording
    asks: Wording
    title: Wording
    enabled: bool | None = True  # None: where the world has targets
    weight: Annotated[int, Field(gt=0, le=100)] = 1
    actions: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    min_steps: Count = 1
    max_steps: Annotated[int, Field(gt=0, le=MAX_STEPS)] = MAX_STEPS
    quest_object: Wording | None = None
    other_npc: bool = False
    difficulties: tuple[str, ...] = tuple(Difficulty)
    own_stage: bool = False
    item_kinds: tuple[Kind, ...] | None = None
    except_kinds: tuple[Kind, ...] = ()
    or_crafted: bool = False
    loot_only: bool = False
    one_item: bool = False
    value_cap: Exact | None = None
    mostly_xp: bool = False

    @property
    def has_receiver(self) -> bool:
        """Whether a want's `npc` is whom the quest ends with, and not someone to talk to first."""
        return self.other_npc or not self.actions


class Effort(Section):
    unit: Positive | None = None
    level_offset: Annotated[Exact, Field(gt=0)]
    per_difficulty: Annotated[Exact, Field(gt=0)]
    deed: Annotated[Exact, Field(gt=0)]
    found_goods: Share
    shown: Share
    spread: Annotated[Share, Field(lt=1)]
    errand: Share
    errands_a_day: Exact
    repeat: Share
    xp_step: Positive | None = None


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


class Betrayal(Section):
    pay: Share
    giver_loses: Count
    faction_loses: Count


class Stakes(Section):
    actions: frozenset[str]
    affinity: Count


class Bargaining(Section):
    changes: Count
    refusal_minutes: Count


class Words(Section):
    description_length: Mapping[str, Positive]
    min_lines: Count
    max_lines: Positive
    recent_quests: Count
    similar_from: Count
    similarity: Share


class Limits(Section):
    active_quests: Limit = None
    daily_value: Annotated[Exact | None, BeforeValidator(_off_as_none)] = None
    daily_value_of: str
    daily_talk_quests: Limit = None
    daily_affinity: Limit = None


class Progression(Section):
    xp_step: Positive


class Npcs(Section):
    hidden_factions: frozenset[str]


class Renames(Section):
    task_types: Mapping[str, str]
    difficulties: Mapping[Difficulty, str]
    reward_types: Mapping[Kind, str]


class Settings(Section):
    journal: Literal["server", "game"]
    budget: Budget
    effort: Effort
    task_types: Mapping[str, TaskType]
    roles: Mapping[Role, tuple[str, ...]]
    rewards: Rewards
    affinity: Affinity
    betrayal: Betrayal
    stakes: Stakes
    bargaining: Bargaining
    words: Words
    limits: Limits
    progression: Progression
    npcs: Npcs
    names: Renames

    @property
    def xp_step(self) -> int:
        """Packs of an earlier release may have it under [effort]."""
        return self.effort.xp_step or self.progression.xp_step

    @field_validator("task_types", mode="before")
    @classmethod
    def _with_inherited_keys(cls, types: Any) -> Any:
        """A type takes what it does not set from the earlier one that it is `like`."""
        if not isinstance(types, Mapping):
            return types
        if misshapen := {key: t for key, t in types.items() if not isinstance(t, Mapping)}:
            return misshapen  # for pydantic to refuse
        filled: dict[str, dict[str, Any]] = {}
        for key, written in types.items():
            own = {"name": key, **written}
            like = own.pop("like", None)
            if (like is not None or "asks" not in own) and str(like) not in filled:
                raise ValueError(
                    f"there is no task type {like or key!r}; use one of {', '.join(filled)}, "
                    'or add your own with like = "one of these"'
                )
            inherited = filled.get(like, {}) | {"enabled": True}
            if like and isinstance(actions := own.get("actions"), list) and actions:
                listed = ", ".join(map(str, actions))
                inherited |= {
                    "asks": (f"steps of: {listed}", f"以下步骤：{listed}"),
                    "title": "{target}",
                }
            if own.get("enabled") == "with targets":
                own["enabled"] = None
            filled[key] = inherited | own
        return filled

    @field_validator("roles", "names", "limits")
    @classmethod
    def _naming_task_types(cls, section: Any, info: ValidationInfo) -> Any:
        named: Iterable[str]
        match section:
            case Renames():
                named = section.task_types
            case Limits():
                named = [section.daily_value_of]
            case _:
                named = chain.from_iterable(section.values())
        known = info.data.get("task_types")
        if known and (unknown := [key for key in named if key not in known]):
            raise ValueError(f"there is no task type {unknown[0]!r}; use {', '.join(known)}")
        return section

    @classmethod
    def with_defaults(cls, own: Mapping[str, Any]) -> Self:
        """Lay a world's own figures over the defaults. Raises pydantic's ValidationError."""
        text = files(__package__).joinpath("defaults.toml").read_text(encoding="utf-8")
        defaults = tomllib.loads(text)
        if own.get("journal") == "game":
            defaults["limits"] = {"daily_value_of": defaults["limits"]["daily_value_of"]}
        return cls.model_validate(overlay(defaults, own))


def overlay(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = overlay(base[key], value) if both_tables else value
    return merged
