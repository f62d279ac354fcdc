"""XLSX tables."""

import re
import zipfile
import zlib
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from mcp_npc_tasks.world.pack.grid import find_header, grid_rows, no_header
from mcp_npc_tasks.world.pack.header import Headings
from mcp_npc_tasks.world.pack.limits import HEADER_WITHIN, MAX_CELLS, check_rows, check_size
from mcp_npc_tasks.world.pack.report import Report, Unreadable
from mcp_npc_tasks.world.pack.rows import Row

# A cell that holds something; one that is only formatted closes itself.
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")


def read_workbook(path: Path, headings: Headings, report: Report) -> list[Row] | None:
    """The sheet named for the table or, failing that, every visible sheet with its header."""
    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [name for name in book.sheet_names if headings.table.is_called(name)] or [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
                and sheet.typ == SheetTypeEnum.WorkSheet
            ]
            grids = {n: book.get_sheet_by_name(n).to_python(skip_empty_area=False) for n in names}
            passed_over = [name for name in book.sheet_names if name not in names]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Unreadable(
            f"this is not a readable workbook ({error}); save it again as .xlsx with no password"
        ) from None

    scores = {name: find_header(grid, headings)[0] for name, grid in grids.items()}
    if not any(scores.values()):
        raise no_header(headings)
    # A cover sheet may hold the word "name"; a sheet of the table names more than that.
    enough = min(max(scores.values()), 2)
    rows: list[Row] = []
    for name, grid in grids.items():
        if scores[name] < enough:
            passed_over += [name] if grid else []
            continue
        file = f"{path.name} [{name}]" if len(grids) > 1 else path.name
        if (found := grid_rows(grid, file, headings, report)) is None:
            return None
        rows += found
        check_rows(len(rows))
    for name in passed_over:
        report.warn(path.name, f"sheet {name!r}", "this sheet is not read")
    return rows


def _check_extent(path: Path) -> None:
    """Calamine holds a sheet as a rectangle, so one far-off cell could take all memory."""
    check_size(path.stat().st_size)
    with zipfile.ZipFile(path) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), "unpacked, the workbook")
        for part in archive.namelist():
            height, last_column = 0, b""
            for cell in _FILLED_CELL.finditer(archive.read(part)):
                height = max(height, int(cell[2]))
                last_column = max(last_column, cell[1].rjust(3))
            check_rows(height - HEADER_WITHIN)
            letters = last_column.strip()
            width = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
            if height * width > MAX_CELLS:
                raise Unreadable(
                    f"a sheet reaches to {letters.decode('ascii')}{height}, past the limit of "
                    f"{MAX_CELLS:,} cells; delete the cells far from the table"
                )
