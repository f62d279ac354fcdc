"""JSON tables: a list of objects, or an object keyed by name."""

import json
from collections import Counter
from pathlib import Path

from mcp_npc_tasks.readers.pack.columns import IGNORE, Headings, Table
from mcp_npc_tasks.readers.pack.formulas import computed, values_in
from mcp_npc_tasks.readers.pack.rows import TableRow, check_rows
from mcp_npc_tasks.readers.text_file import read_table_text
from mcp_npc_tasks.world.faults import NotTheTable, Report, Unreadable, quoted


def read_records(
    path: Path, file: str, encoding: str, headings: Headings, report: Report
) -> list[TableRow] | None:
    records = _records(_parse(read_table_text(path, encoding)), headings)
    check_rows(len(records))
    entries = {
        number: record if isinstance(record, dict) else {"name": record}
        for number, record in enumerate(records, 1)
    }
    entries = {
        n: entry for n, entry in entries.items() if any(v is not None for v in entry.values())
    }
    if not entries:
        return []
    # Each entry may spell its keys in its own way; a column is judged once.
    keys = dict.fromkeys(key for entry in entries.values() for key in entry)
    columns = {key: headings.column(key, keys) for key in keys}
    header = list(
        {columns[key] if columns[key] not in (None, IGNORE) else key: key for key in keys}.values()
    )
    if (layout := headings.match(header, file, "", report)) is None:
        return None
    rows = []
    for number, entry in entries.items():
        if (selected := headings.select(entry) if headings.select else entry) is None:
            continue
        own = computed(layout.formulas, selected)
        rows.append(row := TableRow(file, f"entry {number}", own, report, headings.forgiven))
        for key, cell in entry.items():
            if (column := columns[key] or "") not in layout.positions:
                continue
            if column in own:
                row.fault(column, f"{quoted(key)} gives it a second time; remove one")
            own[column] = cell
    return rows


def read_keyed(path: Path, encoding: str, key: str) -> list[tuple[object, object]]:
    """The entries of a list, each after its field `key`, or those of an object after their keys."""
    document = _parse(read_table_text(path, encoding))
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        is_wrapped = len(lists) == 1 and any(isinstance(x, dict) and key in x for x in lists[0])
        if not is_wrapped and key not in document:
            return [(_field(entry, key, name), entry) for name, entry in document.items()]
        document = lists[0] if is_wrapped and key not in document else [document]
    entries = values_in(document)
    keyed = [(found, entry) for entry in entries if (found := _field(entry, key)) is not None]
    if entries and not keyed:
        raise Unreadable(f"no entry has {quoted(key)}; name the field with the ids as `key`")
    return keyed


def _field(entry: object, key: str, otherwise: object = None) -> object:
    return entry.get(key, otherwise) if isinstance(entry, dict) else otherwise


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
        raise NotTheTable('this is not a table; write a list such as [{"name": "Rope"}]')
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
            raise NotTheTable(f"{quoted(name)} is not an entry; give it an object of columns")
        return {"name": name, "price": entry}
    columns = set(map(headings.column, entry))
    if "name" not in columns:
        return {"name": name, **entry}
    return entry if "id" in columns or headings.column("id") != "id" else {"id": name, **entry}
