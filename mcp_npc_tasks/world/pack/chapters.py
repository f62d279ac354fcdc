"""Chapters: from world.toml or, where it has none, as many as the stages ask for."""

from collections.abc import Sequence

from mcp_npc_tasks.world.model import MAX_LEVEL, Chapter
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.pack.choices import Choices
from mcp_npc_tasks.world.pack.manifest import FILE, ChapterEntry, Manifest
from mcp_npc_tasks.world.pack.report import Report
from mcp_npc_tasks.world.pack.rows import Row

_LEVELS_A_CHAPTER = 5


def chapter_numbers(entries: Sequence[ChapterEntry]) -> dict[str, int]:
    return {fold(entry.name): number for number, entry in enumerate(entries, 1) if entry.name}


def read_chapters(
    manifest: Manifest, at_least: int, stages: Choices[str], report: Report
) -> tuple[Chapter, ...]:
    entries = manifest.chapters or [ChapterEntry()] * at_least
    starts: list[int] = []
    for entry in entries:
        usual = min(starts[-1] + _LEVELS_A_CHAPTER, MAX_LEVEL) if starts else 1
        starts.append(entry.min_level or usual)

    chapters: list[Chapter] = []
    numbers = chapter_numbers(entries)
    for number, entry in enumerate(entries, 1):
        row = Row(FILE, f"chapter {number}", {"after": entry.after}, report)
        chapter = Chapter(
            number=number,
            name=entry.name or manifest.language.say(f"Chapter {number}", f"第{number}章"),
            min_level=starts[number - 1],
            max_level=entry.max_level or max([*starts, MAX_LEVEL][number - 1 : number + 1]),
            after=row.several("after", stages),
        )
        if (namesake := numbers.get(fold(chapter.name), number)) != number:
            row.fault("name", f"it is a duplicate of chapter {namesake}; rename one")
        if chapter.max_level < chapter.min_level:
            row.fault("max_level", f"it is below min_level; use {chapter.min_level} or more")
        if not chapters and (chapter.min_level > 1 or chapter.after):
            cause = "a new player starts here at level 1; remove min_level and after"
            report.fault(FILE, row.entry, cause)
        if chapters and chapter.min_level < chapters[-1].min_level:
            row.fault(
                "min_level", f"it is below the last one; use {chapters[-1].min_level} or more"
            )
        chapters.append(chapter)
    return tuple(chapters)
