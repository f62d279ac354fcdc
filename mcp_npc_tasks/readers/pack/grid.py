"""From a grid of cells, in a CSV file or a sheet, to the rows of the table in it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.columns import Headings
from mcp_npc_tasks.readers.pack.formulas import computed
from mcp_npc_tasks.readers.pack.rows import MAX_ROWS, TableRow, check_rows
from mcp_npc_tasks.readers.text_file import read_table_text
from mcp_npc_tasks.world.faults import NotTheTable, Report, Unreadable, quoted
from mcp_npc_tasks.world.names import fold

HEADER_WITHIN = 50  # rows from the top
MAX_LINES = 2_000_000  # with the empty ones, of which Excel can save a million

_TOTALS = frozenset(["total", "totals", "grand total", "subtotal", "sum", "合计", "总计", "小计"])
# Game studios often give each column's data type in a row under the header.
_NUMBER_TYPE = r"u?int\d*|integer|number|long|short|float|double"
_DATA_TYPE = re.compile(
    rf"({_NUMBER_TYPE}|f?string|str|f?text|fname|bool|boolean|enum|(list|t?array)(<.*>)?)(\[\])?"
)
_PREAMBLE = 4  # rows of types and labels under the header
_SEPARATORS = ",\t;|，"
_TOP = 2**16


def find_header(lines: Iterable[Sequence[object]], headings: Headings) -> tuple[int, int]:
    """How many columns the likeliest header names, and its position."""
    scores = [headings.score(line) for line in islice(lines, HEADER_WITHIN)]
    best = max(scores, default=0)
    return best, scores.index(best) if best else 0


def no_header(headings: Headings) -> Unreadable:
    return NotTheTable(
        f"no row among the first {HEADER_WITHIN} names the columns; add a header with "
        f"{' and '.join(headings.table.required)}"
    )


def grid_rows(
    lines: Iterable[Sequence[object]], file: str, headings: Headings, report: Report
) -> list[TableRow] | None:
    rest = iter(lines)
    top = list(islice(rest, HEADER_WITHIN))
    score, start = find_header(top, headings)
    if not score:
        raise no_header(headings)
    header = ["" if cells.is_blank(cell) else str(cell).strip() for cell in top[start]]
    layout = headings.match(header, file, f"row {start + 1}", report)
    if layout is None:
        return None
    positions = layout.positions
    width = max(position for position, heading in enumerate(header) if heading) + 1

    rows: list[TableRow] = []
    expected = len(header)
    numeric = _numeric_columns(top[start + 1 : start + 1 + _PREAMBLE], header, headings)
    for number, line in enumerate(chain(top[start + 1 :], rest), start + 2):
        first = next((cell for cell in line if not cells.is_blank(cell)), None)
        if first is None or _is_comment(first, line):
            continue
        own = {column: line[at] for column, at in positions.items() if at < len(line)}
        row = TableRow(file, f"row {number}", own, report, headings.forgiven)
        if _repeats_header(row, headings):
            continue
        if not rows and (_gives_data_types(line, header, headings) or _gives_labels(line, numeric)):
            continue
        if _is_total(first, line):
            report.warn(file, row.entry, f"{quoted(first)} is taken for a sum and is not read")
            continue
        record = dict(zip(header, line, strict=False)) if layout.formulas or headings.select else {}
        if (selected := headings.select(record) if headings.select else record) is None:
            continue
        own |= computed(layout.formulas, selected)
        stray = [cell for cell in line[width:] if not cells.is_blank(cell)]
        is_split = _split_at_thousands(line, positions.get("price"))
        # A cell under a blank heading is a note, where the row is no longer than the header.
        if stray and (len(line) > len(header) or (is_split and len(stray) == 1)):
            cause = (
                f"{quoted(stray[0])} stands past the last column; give its column a heading, "
                "or put quotes around a cell that holds the separator"
            )
            report.fault(file, row.entry, cause)
        elif len(line) > expected and is_split:
            cause = "an unquoted comma seems to have split it in two; write plain digits"
            row.fault("price", cause)
        elif stray and not headings.exact and report.is_new((file, "no heading")):
            cause = f"{quoted(stray[0])} is not read, as its column has no heading"
            report.warn(file, row.entry, cause)
        expected = max(len(header), len(line))
        rows.append(row)
        check_rows(len(rows))
    if len(rows) > 1 and _is_footnote(rows[-1], rows[:-1]):
        cause = "only the name is filled in; if this is a note and no entry, start it with #"
        report.warn(file, rows[-1].entry, cause)
    return rows


def _is_footnote(last: TableRow, others: Iterable[TableRow]) -> bool:
    def is_bare(row: TableRow) -> bool:
        return sum(not cells.is_blank(cell) for cell in row.cells.values()) == 1

    return is_bare(last) and not any(map(is_bare, others))


def _split_at_thousands(line: Sequence[object], price_at: int | None) -> bool:
    halves = line[price_at : price_at + 2] if price_at is not None else ()
    written = ",".join(half for half in halves if isinstance(half, str))
    return bool(re.fullmatch(r"\d{1,3},\d{3}", written))


def _is_comment(first: object, line: Sequence[object]) -> bool:
    if not isinstance(first, str) or not first.lstrip().startswith(("#", "```")):
        return False
    # "#1 Fan" with a price beside it is an item, and "#N/A" is a fault.
    alone = sum(not cells.is_blank(cell) for cell in line) == 1
    return alone or first.lstrip()[1:2] in ("", " ", "#")


def _repeats_header(row: TableRow, headings: Headings) -> bool:
    if headings.column(row.cells.get("name")) != "name":
        return False
    required = (key for key in headings.table.required if key in row.cells)
    return all(headings.column(row.cells[key]) == key for key in required)


def _gives_data_types(line: Sequence[object], header: Sequence[str], headings: Headings) -> bool:
    """Judged by the columns that are read: the others may have types of the game's own."""
    pairs = [pair for pair in zip(header, line, strict=False) if not cells.is_blank(pair[1])]
    read = [cell for heading, cell in pairs if headings.score([heading])]
    words = read if len(read) > 1 else [cell for _, cell in pairs]
    return len(words) > 1 and all(_DATA_TYPE.fullmatch(fold(str(word))) for word in words)


