"""The game's figures: `figures.toml`, under a user's own `npc-tasks.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from mcp_npc_tasks.world.cfn.folder import DataFolder
from mcp_npc_tasks.world.faults import Fault, WorldError
from mcp_npc_tasks.world.kinds import Kind, Role
from mcp_npc_tasks.world.model import MAX_LEVEL
from mcp_npc_tasks.world.settings import Count, Positive, Section, Settings, overlay

OVERRIDES = "npc-tasks.toml"

Level = Annotated[int, Field(ge=1, le=MAX_LEVEL)]


class ChapterFigures(Section):
    name: str
    min_level: Level
    max_level: Level
    last_task: Count

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min_level > self.max_level:
            raise ValueError("min_level is above max_level")
        return self


class MaxCount(Section):
    multiple: Positive
    floor: Positive
    floor_by_kind: Mapping[Kind, Positive]

    def of(self, kind: Kind, most_used: int) -> int:
        return max(self.floor_by_kind.get(kind, self.floor), self.multiple * most_used)


class Roles(Section):
    names: Mapping[str, Role]
    title_words: Mapping[Role, tuple[str, ...]]
    factions: Mapping[str, Role]

    def of(self, name: str, titles: Sequence[str], faction: str, has_shop: bool) -> Role:
        by_title = (
            role
            for title in titles
            for role, words in self.title_words.items()
            if any(word in title for word in words)
        )
        return (
            self.names.get(name)
            or next(by_title, None)
            or self.factions.get(faction)
            or (Role.MERCHANT if has_shop else Role.ORDINARY)
        )


class Figures(Section):
    chapters: Annotated[tuple[ChapterFigures, ...], Field(min_length=1)]
    main_line_end: Count
    dungeon_areas: frozenset[str]
    unrated_dungeon_level: Level
    crates: frozenset[str]
    kinds: Mapping[str, Kind]
    prices: Mapping[str, Count]
    max_count: MaxCount
    roles: Roles

    @model_validator(mode="after")
    def _one_gold_and_one_xp(self) -> Self:
        for kind in (Kind.GOLD, Kind.XP):
            names = [name for name in self.kinds if self.kinds[name] is kind]
            if len(names) != 1 or self.prices.get(names[0], 1) != 1:
                raise ValueError(f"exactly one item is of kind {kind}, and its price is 1")
        return self

    def chapter_opening(self, unlock_condition: int) -> int | None:
        if unlock_condition > self.main_line_end:
            return None
        numbered = enumerate(self.chapters, start=1)
        return next((n for n, chapter in numbered if chapter.last_task >= unlock_condition), None)


def read_figures(folder: DataFolder) -> tuple[Figures, Settings]:
    built_in = files(__package__).joinpath("figures.toml").read_text(encoding="utf-8")
    tables = overlay(tomllib.loads(built_in), _overrides(folder))
    try:
        figures = Figures.model_validate(tables.pop("game"))
    except ValidationError as error:
        raise _refusal(error, "game") from error
    try:
        return figures, Settings.with_defaults(tables)
    except ValidationError as error:
        raise _refusal(error) from error


def _overrides(folder: DataFolder) -> dict[str, Any]:
    try:
        return tomllib.loads(folder.text(OVERRIDES)) if folder.has(OVERRIDES) else {}
    except tomllib.TOMLDecodeError as error:
        raise WorldError([Fault(OVERRIDES, "", f"not valid TOML: {error}")]) from error


def _refusal(error: ValidationError, *section: str) -> WorldError:
    return WorldError(
        [
            Fault(OVERRIDES, ".".join(map(str, (*section, *fault["loc"]))), fault["msg"])
            for fault in error.errors()
        ]
    )
