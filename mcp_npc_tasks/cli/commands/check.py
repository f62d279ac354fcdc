"""What is wrong with a world, and what can be played in it."""

from collections.abc import Iterator, Sequence, Sized
from itertools import groupby
from math import floor
from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.apps.plot.graph import flowchart
from mcp_npc_tasks.apps.plot.proof import Proof, prove
from mcp_npc_tasks.cli.databases import read_database
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.locale.packs import coverage
from mcp_npc_tasks.quests.offers.available import possible_types
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.effort import easiest_quest, errand_fee
from mcp_npc_tasks.readers.lines import read_lines
from mcp_npc_tasks.readers.pack.budget import budget_faults
from mcp_npc_tasks.readers.ruleset.reader import without_table
from mcp_npc_tasks.saves.edits import foresee
from mcp_npc_tasks.saves.written_edits import written_edits
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.world.faults import Fault, WorldError
from mcp_npc_tasks.world.load import inspect_world
from mcp_npc_tasks.world.model import Chapter, World

_NAMES_SHOWN = 50


def command(
    path: Annotated[Path, typer.Argument(help="A world pack or a Crazy Flash Night data folder.")],
    db: Annotated[
        str | None,
        typer.Option(
            allow_from_autoenv=False,  # the variable may name a database that is not made yet
            help="Also tell what serving this world would do to this database.",
        ),
    ] = None,
    graph: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the written quests in this file, as Mermaid."),
    ] = None,
) -> None:
    """List a world's faults, or else the task types that each NPC can offer in each chapter."""
    world, faults = _inspect(path)
    proof = Proof()
    if world and not faults:
        proof = prove(world)
        faults = proof.faults
        if graph:
            _draw(world, graph.expanduser())
    _list("warning", [*world.warnings, *proof.warnings] if world else ())
    _list("fault", faults)
    if faults or not world:
        raise typer.Exit(1)
    print(*_summary(world), sep="\n")
    for language in dict.fromkeys([world.content_language, *world.translations]):
        if language in world.translations or not language.has_prompts:
            print(coverage(world, language))
    if world.written.quests and not proof.warnings:
        stuck = ", and no choice is a dead end" if world.story and world.story.endings else ""
        print(f"Every written quest and ending can be reached{stuck}.")
    print("\nTask types by chapter (* only after levelling or clearing stages in that chapter):")
    print(*_offers(world), sep="\n")
    if db:
        changes = read_database(world, db, lambda tx: _foresee(tx, world))
        print("\nIn the database:", *changes or ["Nothing is renamed or stranded."], sep="\n")


def _draw(world: World, path: Path) -> None:
    chart = flowchart(world)
    if path.suffix.lower() == ".md":
        chart = f"```mermaid\n{chart}```\n"
    try:
        if path.is_file() and not path.read_bytes().startswith((b"flowchart", b"```mermaid")):
            raise UserError(f"{path} holds something else than a graph. Name a new file.")
        path.write_text(chart, encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Name another file.") from None
    print(f"Drew the written quests in {path}.")


async def _foresee(tx: Transaction, world: World) -> list[str]:
    edit = await foresee(tx, world)
    return [*edit.lines(), *[line async for line in written_edits(tx, world)]]


def _inspect(path: Path) -> tuple[World | None, Sequence[Fault]]:
    """Beyond what keeps a world from loading: its lines, and a budget that does not suit it."""
    try:
        world, faults = inspect_world(path)
    except WorldError as error:
        return None, error.faults
    try:
        read_lines(world)
    except WorldError as error:
        faults += error.faults
    return world, [*faults, *budget_faults(world)]


def _list(noun: str, faults: Sequence[Fault]) -> None:
    if faults:
        print(f"{_counted(len(faults), noun)}:", *(f"  {fault}" for fault in faults), "", sep="\n")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _summary(world: World) -> Iterator[str]:
    parts: dict[str, Sized] = {
        "item": world.items,
        "stage": world.stages,
        "NPC": world.npcs,
        **({"target": world.targets} if world.targets else {}),
        "chapter": world.chapters,
        **({"written quest": world.written.quests} if world.written.quests else {}),
    }
    counts = ", ".join(_counted(len(part), noun) for noun, part in parts.items())
    yield f"{world.name} has no faults: {counts}."
    low, high = map(floor, easiest_quest(world, 1, world.stages.values()))
    fee = floor(errand_fee(world))
    yield f"A quest for the easiest stage pays {low:,} to {high:,}, and an errand up to {fee:,}."
    if note := without_table(world):
        yield note
    if lacking := _without_source(world):
        more = f" and {len(lacking) - _NAMES_SHOWN:,} more" * (len(lacking) > _NAMES_SHOWN)
        names = ", ".join(lacking[:_NAMES_SHOWN]) + more
        yield f"No shop sells and no stage drops {_counted(len(lacking), 'item')}: {names}."


def _without_source(world: World) -> list[str]:
    sourced = {name for npc in world.npcs.values() for name in npc.shop}
    sourced |= {line.item_name for stage in world.stages.values() for line in stage.loot}
    return [x.name for x in world.items.values() if not x.is_currency and x.name not in sourced]


def _offers(world: World) -> Iterator[str]:
    by_chapter = [_offers_in(world, chapter) for chapter in world.chapters]
    for name in world.npcs:
        yield name
        lines = [(number, offers[name]) for number, offers in enumerate(by_chapter, 1)]
        for types, run in groupby(lines, key=lambda line: line[1]):
            first, *later = (number for number, _ in run)
            span = f"{first}-{later[-1]}" if later else str(first)
            yield f"  {span}: {types}"


def _offers_in(world: World, chapter: Chapter) -> dict[str, str]:
    def cleared(last: int) -> frozenset[str]:
        return frozenset(s.name for s in world.stages.values() if s.chapter and s.chapter <= last)

    start = Reach(chapter.number, chapter.min_level, cleared(chapter.number - 1))
    end = Reach(chapter.number, chapter.max_level, cleared(chapter.number))
    offers = {}
    for npc in world.npcs.values():
        at_start, at_end = (
            possible_types(Situation(world, npc, reach, npc.affinity)) for reach in (start, end)
        )
        offers[npc.name] = _in_words(world, at_start, at_end)
    return offers


def _in_words(world: World, at_start: Sequence[str], at_end: Sequence[str]) -> str:
    label = world.task_types.label
    usual = (
        k
        for k, own in world.settings.task_types.items()
        if own.enabled is not None or k in world.enabled_types
    )
    missing = [label(task_type) for task_type in usual if task_type not in at_end]
    later = [f"{label(task_type)}*" for task_type in at_end if task_type not in at_start]
    if len(missing) >= len(at_end):
        return ", ".join([*map(label, at_start), *later]) or "none"
    most = f"all but {', '.join(missing)}" if missing else "all"
    return f"{most} ({', '.join(later)})" if later else most
