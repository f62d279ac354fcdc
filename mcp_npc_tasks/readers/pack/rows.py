"""One entry of a table, whose cells are read with every fault reported where it stands."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.choices import Choices
from mcp_npc_tasks.world.faults import Report, Unexplained, Unreadable, quoted
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH
from mcp_npc_tasks.world.names import fold, told_apart

T = TypeVar("T")

_FIGURE_FIRST = re.compile(r"(?P<figure>\d+)\s*(?:[×*]|x\s|\s)(?P<name>.+)", re.I)
_FIGURE_LAST = re.compile(r"(?P<name>.+?)[x×*:：=(（]\s*(?P<figure>\d+)[)）]?", re.I)
_RULE = re.compile(r"--|==|——|──")  # how a divider starts
_LONGEST_ENTRY = 200
MAX_ROWS = 200_000
_BAD_CELLS_SHOWN = 10  # of one column


@dataclass(frozen=True)
class Listing:
    """What the rows of one `[[files]]` entry share. They are a game's own, so a bad cell cannot
    be mended for our sake, and costs only itself."""

    file: str
    defaults: Mapping[str, object]
    filled: Counter[str]  # how many cells of each column say something
    bad: Counter[str] = field(default_factory=Counter)

    def completed(self, row: Mapping[str, object]) -> dict[str, object]:
        return {**row, **{k: v for k, v in self.defaults.items() if cells.says_nothing(row.get(k))}}


@dataclass(slots=True)
class TableRow:
    file: str
    entry: str
    cells: Mapping[str, object]
    report: Report
    forgiven: Collection[str] = ()  # columns in which a faulty cell is only passed over
    id: str = ""
    aliases: tuple[str, ...] = ()
    listing: Listing | None = None

    def fault(self, column: str, cause: str) -> None:
        if column not in self.forgiven:
            self.report.fault(self.file, self.entry, f"{column}: {cause}")
        elif self.report.is_new((self.file, column)):
            self.report.warn(self.file, self.entry, f"{column} is not read where {cause}")

    def reject(self, column: str, cause: str) -> None:
        """Report a value that the entry can do without."""
        listing = self.listing
        if not listing:
            self.fault(column, cause)
        elif column in listing.defaults and self.cells.get(column) == listing.defaults[column]:
            if self.report.is_new((listing.file, column, cause)):
                self.report.fault(listing.file, "defaults", f"{column}: {cause}")
        else:
            listing.bad[column] += 1
            if listing.bad[column] <= _BAD_CELLS_SHOWN:
                self.report.warn(self.file, self.entry, f"{column} is not read where {cause}")
            elif listing.bad[column] == _BAD_CELLS_SHOWN + 1:
                self.report.warn(listing.file, "", f"more cells of {column} are not read")

    def place(self, seen_from: "TableRow") -> str:
        return self.entry if self.file == seen_from.file else f"{self.file} {self.entry}"

    def get(self, column: str, read: Callable[[object], T], default: T) -> T:
        """Read a cell. The default stands in for an empty one, or a faulty one once reported."""
        cell = self.cells.get(column)
        if cell is None or cells.says_nothing(cell):
            return default
        try:
            return read(cell)
        except Unexplained as error:
            if self._is_first(column, error.lacking):
                self.fault(column, str(error))
        except Unreadable as error:
            self.reject(column, str(error))
            self._check_column(column)
            return self._with_default(column).get(column, read, default)
        return default

    def _check_column(self, column: str) -> None:
        """Where no cell of many can be read, the wrong field was named."""
        if self.listing and self.listing.bad[column] == self.listing.filled[column] > 3:
            cause = f"no cell of {column} can be read; name another field for it in world.toml"
            self.report.fault(self.listing.file, "", cause)

    def _with_default(self, column: str) -> "TableRow":
        """The row with its file's default in place of a bad cell, unless that was the default."""
        stand_in = self.listing.defaults.get(column) if self.listing else None
        return replace(self, cells={} if stand_in == self.cells[column] else {column: stand_in})

    def _is_first(self, column: str, lacking: str) -> bool:
        return self.report.is_new(
            (self.listing.file if self.listing else self.file, column, lacking)
        )

    def one(self, column: str, among: Choices[T]) -> T | None:
        if cells.says_nothing(self.cells.get(column)):
            return None
        found = self.get(column, lambda cell: self._pick(column, among, cells.text(cell)), None)
        return self._with_default(column).one(column, among) if found is None else found

    def several(self, column: str, among: Choices[T]) -> tuple[T, ...]:
        parts = self.get(column, lambda cell: cells.parts(cell, among.has), list[str]())
        return tuple(dict.fromkeys(filter(None, (self._pick(column, among, p) for p in parts))))

    def with_figures(
        self, column: str, among: Choices[T], highest: int
    ) -> Iterator[tuple[T, int | None]]:
        """A list such as `rope x3; lamp` or `easy; brutal: 8`."""

        def is_known(part: str) -> bool:
            return among.has(_split_figure(part.strip(), among)[0])

        for part in self.get(column, lambda cell: cells.parts(cell, is_known), list[str]()):
            name, figure = _split_figure(part, among)
            if figure is not None and not 1 <= figure <= highest:
                self.reject(column, f"{quoted(part)} is out of range; use 1 to {highest:,}")
            elif found := self._pick(column, among, name):
                yield found, figure

    def _pick(self, column: str, among: Choices[T], name: str) -> T | None:
        found = among.find(name)
        if found is None and among.way_out and (not among.is_word or self._is_first(column, name)):
            cause = self.report.no_such(among.what, name, map(str, among.spellings.values()))
            self.reject(column, f"{cause}; {among.way_out}")
        return found


