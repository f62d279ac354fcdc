"""The parsers that a small file can drive to gigabytes. `bounded.py` runs this file as a program.

It imports nothing of the package, so that it starts at once."""

import io
import pickle
import sys
import tomllib
from typing import Any


def toml(content: bytes) -> dict[str, Any]:
    return tomllib.loads(content.decode())


def workbook(content: bytes) -> dict[str, tuple[bool, list[list[Any]]]]:
    """Each sheet: whether it is visible, and its cells. One merged down a column fills its rows."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name)
            grid = sheet.to_python(skip_empty_area=False)
            for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
                for line in grid[top + 1 : bottom + 1]:
                    line[column : column + 1] = grid[top][column : column + 1]
            sheets[about.name] = (about.visible == SheetVisibleEnum.Visible, grid)
    return sheets


def _main(parser: str) -> None:
    try:
        outcome = {"toml": toml, "workbook": workbook}[parser](sys.stdin.buffer.read()), None
        answer = pickle.dumps(outcome)
    except MemoryError:
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        answer = pickle.dumps((None, str(error)))
    sys.stdout.buffer.write(answer)


if __name__ == "__main__":
    _main(sys.argv[1])
