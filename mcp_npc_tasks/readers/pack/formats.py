"""Which reader a file needs."""

from collections.abc import Mapping
from pathlib import Path

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.columns import Headings, Table
from mcp_npc_tasks.readers.pack.grid import read_delimited
from mcp_npc_tasks.readers.pack.records import read_keyed, read_records
from mcp_npc_tasks.readers.pack.rows import TableRow
from mcp_npc_tasks.world.faults import Report, Unreadable, quoted

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json")


def rows_in(
    path: Path, file: str, encoding: str, headings: Headings, report: Report
) -> list[TableRow] | None:
    """The table in a file, which messages call `file`. None once a fault is reported."""
    match path.suffix.lower():
        case ".json":
            return read_records(path, file, encoding, headings, report)
        case ".xlsx":
            from mcp_npc_tasks.readers.pack.workbook import read_workbook

            return read_workbook(path, file, headings, report)
        case suffix if suffix in SUFFIXES:
            return read_delimited(path, file, encoding, headings, report)
    raise Unreadable("this format is not read; save the table as .xlsx or .csv")


def records_in(
    path: Path, file: str, encoding: str, key: str, report: Report
) -> list[tuple[object, object]]:
    """A file's entries as they stand, each after the value of its `key` field."""
    if path.suffix.lower() == ".json":
        return read_keyed(path, encoding, key)
    records: list[tuple[object, object]] = []

    def note(record: Mapping[str, object]) -> Mapping[str, object]:
        found = next((record[name] for name in record if headings.column(name) == key), None)
        if not cells.is_blank(found):
            records.append((found, record))
        return record

    headings = Headings(Table("lookup", "", {key: ""}, (key,)), {}, False, True, select=note)
    if rows_in(path, file, encoding, headings, report) is None:
        raise Unreadable(f"there is no column {quoted(key)}; name the one with the ids as `key`")
    return records


def cause_of(error: Unreadable | OSError) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    return f"the file cannot be opened ({error.strerror or error}); close it in other programs"
