"""Which file holds each table, and which reader it needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rapidfuzz import fuzz

from mcp_npc_tasks.world.faults import Fault, NotTheTable, Report, Unreadable, quoted
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.pack.cells import is_blank
from mcp_npc_tasks.world.pack.columns import (
    IGNORE,
    ITEMS,
    NPCS,
    STAGES,
    TABLES,
    TARGETS,
    Headings,
    Table,
    squash,
)
from mcp_npc_tasks.world.pack.grid import read_delimited
from mcp_npc_tasks.world.pack.manifest import FILE, Manifest, Source
from mcp_npc_tasks.world.pack.records import read_records
from mcp_npc_tasks.world.pack.rows import TableRow
from mcp_npc_tasks.world.text_file import find_file

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json")
_OTHER_SPREADSHEETS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".et")
_NEARLY = 75

Rows = list[TableRow] | None


def files_of(table: Table, files: Sequence[Path]) -> list[Path]:
    called = [path for path in files if table.is_called(path.stem)]
    readable = [path for path in called if path.suffix.lower() in SUFFIXES]
    return readable or [path for path in called if path.suffix.lower() in _OTHER_SPREADSHEETS]


@dataclass(frozen=True)
class Tables:
    """Reads a pack's tables: no rows for an absent one, and None for one that cannot be read."""

    folder: Path
    files: Sequence[Path]
    manifest: Manifest
    report: Report
    damaged: list[Fault] = field(default_factory=list)  # files that could hold no table at all

    def read_all(self) -> tuple[Rows, Rows, Rows, Rows]:
        """The items, stages, NPCs and targets."""
        targets = self._read_targets()
        damaged = [fault for fault in self.damaged if fault not in self.report.faults]
        # No released pack has targets, so in one that has, the added columns mean what they say.
        items, stages, npcs = (self._read(table, targets == []) for table in (ITEMS, STAGES, NPCS))
        if damaged and not all(is_blank(row.cells.get("targets")) for row in stages or ()):
            self.report.faults += damaged
            targets = None
        _spell_areas_alike([*(stages or ()), *(npcs or ()), *(targets or ())])
        return items, stages, npcs, targets

    def _read(self, table: Table, forgiving: bool) -> Rows:
        if sources := self._sources(table):
            parts = [self._read_source(table, source) for source in sources]
            return None if None in parts else [row for part in parts for row in part or ()]
        paths = files_of(table, self.files)
        if not paths and table is ITEMS:
            cause = (
                "there is no items table; add one (.csv, .tsv, .xlsx or .json) with name and price"
            )
            self.report.fault("items.csv", "", cause)
            return None
        if not paths:
            _warn_of_near_misses(table, self.files, self.report)
            return []
        if len(paths) > 1:
            cause = (
                f"{paths[1].name} is the {table.name} table too; keep only one, or list both "
                f"under [[files]] in {FILE}"
            )
            self.report.fault(paths[0].name, "", cause)
            return None
        return self._read_file(paths[0], Headings(table, self.manifest.columns, forgiving))

    def _read_targets(self) -> Rows:
        """A released pack may hold another file of this name, so one with no targets only warns."""
        if self._sources(TARGETS):
            return self._read(TARGETS, forgiving=False)
        trial, report = Report(), self.report
        rows = replace(self, report=trial)._read(TARGETS, forgiving=False)
        report.warnings += trial.warnings
        if rows is None:
            for fault in trial.faults:
                report.warn(fault.file, fault.entry, f"this file is not read, as {fault.cause}")
            return []
        report.faults += trial.faults
        return [replace(row, report=report) for row in rows]

    def _sources(self, table: Table) -> list[Source]:
        return [source for source in self.manifest.files if source.table == table.name]

    def _read_source(self, table: Table, source: Source) -> Rows:
        path = self.folder / source.path.replace("\\", "/")
        path = find_file(path.parent, path.name.lower()) or path
        if not path.is_file():
            cause = f"there is no such file in {path.parent}; correct its path in {FILE}"
            self.report.fault(path.name, "", cause)
            return None
        columns = {**self.manifest.columns, **source.columns}
        headings = Headings(table, columns, False, bool(source.columns), source.defaults)
        rows = self._read_file(path, headings)
        for heading, column in source.columns.items():
            found = (row.cells.get(column) is not None for row in rows or ())
            if rows and column != IGNORE and not any(found):
                cause = f"no entry has {quoted(heading)}; correct it in {FILE}, or remove it"
                self.report.fault(path.name, "", cause)
                return None
        return rows and [
            replace(row, cells={**source.defaults, **_filled(row.cells)})
            for row in rows
            if not _is_empty_slot(row)
        ]

    def _read_file(self, path: Path, headings: Headings) -> Rows:
        try:
            rows = _rows_in(path, self.manifest.encoding, headings, self.report)
            if rows == []:
                self.report.warn(path.name, "", "the table has no rows")
            return rows
        except Unreadable as error:
            cause = str(error)
            if not isinstance(error, NotTheTable):
                self.damaged.append(Fault(path.name, "", cause))
        except OSError as error:
            why = error.strerror or error
            cause = f"the file cannot be opened ({why}); close it in other programs"
        self.report.fault(path.name, "", cause)
        return None


def _spell_areas_alike(rows: Sequence[TableRow]) -> None:
    """No table lists the areas, so each is spelled as it first is."""
    first: dict[str, str] = {}
    for row in rows:
        if isinstance(area := row.cells.get("area"), str):
            row.cells = {**row.cells, "area": first.setdefault(fold(area), area)}


def _filled(row: Mapping[str, object]) -> dict[str, object]:
    return {column: cell for column, cell in row.items() if not is_blank(cell)}


def _is_empty_slot(row: TableRow) -> bool:
    """An editor with numbered slots saves the unused ones, and dividers such as "-----Swords"."""
    name = row.cells.get("name")
    return is_blank(name) or str(name).startswith("--")


def _rows_in(path: Path, encoding: str, headings: Headings, report: Report) -> Rows:
    match path.suffix.lower():
        case ".json":
            return read_records(path, encoding, headings, report)
        case ".xlsx":
            from mcp_npc_tasks.world.pack.workbook import read_workbook

            return read_workbook(path, headings, report)
        case suffix if suffix in SUFFIXES:
            return read_delimited(path, encoding, headings, report)
    raise Unreadable("this format is not read; save the table as .xlsx or .csv")


def _warn_of_near_misses(table: Table, files: Sequence[Path], report: Report) -> None:
    for path in files:
        taken = any(other.is_called(path.stem) for other in TABLES)
        alike = fuzz.partial_ratio(squash(path.stem), table.name) >= _NEARLY
        if alike and not taken and path.suffix.lower() in SUFFIXES:
            wanted = table.name + path.suffix
            report.warn(path.name, "", f"this file is not read; rename it {wanted} if it should be")
