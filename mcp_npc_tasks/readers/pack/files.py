"""Which file holds each table."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rapidfuzz import fuzz

from mcp_npc_tasks.readers.pack.cells import is_blank
from mcp_npc_tasks.readers.pack.columns import (
    ITEMS,
    NPCS,
    STAGES,
    TABLES,
    TARGETS,
    Headings,
    Table,
    squash,
)
from mcp_npc_tasks.readers.pack.formats import SUFFIXES, cause_of, rows_in
from mcp_npc_tasks.readers.pack.listed import ListedFiles
from mcp_npc_tasks.readers.pack.manifest import FILE, Manifest
from mcp_npc_tasks.readers.pack.rows import TableRow, without_slots
from mcp_npc_tasks.world.faults import Fault, NotTheTable, Report, Unreadable
from mcp_npc_tasks.world.names import fold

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

    listed: ListedFiles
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
        if self._is_listed(table):
            return self.listed.read(table)
        paths = files_of(table, self.files)
        if not paths and table is ITEMS:
            cause = (
                "there is no items table; add one (.csv, .tsv, .xlsx or .json) with name and price"
            )
            self.report.fault("items.csv", "", cause)
            return None
        if not paths:
            self._warn_of_near_misses(table)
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
        if self._is_listed(TARGETS):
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

    def _is_listed(self, table: Table) -> bool:
        return any(source.table == table.name for source in self.manifest.files)

    def _read_file(self, path: Path, headings: Headings) -> Rows:
        try:
            rows = rows_in(path, path.name, self.manifest.encoding, headings, self.report)
        except (Unreadable, OSError) as error:
            if isinstance(error, Unreadable) and not isinstance(error, NotTheTable):
                self.damaged.append(Fault(path.name, "", str(error)))
            self.report.fault(path.name, "", cause_of(error))
            return None
        if rows == []:
            self.report.warn(path.name, "", "the table has no rows")
        return rows and without_slots(rows, listed=False)

    def _warn_of_near_misses(self, table: Table) -> None:
        # Beside a game's own files are more of its own, whose names are no slips of the pen.
        foreign = {Path(source.path).suffix.lower() for source in self.manifest.files}
        for path in self.files:
            taken = any(other.is_called(path.stem) for other in TABLES)
            alike = fuzz.partial_ratio(squash(path.stem), table.name) >= _NEARLY
            if alike and not taken and path.suffix.lower() in {*SUFFIXES} - foreign:
                cause = (
                    f"this file is not read; rename it {table.name}{path.suffix} if it should be"
                )
                self.report.warn(path.name, "", cause)


def _spell_areas_alike(rows: Sequence[TableRow]) -> None:
    """No table lists the areas, so each is spelled as it first is."""
    first: dict[str, str] = {}
    for row in rows:
        if isinstance(area := row.cells.get("area"), str):
            row.cells = {**row.cells, "area": first.setdefault(fold(area), area)}
