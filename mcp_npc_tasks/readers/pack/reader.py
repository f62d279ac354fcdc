"""Puts a pack's files together as one world."""

from dataclasses import replace
from pathlib import Path

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.pack import choices
from mcp_npc_tasks.readers.pack.budget import fitted, with_both_bounds
from mcp_npc_tasks.readers.pack.cells import Numbers
from mcp_npc_tasks.readers.pack.choices import check_renames
from mcp_npc_tasks.readers.pack.columns import ITEMS
from mcp_npc_tasks.readers.pack.difficulties import with_its_difficulties
from mcp_npc_tasks.readers.pack.files import Tables, files_of
from mcp_npc_tasks.readers.pack.items import declared_currencies, read_items
from mcp_npc_tasks.readers.pack.listed import ListedFiles
from mcp_npc_tasks.readers.pack.manifest import FILE, id_from, name_from, read_manifest
from mcp_npc_tasks.readers.pack.npcs import read_npcs, stand_in
from mcp_npc_tasks.readers.pack.stages import read_stages
from mcp_npc_tasks.readers.pack.targets import read_targets
from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.world.faults import Fault, WorldError
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import Index, T, fold
from mcp_npc_tasks.world.settings import Settings


def is_pack(folder: Path) -> bool:
    files = _files_in(folder) if folder.is_dir() else []
    return bool(find_file(folder, FILE) or files_of(ITEMS, files))


def inspect_pack(folder: Path, language: Language | None = None) -> tuple[World, list[Fault]]:
    """As much of the world as can be read, and its faults. With any, it is not fit to play.

    Raises WorldError where the folder, world.toml or a table cannot be read at all."""
    files = _files_in(folder)
    manifest, figures, file = read_manifest(folder)
    report, figures = file.report, with_both_bounds(figures)
    settings = file.sections(Settings, figures, Settings.with_defaults)
    renames = settings.names
    check_renames(settings, report)
    currencies = declared_currencies(manifest, renames, report)
    gold = currencies[Kind.GOLD]
    units = dict.fromkeys((Kind.GOLD.value, gold.name, *gold.aliases), 1) | {**manifest.price_units}
    numbers = Numbers(manifest.thousands_separator, {fold(k): worth for k, worth in units.items()})

    tables = Tables(ListedFiles(folder, manifest, report), files, manifest, report)
    item_rows, stage_rows, npc_rows, target_rows = tables.read_all()
    kinds = choices.kinds(renames, manifest, report)
    items = read_items(item_rows or (), currencies, kinds, renames, numbers)
    known_items = choices.entries("item", None if item_rows is None else _spellings(items))
    targets = read_targets(target_rows or (), manifest, numbers)
    known_targets = choices.entries("target", None if target_rows is None else _spellings(targets))
    last = max((target.chapter for target in targets.values()), default=1)
    stages, chapters = read_stages(
        stage_rows, known_items, known_targets, last, manifest, renames, numbers, report
    )
    known_stages = choices.entries("stage", None if stage_rows is None else _spellings(stages))
    npcs = read_npcs(
        npc_rows or (), known_items, known_stages, len(chapters), manifest, settings, numbers
    )

    if None in (item_rows, stage_rows, npc_rows, target_rows):
        raise WorldError(sorted(report.faults, key=_reading_order))

    folder = folder.resolve()
    has_coins = any(worth > 1 for worth in manifest.price_units.values())
    world = World(
        id=manifest.id or id_from(folder),
        has_own_id=manifest.id is not None,
        name=manifest.name or name_from(folder),
        format="pack",
        folder=folder,
        content_language=manifest.language,
        language=language or manifest.language,
        settings=fitted(settings, figures, items.values(), has_coins),
        items=items,
        stages=stages,
        npcs=Index(npcs or [stand_in(items, manifest.language)]),
        chapters=chapters,
        targets=targets,
        own_difficulties=manifest.difficulties,
        coins=manifest.price_units if has_coins else {},
        description=manifest.description,
        warnings=tuple(report.warnings),
    )
    world = replace(world, settings=with_its_difficulties(world, report))
    return world, sorted(report.faults, key=_reading_order)


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        cause = f"this is not a folder that can be read ({error.strerror}); name the pack's folder"
        raise WorldError([Fault(str(folder), "", cause)]) from None


def _spellings(index: Index[T]) -> dict[str, str]:
    return {spelling: entry.name for spelling, entry in {**index.ids, **index.spellings}.items()}


def _reading_order(fault: Fault) -> tuple[bool, str, int]:
    number = fault.entry.rpartition(" ")[2]
    return fault.file != FILE, fault.file, int(number) if number.isdecimal() else 0
