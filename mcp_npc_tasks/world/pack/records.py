"""JSON tables: a list of objects, or an object keyed by name."""

import json
from collections import Counter
from pathlib import Path

from mcp_npc_tasks.world.faults import Report, Unreadable, quoted
from mcp_npc_tasks.world.pack.columns import Headings, Table
from mcp_npc_tasks.world.pack.rows import TableRow, check_rows
from mcp_npc_tasks.world.text_file import read_table_text


def read_records(
    path: Path, encoding: str, headings: Headings, report: Report
) -> list[TableRow] | None:
    records = _records(_parse(read_table_text(path, encoding)), headings)
    check_rows(len(records))
    # Each entry may spell its keys in its own way; a column is judged once.
    columns: dict[str, str | None] = {}
    rows = []
    for number, record in enumerate(records, 1):
        own: dict[str, object] = {}
        row = TableRow(path.name, f"entry {number}", own, report, headings.forgiven)
        if not isinstance(record, dict):
            record = {"name": record}
        for key, cell in record.items():
            if key not in columns:
                columns[key] = headings.column(key)
            if (column := columns[key]) in own and column in headings.table.columns:
                row.fault(str(column), f"{quoted(key)} gives it a second time; remove one")
            elif column:
                own[column] = cell
        if any(cell is not None for cell in record.values()):
            rows.append(row)
    header = list({column or key: key for key, column in columns.items()}.values())
    return rows if not rows or headings.match(header, path.name, "", report) else None


def _parse(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats) if text.strip() else []
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"line {error.lineno}, column {error.colno}: this is not JSON ({error.msg}); "
            "JSON has double quotes, no comments and no comma after the last entry"
        ) from None
    except Unreadable:
        raise
    except (RecursionError, ValueError):
        raise Unreadable("it is nested too deeply or has an endless number; simplify it") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(record := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Unreadable(f"the key {quoted(key)} is a duplicate in its object; remove one")
    return record


def _records(document: object, headings: Headings) -> list[object]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise Unreadable('this is not a table; write a list such as [{"name": "Rope"}]')
    if wrapper := _wrapper(document, headings.table):
        return _records(document[wrapper], headings)
    if "name" in map(headings.column, document):
        return [document]
    return [_keyed(name, entry, headings) for name, entry in document.items()]


def _wrapper(document: dict[str, object], table: Table) -> str | None:
    """The key of the table in `{"version": 2, "items": [...]}`."""
    nested = [key for key, value in document.items() if isinstance(value, list | dict)]
    lists = [
        key
        for key, value in document.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    keys = [key for key in nested if table.is_called(key)] or lists
    return keys[0] if len(keys) == 1 else None


def _keyed(name: str, entry: object, headings: Headings) -> dict[str, object]:
    if not isinstance(entry, dict):
        if "price" not in headings.table.required:
            raise Unreadable(f"{quoted(name)} is not an entry; give it an object of columns")
        return {"name": name, "price": entry}
    columns = set(map(headings.column, entry))
    if "name" not in columns:
        return {"name": name, **entry}
    return entry if "id" in columns or headings.column("id") != "id" else {"id": name, **entry}
