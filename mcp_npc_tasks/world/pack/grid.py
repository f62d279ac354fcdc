"""From a grid of cells, with whatever stands around the table, to its rows."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.pack import cells
from mcp_npc_tasks.world.pack.header import Headings
from mcp_npc_tasks.world.pack.limits import HEADER_WITHIN, check_rows
from mcp_npc_tasks.world.pack.report import Report, Unreadable, quoted
from mcp_npc_tasks.world.pack.rows import Row

Line = Sequence[object]

_TOTALS = frozenset(["total", "totals", "grand total", "subtotal", "sum", "合计", "总计", "小计"])
# Game studios often give each column's data type in a row under the header.
_DATA_TYPES = frozenset(["string", "str", "text", "int", "integer", "number", "float", "bool"])


def find_header(lines: Iterable[Line], headings: Headings) -> tuple[int, int]:
    """How many columns the likeliest header names, and its position."""
    scores = [headings.score(line) for line in islice(lines, HEADER_WITHIN)]
    best = max(scores, default=0)
    return best, scores.index(best) if best else 0


def no_header(headings: Headings) -> Unreadable:
    return Unreadable(
        f"no row among the first {HEADER_WITHIN} names the columns; add a header with "
        f"{' and '.join(headings.table.required)}"
    )


def grid_rows(
    lines: Iterable[Line], file: str, headings: Headings, report: Report
) -> list[Row] | None:
    rest = iter(lines)
    top = list(islice(rest, HEADER_WITHIN))
    score, start = find_header(top, headings)
    if not score:
        raise no_header(headings)
    header = ["" if cells.is_blank(cell) else str(cell).strip() for cell in top[start]]
    positions = headings.match(header, file, f"row {start + 1}", report)
    if positions is None:
        return None
    width = max(position for position, heading in enumerate(header) if heading) + 1

    rows: list[Row] = []
    expected = len(header)
    for number, line in enumerate(chain(top[start + 1 :], rest), start + 2):
        first = next((cell for cell in line if not cells.is_blank(cell)), None)
        if first is None or _is_comment(first, line):
            continue
        own = {column: line[at] for column, at in positions.items() if at < len(line)}
        row = Row(file, f"row {number}", own, report)
        if _repeats_header(row, headings) or (not rows and _gives_data_types(row)):
            continue
        if _is_total(first, line):
            report.warn(file, row.entry, f"{quoted(first)} is taken for a sum and is not read")
            continue
        if stray := [cell for cell in line[width:] if not cells.is_blank(cell)]:
            cause = (
                f"{quoted(stray[0])} stands past the last column; give its column a heading, "
                "or put quotes around a cell that holds the separator"
            )
            report.fault(file, row.entry, cause)
        elif len(line) > expected and _split_at_thousands(line, positions.get("price")):
            cause = "an unquoted comma seems to have split it in two; write plain digits"
            row.fault("price", cause)
        expected = max(len(header), len(line))
        rows.append(row)
        check_rows(len(rows))
    if len(rows) > 1 and _is_footnote(rows[-1], rows[:-1]):
        cause = "only the name is filled in; if this is a note and no entry, start it with #"
        report.warn(file, rows[-1].entry, cause)
    return rows


def _is_footnote(last: Row, others: Iterable[Row]) -> bool:
    def is_bare(row: Row) -> bool:
        return sum(not cells.is_blank(cell) for cell in row.cells.values()) == 1

    return is_bare(last) and not any(map(is_bare, others))


def _split_at_thousands(line: Line, price_at: int | None) -> bool:
    halves = line[price_at : price_at + 2] if price_at is not None else ()
    return bool(re.fullmatch(r"\d{1,3},\d{3}", ",".join(map(str, halves))))


def _is_comment(first: object, line: Line) -> bool:
    if not isinstance(first, str) or not first.lstrip().startswith(("#", "```")):
        return False
    # "#1 Fan" with a price beside it is an item, and "#N/A" is a fault.
    alone = sum(not cells.is_blank(cell) for cell in line) == 1
    return alone or first.lstrip()[1:2] in ("", " ", "#")


def _repeats_header(row: Row, headings: Headings) -> bool:
    if headings.column(row.cells.get("name")) != "name":
        return False
    return all(headings.column(row.cells.get(key)) == key for key in headings.table.required)


def _gives_data_types(row: Row) -> bool:
    words = [fold(str(cell)).removesuffix("[]") for cell in row.cells.values() if cell != ""]
    return len(words) > 1 and _DATA_TYPES.issuperset(words)


def _is_total(first: object, line: Line) -> bool:
    if not isinstance(first, str) or first.strip(" :：").lower() not in _TOTALS:
        return False
    return sum(any(map(str.isalpha, str(cell))) for cell in line) == 1
