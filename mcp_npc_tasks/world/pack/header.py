"""Finding a table's header, and which column each heading means."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from rapidfuzz import fuzz

from mcp_npc_tasks.world.pack.columns import Table, squash
from mcp_npc_tasks.world.pack.limits import MAX_COLUMNS
from mcp_npc_tasks.world.pack.manifest import IGNORE
from mcp_npc_tasks.world.pack.report import Report, Unreadable, quoted

_NEARLY = 75


class Headings:
    """The headings that a table answers to in one world."""

    def __init__(self, table: Table, own: Mapping[str, str]) -> None:
        self.table = table
        self._columns = {
            **table.headings,
            **{
                squash(k): column for k, column in own.items() if column in (*table.columns, IGNORE)
            },
        }

    def column(self, heading: object) -> str | None:
        return self._columns.get(squash(heading)) if isinstance(heading, str) else None

    def score(self, row: Iterable[object]) -> int:
        """How many of the table's columns a row names."""
        return len({self.column(cell) for cell in islice(row, MAX_COLUMNS)} - {None, IGNORE})

    def match(
        self, header: Sequence[str], file: str, entry: str, report: Report
    ) -> dict[str, int] | None:
        """The position of each column, or None if the table cannot be read without one."""
        if sum(map(bool, header)) > MAX_COLUMNS:
            raise Unreadable(f"the table is past the limit of {MAX_COLUMNS:,} columns; remove some")
        positions: dict[str, int] = {}
        unknown = []
        for position, heading in enumerate(header):
            column = self.column(heading)
            if column in positions:
                both = f"{quoted(header[positions[column]])} and {quoted(heading)}"
                cause = f"{both} both mean {column}; remove one, or {_ignoring(heading)}"
                report.fault(file, entry, cause)
            elif column and column != IGNORE:
                positions[column] = position
            elif not column and squash(heading)[:1] not in ("", "#"):
                unknown.append(heading)

        wanted = set()
        for heading in unknown:
            column = self._nearly(heading)
            if column and column not in positions:
                wanted.add(column)
                cause = (
                    f"the column {quoted(heading)} is unknown but looks like {column}; "
                    f"rename it, or {_ignoring(heading)}"
                )
                report.fault(file, entry, cause)
            else:
                cause = f"the column {quoted(heading)} is not read; if that is right, "
                report.warn(file, entry, cause + _ignoring(heading))

        missing = [column for column in self.table.required if column not in positions]
        for column in missing:
            if column not in wanted:
                cause = (
                    f"there is no {column} column; add it, or say which it is under [columns] in "
                    f'world.toml: "Your heading" = "{column}"'
                )
                report.fault(file, entry, cause)
        return None if missing else positions

    def _nearly(self, heading: str) -> str | None:
        written = squash(heading)

        def likeness(known: str) -> float:
            # "Price (gp)" and "sell price" hold the name; two Chinese characters are a word.
            holds = known in written and (known in self.table.columns or not known.isascii())
            return max(fuzz.ratio(written, known), _NEARLY if holds and len(known) > 1 else 0)

        best = max(self.table.headings, key=likeness)
        return self.table.headings[best] if likeness(best) >= _NEARLY else None


def _ignoring(heading: str) -> str:
    return f'put {quoted(heading)} = "{IGNORE}" under [columns] in world.toml'
