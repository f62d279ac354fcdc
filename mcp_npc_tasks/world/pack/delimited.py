"""CSV and TSV tables."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from mcp_npc_tasks.world.pack.grid import find_header, grid_rows
from mcp_npc_tasks.world.pack.header import Headings
from mcp_npc_tasks.world.pack.limits import HEADER_WITHIN, MAX_LINES, MAX_ROWS, check_rows
from mcp_npc_tasks.world.pack.report import Report, Unreadable
from mcp_npc_tasks.world.pack.rows import Row
from mcp_npc_tasks.world.pack.text import read_table_text

_SEPARATORS = ",\t;|，"
_TOP = 2**16


def read_delimited(
    path: Path, encoding: str, headings: Headings, report: Report
) -> list[Row] | None:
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
    return grid_rows(_lines(text, separator), path.name, headings, report)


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