def _numeric_columns(
    below: Iterable[Sequence[object]], header: Sequence[str], headings: Headings
) -> list[int]:
    """Those that a row of data types declares to hold numbers."""
    types = next((line for line in below if _gives_data_types(line, header, headings)), ())
    return [at for at, word in enumerate(types) if re.fullmatch(_NUMBER_TYPE, fold(str(word)))]


def _gives_labels(line: Sequence[object], numeric: Sequence[int]) -> bool:
    """A row of translated labels has words wherever the types ask for numbers."""
    written = [str(line[at]) for at in numeric if at < len(line)]
    words = [word for word in written if not cells.says_nothing(word)]
    return bool(words) and not any(re.search(r"\d", word) for word in words)


def _is_total(first: object, line: Sequence[object]) -> bool:
    if not isinstance(first, str) or first.strip(" :：").lower() not in _TOTALS:
        return False
    return sum(any(map(str.isalpha, str(cell))) for cell in line) == 1


def read_delimited(
    path: Path, file: str, encoding: str, headings: Headings, report: Report
) -> list[TableRow] | None:
    text = read_table_text(path, encoding)
    if not text.strip():
        return []

    def columns_named(separator: str) -> int:
        top = csv.reader(io.StringIO(text[:_TOP]), delimiter=separator, skipinitialspace=True)
        return find_header(top, headings)[0]

    # With a single column every separator ties, and the first is taken.
    likeliest = "\t" if path.suffix.lower() == ".tsv" else ","
    separator = max(likeliest + _SEPARATORS, key=columns_named)
    _check_length(text, separator)
    return grid_rows(_lines(text, separator), file, headings, report)


def _check_length(text: str, separator: str) -> None:
    """Counting rows is far quicker than reading them."""
    line_count = text.count("\n")
    if line_count > MAX_LINES:
        raise Unreadable(
            f"the file is past the limit of {MAX_ROWS:,} rows, or {MAX_LINES:,} lines with the "
            "empty ones; remove the rows that quests do not need"
        )
    if line_count > MAX_ROWS:
        filled = filter(any, _lines(text, separator))
        check_rows(sum(1 for _ in islice(filled, HEADER_WITHIN, HEADER_WITHIN + MAX_ROWS + 1)))


def _lines(text: str, separator: str) -> Iterator[list[str]]:
    # Strict, or a quote left open would swallow the rows below it without a word.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    read = 0
    try:
        for line in reader:
            read += 1
            yield line
    except csv.Error as error:
        raise Unreadable(
            f"row {read + 1}: a cell in quotes does not end where it should ({error}); close the "
            'quote just before the separator, and write a quote inside it as ""'
        ) from None
