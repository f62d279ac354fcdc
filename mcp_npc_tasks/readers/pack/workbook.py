"""XLSX tables."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path

from mcp_npc_tasks.readers.bounded import parse_bounded
from mcp_npc_tasks.readers.pack.columns import TABLES, Headings
from mcp_npc_tasks.readers.pack.grid import HEADER_WITHIN, find_header, grid_rows, no_header
from mcp_npc_tasks.readers.pack.rows import MAX_ROWS, TableRow, check_rows
from mcp_npc_tasks.readers.text_file import check_size
from mcp_npc_tasks.world.faults import Report, Unreadable

_ERROR_CELL = re.compile(rb'(<c [^<>]*?)\bt="e"')
# A formula's cell: what comes before its type, the formula, and the value that was saved with it.
_FORMULA_CELL = re.compile(
    rb"<(?P<ns>(?:\w{1,9}:)?)c(?P<keys>\s[^<>]*+)?>\s*+"
    rb"<(?P=ns)f\b(?:[^<>]*/>|[^<>]*+>[^<]*+</(?P=ns)f>)\s*+"
    rb"(?:<(?P=ns)v ?/>|<(?P=ns)v>(?P<value>[^<]*+)</(?P=ns)v>)?\s*+</(?P=ns)c>"
)
# Set by libraries that write formulas and cannot work them out. A spreadsheet's own save clears it.
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_ZERO = (b"0", b"0.0")
_UNSAVED = "#UNSAVED!"
_RECALCULATE = "open the file, recalculate it (Ctrl+Shift+F9 in LibreOffice) and save it"


def read_workbook(
    path: Path, label: str, headings: Headings, report: Report
) -> list[TableRow] | None:
    """The sheet named for the table or, failing that, every visible sheet with its header."""
    sheets = _sheets(path)
    visible = [name for name, (is_visible, _) in sheets.items() if is_visible]
    names = [name for name in sheets if headings.table.is_called(name)] or visible
    grids = {name: sheets[name][1] for name in names}
    check_rows(max(map(len, grids.values()), default=0) - HEADER_WITHIN)
    # One workbook may hold all the tables.
    passed_over = [
        name for name in sheets if name not in names and not any(t.is_called(name) for t in TABLES)
    ]
    scores = {name: find_header(grid, headings)[0] for name, grid in grids.items() if grid}
    if scores and not any(scores.values()):
        raise no_header(headings)
    rows: list[TableRow] = []
    for name, score in scores.items():
        # A cover sheet may hold the word "name"; a sheet of the table names more than that.
        if score < min(max(scores.values()), 2):
            passed_over.append(name)
            continue
        file = f"{label} [{name}]" if len(scores) > 1 else label
        if (found := grid_rows(grids[name], file, headings, report)) is None:
            return None
        if not _without_unsaved(found, headings):
            return None
        rows += found
        check_rows(len(rows))
    for name in passed_over:
        report.warn(label, f"sheet {name!r}", "this sheet is not read")
    return rows


def _without_unsaved(rows: list[TableRow], headings: Headings) -> bool:
    """Empties the cells that have no saved value. False if the table cannot do without one."""
    for row in rows:
        for column in [key for key, cell in row.cells.items() if _UNSAVED in str(cell)]:
            if column in headings.table.required:
                cause = f"{column}: its formula has no saved value, or only a 0; {_RECALCULATE}"
                row.report.fault(row.file, row.entry, cause)
                return False
            row.cells = {**row.cells, column: None}
            if row.report.is_new((row.file, _UNSAVED)):
                cause = f"a formula with no saved value counts as empty; {_RECALCULATE}"
                row.report.warn(row.file, "", cause)
    return True


def _sheets(path: Path) -> dict[str, tuple[bool, list[Sequence[object]]]]:
    advice = f"delete the cells far from the table, and keep each sheet within {MAX_ROWS:,} rows"
    try:
        return dict(parse_bounded("workbook", _vetted(path), path.stat().st_size, advice))
    except Unreadable:
        raise
    except (ValueError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Unreadable(
            f"this is not a readable workbook ({error}); save it again as .xlsx with no password"
        ) from None


def _vetted(path: Path) -> bytes:
    """The workbook within the limits, with errors and unsaved values as text for calamine."""
    check_size(path.stat().st_size)
    vetted = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(vetted, "w") as copy:
        check_size(sum(part.file_size for part in archive.infolist()), "unpacked, the workbook")
        parts = {name: archive.read(name) for name in dict.fromkeys(archive.namelist())}
        zero_is_unsaved = _zero_is_unsaved(parts.values())
        for name, xml in parts.items():
            if _has_formulas(xml):
                xml = _FORMULA_CELL.sub(lambda cell: _marked(cell, zero_is_unsaved), xml)
            copy.writestr(name, _ERROR_CELL.sub(rb'\1t="str"', xml) if b't="e"' in xml else xml)
    return vetted.getvalue()


def _has_formulas(xml: bytes) -> bool:
    return any(tag in xml for tag in (b"</f>", b":f>"))


def _zero_is_unsaved(parts: Collection[bytes]) -> bool:
    """Some libraries save 0 for every formula, and LibreOffice saves those zeros again."""
    if any(_NEVER_CALCULATED.search(xml) for xml in parts):
        return True
    saved = [c["value"] for xml in parts if _has_formulas(xml) for c in _FORMULA_CELL.finditer(xml)]
    return len(saved) > 1 and all(value in _ZERO for value in saved)


def _marked(cell: re.Match[bytes], zero_is_unsaved: bool) -> bytes:
    keys, value = cell["keys"] or b"", cell["value"]
    is_empty = not value and b't="str"' not in keys  # a text may truly be empty
    if not is_empty and not (zero_is_unsaved and value in _ZERO):
        return cell[0]
    keys, ns = re.sub(rb'\st="\w*"', b"", keys), cell["ns"]
    return b'<%sc%s t="str"><%sv>%s</%sv></%sc>' % (ns, keys, ns, _UNSAVED.encode(), ns, ns)
