"""Reading the files that world.toml lists under `[[files]]`, which are a game's own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.columns import IGNORE, Headings, Table
from mcp_npc_tasks.readers.pack.formats import SUFFIXES, cause_of, records_in, rows_in
from mcp_npc_tasks.readers.pack.formulas import follow, values_in
from mcp_npc_tasks.readers.pack.manifest import FILE, Lookup, Manifest, Source
from mcp_npc_tasks.readers.pack.rows import Listing, TableRow, check_rows, without_slots
from mcp_npc_tasks.readers.pack.selection import Filter, Selection, key_of
from mcp_npc_tasks.world.faults import Report, Unreadable, quoted

MAX_MEGABYTES_IN_ALL = 200
_SMALLEST_FILE = 4096  # what any file counts as, since each takes time to open
_IDS_SHOWN = 5


class _Refused(Exception):
    """The table cannot be read, and the report says why."""


@dataclass
class ListedFiles:
    folder: Path
    manifest: Manifest
    report: Report
    _bytes: int = 0

    def read(self, table: Table) -> list[TableRow] | None:
        """The rows of every file that is listed for the table. None if one cannot be read."""
        rows: list[TableRow] = []
        is_whole = True
        for source in self.manifest.files:
            try:
                if source.table == table.name:
                    rows += self._read_source(table, source, len(rows))
            except _Refused:
                is_whole = False
        return rows if is_whole else None

    def _read_source(self, table: Table, source: Source, rows_before: int) -> list[TableRow]:
        lookups = {name: self._read_lookup(lookup) for name, lookup in source.lookups.items()}
        selection = Selection(Filter(source.where, source.unless), lookups)
        headings = Headings(
            table,
            {**self.manifest.columns, **source.columns},
            forgiving=False,
            exact=bool(source.columns),
            given=source.defaults,
            select=selection if lookups or source.where or source.unless else None,
        )
        rows: list[TableRow] = []
        for label, path in self._files(source.path):
            try:
                found = rows_in(path, label, self.manifest.encoding, headings, self.report)
                check_rows(rows_before + len(rows) + len(found or ()))
            except (Unreadable, OSError) as error:
                raise self._refusal(label, cause_of(error)) from None
            if found is None:
                raise _Refused
            rows += found
        self._check_fields(source, selection, rows)

        lacking = {*table.required} - {"name", *source.defaults}
        rows = [r for r in without_slots(rows, listed=True) if not _is_divider(r, lacking)]
        filled = Counter(
            c for row in rows for c, x in row.cells.items() if not cells.says_nothing(x)
        )
        listing = Listing(_label(source.path), source.defaults, filled)
        return [replace(row, cells=listing.completed(row.cells), listing=listing) for row in rows]

    def _read_lookup(self, lookup: Lookup) -> dict[str, list[object]]:
        """The entries that each id stands for."""
        entries: dict[str, list[object]] = {}
        wanted, count = Filter(lookup.where, lookup.unless), 0
        has_each = False
        for label, path in self._files(lookup.path):
            try:
                records = records_in(path, label, self.manifest.encoding, lookup.key, self.report)
                check_rows(count := count + len(records))
            except (Unreadable, OSError) as error:
                raise self._refusal(label, cause_of(error)) from None
            for key, record in records:
                inner = values_in(follow(record, lookup.each) if lookup.each else record)
                has_each = has_each or bool(inner)
                kept = (x for x in inner if not isinstance(x, dict) or wanted.keeps(x))
                entries.setdefault(key_of(key), []).extend(kept)
        if count and not has_each:
            raise self._no_field(lookup.path, lookup.each)
        self._check_filter(lookup.path, wanted)
        return entries

    def _check_fields(self, source: Source, selection: Selection, rows: list[TableRow]) -> None:
        """Finds misspelt fields. One file of several may well lack a field that is right."""
        label = _label(source.path)
        for name, ids in selection.unknown_ids.items():
            shown = ", ".join(map(quoted, [*ids][:_IDS_SHOWN])) + ", ..." * (len(ids) > _IDS_SHOWN)
            cause = (
                f"{name}: {source.lookups[name].path} has no {shown}, so nothing is read from it"
            )
            self.report.warn(label, "", cause)
        self._check_filter(source.path, selection.filter)
        if not rows:
            self.report.warn(label, "", "the table has no rows")
            return
        for heading, column in source.columns.items():
            if column == IGNORE or any(row.cells.get(column) is not None for row in rows):
                continue
            if column not in source.defaults:
                raise self._no_field(source.path, heading)
            cause = f"no entry has {quoted(heading)}, so each takes the default {column}"
            self.report.warn(label, "", cause)

    def _check_filter(self, path: str, used: Filter) -> None:
        for name in used.unknown_fields():
            cause = f"no entry has {quoted(name)}; if it is misspelt, correct it in {FILE}"
            self.report.warn(_label(path), "", cause)

    def _no_field(self, path: str, name: str) -> _Refused:
        cause = f"no entry has {quoted(name)}; correct it in {FILE}, or remove it"
        return self._refusal(_label(path), cause)

    def _refusal(self, file: str, cause: str) -> _Refused:
        if self.report.is_new((file, cause)):
            self.report.fault(file, "", cause)
        return _Refused()

    def _files(self, written: str) -> list[tuple[str, Path]]:
        """The files that a path means, each with its name in messages. Letter case is ignored."""
        parts = Path(written.replace("\\", "/")).parts or (".",)
        fixed = next((at for at, part in enumerate(parts) if _is_wild(part)), len(parts) - 1)
        base, paths = self.folder.joinpath(*parts[:fixed]), []
        try:
            for path in _matches(base, parts[fixed:]):
                self._spend(max(path.stat().st_size, _SMALLEST_FILE))
                paths.append(path)
        except OSError as error:
            raise self._refusal(_label(written), cause_of(error)) from None
        if not paths:
            cause = f"there is no such file in {base}; correct its path in {FILE}"
            raise self._refusal(_label(written), cause)
        return sorted((path.relative_to(base).as_posix(), path) for path in paths)

    def _spend(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_MEGABYTES_IN_ALL * 2**20:
            cause = (
                f"the listed files are past the limit of {MAX_MEGABYTES_IN_ALL} MB in all; "
                "list only those that quests need"
            )
            raise self._refusal(FILE, cause)


def _label(written: str) -> str:
    return written.replace("\\", "/").rpartition("/")[2]


def _is_wild(part: str) -> bool:
    return "*" in part or "?" in part


def _matches(base: Path, parts: Iterable[str]) -> Iterator[Path]:
    pattern = "/".join(part if part == "**" else re.sub(r"\*+", "*", part) for part in parts)
    if not _is_wild(pattern) and (base / pattern).is_file():
        yield base / pattern
        return
    any_case = re.sub(r"[a-zA-Z]|\[", lambda m: f"[{m[0].lower()}{m[0].upper()}]", pattern)
    for path in base.glob(any_case + "/*" * pattern.endswith("**")) if pattern.strip("./") else ():
        # Editors keep locks and copies beside a file, under names that start like this.
        is_table = path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$"))
        if path.is_file() and (is_table or not _is_wild(pattern)):
            yield path


def _is_divider(row: TableRow, required: set[str]) -> bool:
    """A name alone cannot be an entry where the table requires more."""
    is_bare = all(cells.is_blank(cell) for column, cell in row.cells.items() if column != "name")
    if is_bare and required:
        cause = f"{quoted(row.cells['name'])} has only a name, so it is taken for a divider"
        row.report.warn(row.file, row.entry, cause)
    return is_bare and bool(required)
