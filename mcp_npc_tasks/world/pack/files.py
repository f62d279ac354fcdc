"""Which file holds each table, and which reader it needs."""

from collections.abc import Sequence
from pathlib import Path

from rapidfuzz import fuzz

from mcp_npc_tasks.world.faults import Report, Unreadable
from mcp_npc_tasks.world.pack.columns import TABLES, TARGETS, Headings, Table, squash
from mcp_npc_tasks.world.pack.grid import read_delimited
from mcp_npc_tasks.world.pack.manifest import Manifest
from mcp_npc_tasks.world.pack.records import read_records
from mcp_npc_tasks.world.pack.rows import TableRow

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json")
_OTHER_SPREADSHEETS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".et")
_NEARLY = 75


def files_of(table: Table, files: Sequence[Path]) -> list[Path]:
    called = [path for path in files if table.is_called(path.stem)]
    readable = [path for path in called if path.suffix.lower() in SUFFIXES]
    return readable or [path for path in called if path.suffix.lower() in _OTHER_SPREADSHEETS]


def read_table(
    table: Table, files: Sequence[Path], manifest: Manifest, report: Report, forgiving: bool
) -> list[TableRow] | None:
    """A table's rows: none if it is absent, and None if it is there but cannot be read."""
    paths = files_of(table, files)
    if not paths:
        _warn_of_near_misses(table, files, report)
        return []
    path = paths[0]
    try:
        if len(paths) > 1:
            raise Unreadable(f"{paths[1].name} is the {table.name} table too; keep only one")
        rows = _read(path, manifest.encoding, Headings(table, manifest.columns, forgiving), report)
        if rows == []:
            report.warn(path.name, "", "the table has no rows")
        return rows
    except Unreadable as error:
        report.fault(path.name, "", str(error))
    except OSError as error:
        cause = f"the file cannot be opened ({error.strerror or error}); close it in other programs"
        report.fault(path.name, "", cause)
    return None


def read_target_table(files: Sequence[Path], manifest: Manifest, report: Report) -> list[TableRow]:
    """A released pack may hold another file of this name, so one with no targets only warns."""
    trial = Report()
    rows = read_table(TARGETS, files, manifest, trial, forgiving=False)
    report.warnings += trial.warnings
    if rows is None:
        for fault in trial.faults:
            report.warn(fault.file, fault.entry, f"this file is not read, as {fault.cause}")
        return []
    report.faults += trial.faults
    for row in rows:
        row.report = report
    return rows


def _read(path: Path, encoding: str, headings: Headings, report: Report) -> list[TableRow] | None:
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
