"""XLSX tables."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from mcp_npc_tasks.world.faults import Report, Unreadable
from mcp_npc_tasks.world.pack.columns import Headings
from mcp_npc_tasks.world.pack.grid import HEADER_WITHIN, find_header, grid_rows, no_header
from mcp_npc_tasks.world.pack.rows import TableRow, check_rows
from mcp_npc_tasks.world.text_file import check_size

MAX_CELLS = 10_000_000  # of a sheet, which is held as a full rectangle
# A cell that holds something; one that is only formatted closes itself.
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")
_ERROR_CELL = re.compile(rb'(<c [^<>]*?)\bt="e"')
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')


def read_workbook(path: Path, headings: Headings, report: Report) -> list[TableRow] | None:
    """The sheet named for the table or, failing that, every visible sheet with its header."""
    try:
        with CalamineWorkbook.from_filelike(_vetted(path, report)) as book:
            visible = [
                s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
            ]
            names = [name for name in book.sheet_names if headings.table.is_called(name)] or visible
            grids = {name: _grid(book.get_sheet_by_name(name)) for name in names}
            passed_over = [name for name in book.sheet_names if name not in names]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Unreadable(
            f"this is not a readable workbook ({error}); save it again as .xlsx with no password"
        ) from None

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


def _grid(sheet: CalamineSheet) -> list[Sequence[object]]:
    """A sheet's cells. One that is merged down a column belongs to each of its rows."""
    grid = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for line in grid[top + 1 : bottom + 1]:
            line[column : column + 1] = grid[top][column : column + 1]
    return list(grid)


def _vetted(path: Path, report: Report) -> io.BytesIO:
    """The workbook within the limits, with formula errors as text: calamine would blank them."""
    check_size(path.stat().st_size)
    vetted = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(vetted, "w") as copy:
        check_size(sum(part.file_size for part in archive.infolist()), "unpacked, the workbook")
        for part in dict.fromkeys(archive.namelist()):
            xml = archive.read(part)
            _check_extent(xml)
            if b"<f>" in xml and _UNCALCULATED.search(xml):
                cause = "a formula with no saved value counts as empty; open the file and save it"
                report.warn(path.name, "", cause)
            copy.writestr(part, _ERROR_CELL.sub(rb'\1t="str"', xml) if b't="e"' in xml else xml)
    vetted.seek(0)
    return vetted


def _check_extent(xml: bytes) -> None:
    """Refuse a sheet with a far-off cell: calamine would hold the whole rectangle in memory."""
    height, last_column = 0, b""
    for cell in _FILLED_CELL.finditer(xml):
        height = max(height, int(cell[2]))
        last_column = max(last_column, cell[1].rjust(3))
    check_rows(height - HEADER_WITHIN)
    letters = last_column.strip().decode("ascii")
    width = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    if height * width > MAX_CELLS:
        raise Unreadable(
            f"a sheet reaches to {letters}{height}, past the limit of {MAX_CELLS:,} cells; "
            "delete the cells far from the table"
        )