def _split_figure(part: str, among: Choices[T]) -> tuple[str, int | None]:
    if len(part) > _LONGEST_ENTRY or among.has(part):
        return part, None
    patterns = (_FIGURE_LAST, _FIGURE_FIRST)
    matches = [match for pattern in patterns if (match := pattern.fullmatch(part))]
    splits = [(match["name"].strip(), int(match["figure"])) for match in matches]
    known = [split for split in splits if among.has(split[0])]
    return (known or splits)[0] if splits else (part, None)


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Unreadable(
            f"the table is past the limit of {MAX_ROWS:,} rows; "
            "remove the rows that quests do not need"
        )


def without_slots(rows: Iterable[TableRow], listed: bool) -> list[TableRow]:
    """An editor with numbered slots saves the unused ones, and dividers such as "-----Swords"."""
    kept = []
    for row in rows:
        name = row.cells.get("name")
        if not cells.is_blank(name) and not _RULE.match(str(name)):
            kept.append(row)
            continue
        rest = (cell for column, cell in row.cells.items() if column not in ("name", "id", "kind"))
        is_used = not all(cells.says_nothing(c) or not str(c).strip("0.-=*_~: ") for c in rest)
        if is_used and cells.is_blank(name):
            if row.report.is_new((row.file, "no name")):
                row.report.warn(row.file, row.entry, "an entry with no name is not read")
        elif is_used and not listed:
            kept.append(row)
    return kept


def named(rows: Iterable[TableRow], reserved: Mapping[str, str] = {}) -> dict[str, TableRow]:
    """The rows by name, each with its id and aliases. Namesakes are told apart by their ids.

    `reserved` has the folded spellings that already mean something else."""
    written = []
    for row in rows:
        try:
            name = cells.name("" if row.cells.get("name") is None else row.cells["name"])
            written.append((name, fold(name), row))
        except Unreadable as error:
            row.reject("name", str(error))
    _read_ids([row for _, _, row in written])
    uses = Counter(key for _, key, _ in written)
    without_id = {key for _, key, row in written if not row.id}

    entries: dict[str, TableRow] = {}
    first: dict[str, TableRow] = {}
    for name, key, row in written:
        if uses[key] > 1 and key not in without_id:
            key = fold(name := told_apart(name, row.id))
        if (earlier := first.setdefault(key, row)) is not row:
            cause = "rename or remove one, or give each an id"
            row.fault("name", f"{quoted(name)} is a duplicate of {earlier.place(row)}; {cause}")
        elif len(name) > MAX_NAME_LENGTH:
            row.reject("name", f"with its id it is past {MAX_NAME_LENGTH} characters; shorten one")
        else:
            entries[name] = row
    _read_aliases(entries, reserved)
    return entries


def _read_ids(rows: list[TableRow]) -> None:
    first: dict[str, TableRow] = {}
    unique = True
    for row in rows:
        row.id = row.get("id", cells.name, "")
        if row.id and (earlier := first.setdefault(fold(row.id), row)) is not row:
            unique = False
            row.fault(
                "id",
                f"{quoted(row.id)} is also the id of {earlier.place(row)}; no row has an id until "
                'each has its own. If these are no ids, put id = "ignore" under [columns]',
            )
    if not unique:
        for row in rows:
            row.id = ""


def _read_aliases(entries: Mapping[str, TableRow], reserved: Mapping[str, str]) -> None:
    """Hands out aliases, so that each spelling in a table means one entry."""
    owners = {**reserved, **{fold(name): name for name in entries}}
    for name, row in entries.items():
        for alias in row.get("aliases", cells.names, tuple[str, ...]()):
            if (owner := owners.setdefault(fold(alias), name)) == name:
                row.aliases += (alias,)
            else:
                row.reject("aliases", f"{quoted(alias)} already means {quoted(owner)}; remove one")
