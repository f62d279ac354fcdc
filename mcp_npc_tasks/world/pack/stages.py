"""The stages table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import MAX_LEVEL, Chapter, Loot, Stage
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.pack import cells, choices
from mcp_npc_tasks.world.pack.chapters import chapter_numbers, read_chapters
from mcp_npc_tasks.world.pack.choices import Choices
from mcp_npc_tasks.world.pack.limits import MAX_CHAPTERS, MAX_COUNT
from mcp_npc_tasks.world.pack.manifest import FILE, Manifest
from mcp_npc_tasks.world.pack.numbers import Numbers
from mcp_npc_tasks.world.pack.reach import report_unreachable
from mcp_npc_tasks.world.pack.report import Report, Unreadable, quoted
from mcp_npc_tasks.world.pack.rows import Aliases, Row, named
from mcp_npc_tasks.world.settings import Renames

_NUMBERED_CHAPTER = re.compile(r"(?:chapter|第)? ?(\d[\d.,e+]*) ?章?")


def read_stages(
    rows: Iterable[Row] | None,
    items: Choices[str],
    manifest: Manifest,
    renames: Renames,
    numbers: Numbers,
    report: Report,
) -> tuple[Index[Stage], tuple[Chapter, ...]]:
    """Stages and chapters refer to each other, so they are read together."""
    entries = dict(named(rows or ()))
    aliases = Aliases(entries)
    aliases_of = {name: aliases.of(name, row) for name, row in entries.items()}
    known = choices.entries("stage", None if rows is None else aliases.owners)
    chapter_of = {name: _chapter_number(row, manifest, numbers) for name, row in entries.items()}
    chapters = read_chapters(manifest, max(chapter_of.values(), default=1), known, report)
    difficulties = choices.difficulties(renames)

    stages = []
    for name, row in entries.items():
        chapter = chapters[chapter_of[name] - 1]
        stages.append(
            Stage(
                name=name,
                area=row.get("area", cells.name, chapter.name),
                chapter=chapter.number,
                levels=_levels(row, chapter, difficulties, numbers),
                loot=_loot(row, items),
                after=row.several("after", known),
                description=row.get("description", cells.prose, ""),
                aliases=aliases_of[name],
            )
        )
    if rows is not None:
        report_unreachable(stages, chapters, entries, report)
    return Index(stages), chapters


def _chapter_number(row: Row, manifest: Manifest, numbers: Numbers) -> int:
    def read(cell: object) -> int:
        written = fold(cells.text(cell))
        numbered = _NUMBERED_CHAPTER.fullmatch(written)
        number = (
            numbers.whole(numbered[1], 0, MAX_COUNT)
            if numbered
            else chapter_numbers(manifest.chapters).get(written, 0)
        )
        last = len(manifest.chapters) or MAX_CHAPTERS
        if not 1 <= number <= last:
            raise Unreadable(
                f"there is no chapter {quoted(cells.text(cell))}, so the stage is unreachable; "
                f"use 1 to {last} or a chapter's name, or add it under [[chapters]] in {FILE}"
            )
        return number

    return row.get("chapter", read, 1)


def _levels(
    row: Row, chapter: Chapter, difficulties: Choices[Difficulty], numbers: Numbers
) -> dict[Difficulty, int]:
    level = row.get("level", lambda cell: numbers.whole(cell, 0, MAX_LEVEL), chapter.min_level)
    listed: Sequence[tuple[Difficulty, int | None]]
    listed = list(row.with_figures("difficulties", difficulties, MAX_LEVEL))
    offered = dict(listed) or dict.fromkeys(Difficulty)
    if len(offered) < len(set(listed)):
        row.fault("difficulties", "one of them has two levels; keep one")
    return {key: offered[key] or level for key in Difficulty if key in offered}


def _loot(row: Row, items: Choices[str]) -> tuple[Loot, ...]:
    counts = Counter[str]()
    for name, count in row.with_figures("loot", items, MAX_COUNT):
        counts[name] += count or 1
    return tuple(Loot(name, count) for name, count in counts.items())
