"""The game's figures: `figures.toml`, under a user's own `npc-tasks.toml`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from mcp_npc_tasks.readers.cfn.folder import DataFolder
from mcp_npc_tasks.readers.cfn.tasks import AGENT_IDS
from mcp_npc_tasks.readers.pack.manifest import Level
from mcp_npc_tasks.readers.toml_file import TomlFile, shipped_toml
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.kinds import Kind, Role
from mcp_npc_tasks.world.settings import Count, Positive, Section, Settings, overlay

OVERRIDES = "npc-tasks.toml"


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


class Region(Section):
    opens_at: Count
    npcs: frozenset[str] = frozenset()
    factions: frozenset[str] = frozenset()


class Voice(Section):
    lines: Count
    shortest: Positive
    longest: Positive


class Whereabouts(NamedTuple):
    area: str
    progress: int  # of the main line, from which the player can meet the NPC


class Figures(Section):
    chapters: Annotated[tuple[ChapterFigures, ...], Field(min_length=1)]
    main_line_end: Count
    stage_worth: Annotated[tuple[Positive, ...], Field(min_length=1)]
    dungeon_areas: frozenset[str]
    dungeon_levels: Mapping[str, Level]
    unrated_dungeon_level: Level | None = None
    crates: frozenset[str]
    first_quest_id: Annotated[int, Field(ge=AGENT_IDS[0], le=AGENT_IDS[-1])]
    most_tasks_in_a_file: Positive
    regions: Mapping[str, Region]
    arrivals: Mapping[str, Count]
    aliases: Mapping[str, tuple[str, ...]]
    voice: Voice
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

    def whereabouts(self, npc: str, faction: str) -> Whereabouts:
        """An NPC whom the figures do not place can be met from the start."""
        areas = [area for area, region in self.regions.items() if npc in region.npcs]
        areas += [area for area, region in self.regions.items() if faction in region.factions]
        area = areas[0] if areas else ""
        opens_at = self.regions[area].opens_at if areas else 0
        return Whereabouts(area, max(opens_at, self.arrivals.get(npc, 0)))


def read_figures(folder: DataFolder) -> tuple[Figures, Settings]:
    file = TomlFile(
        OVERRIDES, folder.path(OVERRIDES) if folder.has(OVERRIDES) else None, ["journal"]
    )
    tables = overlay(shipped_toml(__package__, "figures.toml"), file.keys)
    figures = file.table(Figures, tables.pop("game"), "game")
    settings = file.sections(Settings, tables, Settings.with_defaults)
    if figures is None or file.report.faults:
        raise WorldError(file.report.faults)
    return figures, settings
