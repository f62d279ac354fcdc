"""XLSX tables."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from mcp_npc_tasks.world.bounded import parse_bounded
from mcp_npc_tasks.world.faults import Report, Unreadable
from mcp_npc_tasks.world.pack.columns import TABLES, Headings
from mcp_npc_tasks.world.pack.grid import HEADER_WITHIN, find_header, grid_rows, no_header
from mcp_npc_tasks.world.pack.rows import MAX_ROWS, TableRow, check_rows
from mcp_npc_tasks.world.text_file import check_size

_ERROR_CELL = re.compile(rb'(<c [^<>]*?)\bt="e"')
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')


def read_workbook(path: Path, headings: Headings, report: Report) -> list[TableRow] | None:
    """The sheet named for the table or, failing that, every visible sheet with its header."""
    sheets = _sheets(path, report)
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
        file = f"{path.name} [{name}]" if len(scores) > 1 else path.name
        if (found := grid_rows(grids[name], file, headings, report)) is None:
            return None
        rows += found
        check_rows(len(rows))
    for name in passed_over:
        report.warn(path.name, f"sheet {name!r}", "this sheet is not read")
    return rows


def _sheets(path: Path, report: Report) -> dict[str, tuple[bool, list[Sequence[object]]]]:
    advice = f"delete the cells far from the table, and keep each sheet within {MAX_ROWS:,} rows"
    try:
        return dict(parse_bounded("workbook", _vetted(path, report), path.stat().st_size, advice))
    except Unreadable:
        raise
    except (ValueError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Unreadable(
            f"this is not a readable workbook ({error}); save it again as .xlsx with no password"
        ) from None


def _vetted(path: Path, report: Report) -> bytes:
    """The workbook within the limits, with formula errors as text: calamine would blank them."""
    check_size(path.stat().st_size)
    vetted = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(vetted, "w") as copy:
        check_size(sum(part.file_size for part in archive.infolist()), "unpacked, the workbook")
        for part in dict.fromkeys(archive.namelist()):
            xml = archive.read(part)
            if b"<f>" in xml and _UNCALCULATED.search(xml):
                cause = "a formula with no saved value counts as empty; open the file and save it"
                report.warn(path.name, "", cause)
            copy.writestr(part, _ERROR_CELL.sub(rb'\1t="str"', xml) if b't="e"' in xml else xml)
    return vetted.getvalue()
