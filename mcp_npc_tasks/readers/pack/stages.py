"""The stages table, its chapters, and whether a player can reach them all."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import starmap

from mcp_npc_tasks.readers.pack import cells, choices
from mcp_npc_tasks.readers.pack.cells import MAX_COUNT, Numbers
from mcp_npc_tasks.readers.pack.choices import Choices
from mcp_npc_tasks.readers.pack.manifest import FILE, MAX_CHAPTERS, ChapterEntry, Manifest
from mcp_npc_tasks.readers.pack.rows import TableRow, named
from mcp_npc_tasks.world.faults import Report, Unreadable, quoted
from mcp_npc_tasks.world.model import MAX_LEVEL, Chapter, ItemLine, Stage
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.settings import Renames

_NUMBERED_CHAPTER = re.compile(r"(?:chapter|第)? ?(\d[\d.,e+]*) ?章?")
_LEVELS_A_CHAPTER = 5
Gate = str | int  # a stage's name or a chapter's number

_LOOP_SHOWN = 8


def read_stages(
    rows: Iterable[TableRow] | None,
    items: Choices[str],
    targets: Choices[str],
    last_chapter: int,
    manifest: Manifest,
    renames: Renames,
    numbers: Numbers,
    report: Report,
) -> tuple[Index[Stage], tuple[Chapter, ...]]:
    """Read stages and chapters together, since they refer to each other."""
    entries = named(rows or ())
    spellings = {fold(row.id): name for name, row in entries.items() if row.id}
    spellings |= {fold(own): name for name, row in entries.items() for own in (name, *row.aliases)}
    known = choices.entries("stage", None if rows is None else spellings)
    chapter_of = {name: chapter_number(row, manifest, numbers) for name, row in entries.items()}
    chapters = _read_chapters(manifest, max([last_chapter, *chapter_of.values()]), known, report)
    difficulties = choices.difficulties(renames, manifest.difficulties)

    stages = []
    for name, row in entries.items():
        chapter = chapters[chapter_of[name] - 1]
        stages.append(
            Stage(
                name=name,
                area=row.get("area", cells.name, chapter.name),
                chapter=chapter.number,
                levels=_levels(row, chapter, difficulties, numbers),
                loot=tuple(starmap(ItemLine, _counted(row, "loot", items).items())),
                after=row.several("after", known),
                description=row.get("description", cells.prose, ""),
                aliases=row.aliases,
                id=row.id,
                targets=_counted(row, "targets", targets),
                worth=row.get("worth", numbers.price, None),
            )
        )
    _report_unreachable(stages, chapters, entries, report)
    return Index(stages), chapters


def chapter_number(
    row: TableRow, manifest: Manifest, numbers: Numbers, last: int = MAX_CHAPTERS
) -> int:
    """The row's chapter. `last` counts only where world.toml lists none."""
    last = len(manifest.chapters) or last

    def read(cell: object) -> int:
        written = fold(cells.text(cell))
        numbered = _NUMBERED_CHAPTER.fullmatch(written)
        number = (
            numbers.whole(numbered[1], 0, MAX_COUNT)
            if numbered
            else _chapter_numbers(manifest.chapters).get(written, 0)
        )
        if not 1 <= number <= last:
            raise Unreadable(
                f"there is no chapter {quoted(cells.text(cell))}, so this is unreachable; "
                f"use 1 to {last} or a chapter's name, or add it under [[chapters]] in {FILE}"
            )
        return number

    return row.get("chapter", read, 1)


def _levels(
    row: TableRow, chapter: Chapter, difficulties: Choices[str], numbers: Numbers
) -> dict[str, int]:
    level = row.get("level", lambda cell: numbers.whole(cell, 0, MAX_LEVEL), chapter.min_level)
    listed = list(row.with_figures("difficulties", difficulties, MAX_LEVEL))
    in_order = dict.fromkeys(difficulties.spellings.values())
    offered = dict(listed) or in_order
    if len(offered) < len(set(listed)):
        row.fault("difficulties", "one of them has two levels; keep one")
    return {key: offered[key] or level for key in in_order if key in offered}


def _counted(row: TableRow, column: str, among: Choices[str]) -> dict[str, int]:
    counts = Counter[str]()
    for name, count in row.with_figures(column, among, MAX_COUNT):
        counts[name] += count or 1
    return dict(counts)


def _chapter_numbers(entries: Sequence[ChapterEntry]) -> dict[str, int]:
    return {fold(entry.name): number for number, entry in enumerate(entries, 1) if entry.name}


def _read_chapters(
    manifest: Manifest, at_least: int, stages: Choices[str], report: Report
) -> tuple[Chapter, ...]:
    """Those of world.toml or, where it has none, as many as the stages ask for."""
    entries = manifest.chapters or [ChapterEntry()] * at_least
    starts: list[int] = []
    for entry in entries:
        usual = min(starts[-1] + _LEVELS_A_CHAPTER, MAX_LEVEL) if starts else 1
        starts.append(entry.min_level or usual)

    chapters: list[Chapter] = []
    numbers = _chapter_numbers(entries)
    for number, entry in enumerate(entries, 1):
        row = TableRow(FILE, f"chapter {number}", {"after": entry.after}, report)
        chapter = Chapter(
            number=number,
            name=entry.name or manifest.language.say("Chapter {number}", number=number),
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


def _report_unreachable(
    stages: Sequence[Stage],
    chapters: Sequence[Chapter],
    rows: Mapping[str, TableRow],
    report: Report,
) -> None:
    """Report what no player can reach. Levels never bar the way: quests give xp."""
    needs: dict[Gate, list[Gate]] = {1: []}
    needs |= {chapter.number: [chapter.number - 1, *chapter.after] for chapter in chapters[1:]}
    needs |= {stage.name: [stage.chapter or 1, *stage.after] for stage in stages}
    waits_for = _never_opened(needs)
    loops = _loops(waits_for)
    for gate, blocker in waits_for.items():
        if loop := loops.get(gate):
            steps = [*map(_label, loop[:_LOOP_SHOWN]), *["..."] * (len(loop) > _LOOP_SHOWN)]
            path = " waits for ".join([*steps, _label(gate)])
            cause = f"unreachable, in a cycle: {path}; remove one of these from an `after`"
        else:
            cause = f"unreachable: {_label(gate)} waits for {_label(blocker)}; make that reachable"
        if isinstance(gate, int):
            report.fault(FILE, _label(gate), cause)
        else:
            report.fault(rows[gate].file, rows[gate].entry, cause)


def _never_opened(needs: Mapping[Gate, Sequence[Gate]]) -> dict[Gate, Gate]:
    """Each gate that stays shut, with one shut gate that it needs."""
    gates, shut = TopologicalSorter(needs), set(needs)
    with suppress(CycleError):  # it still hands out every gate that no cycle holds up
        gates.prepare()
    while opened := gates.get_ready():
        gates.done(*opened)
        shut.difference_update(opened)
    return {g: next(need for need in needs[g] if need in shut) for g in needs if g in shut}


def _loops(waits_for: Mapping[Gate, Gate]) -> dict[Gate, list[Gate]]:
    """Each cycle once, under the gate where it was entered."""
    loops = {}
    seen: set[Gate] = set()
    for gate in waits_for:
        path = []
        while gate not in seen:
            seen.add(gate)
            path.append(gate)
            gate = waits_for[gate]
        if gate in path:
            loops[gate] = path[path.index(gate) :]
    return loops


def _label(gate: Gate) -> str:
    return f"chapter {gate}" if isinstance(gate, int) else quoted(gate)
