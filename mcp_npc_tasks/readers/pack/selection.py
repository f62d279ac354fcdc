"""Which entries of a listed file count, and what their ids stand for in other files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.formulas import follow, values_in
from mcp_npc_tasks.world.faults import Unreadable
from mcp_npc_tasks.world.names import fold

MAX_LOOKED_UP = 2_000_000
_OFF = ("0", "false", "no", "否")

Record = Mapping[str, object]
Wanted = bool | int | float | str
Conditions = Mapping[str, Wanted | list[Wanted]]


def key_of(cell: object) -> str:
    """The form in which 7, 7.0 and " 7" are one id."""
    return fold(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell))


@dataclass
class Filter:
    """Keeps an entry that meets all of `where` and none of `unless`."""

    where: Conditions
    unless: Conditions
    _found: set[str] = field(default_factory=set)

    def keeps(self, record: Record) -> bool:
        # Lists, so that every field is looked for.
        met = [self._meets(record, *condition) for condition in self.where.items()]
        barred = [self._meets(record, *condition) for condition in self.unless.items()]
        return all(met) and not any(barred)

    def unknown_fields(self) -> list[str]:
        """Those that no entry has had so far, and so may be misspelt."""
        return [path for path in (*self.where, *self.unless) if path not in self._found]

    def _meets(self, record: Record, path: str, wanted: Wanted | list[Wanted]) -> bool:
        values = values_in(follow(record, path))
        if values:
            self._found.add(path)
        keys = [key_of(value) for value in values if not cells.says_nothing(value)]
        return any(_is(keys, one) for one in (wanted if isinstance(wanted, list) else [wanted]))


def _is(keys: Sequence[str], wanted: Wanted) -> bool:
    if isinstance(wanted, bool):
        return wanted == any(key not in _OFF for key in keys)
    pattern = key_of(wanted).replace("[", "[[]")
    return any(fnmatchcase(key, pattern) for key in keys)


@dataclass
class Selection:
    """What one `[[files]]` entry does to each of its records before the columns are read."""

    filter: Filter
    lookups: Mapping[str, Mapping[str, list[object]]]  # by field, then by id
    unknown_ids: dict[str, dict[str, None]] = field(default_factory=dict)  # by field
    _looked_up: int = 0

    def __call__(self, record: Record) -> Record | None:
        joined, lacking = dict(record), []
        for name, entries in self.lookups.items():
            ids = _ids(record.get(name), entries)
            lacking += [(name, each) for each in ids if key_of(each) not in entries]
            found = [entries.get(key_of(each), []) for each in ids]
            self._count(sum(map(len, found)))
            flat = [entry for group in found for entry in group]
            joined[name] = flat[0] if len(flat) == 1 else flat or None
        for name, each in lacking:
            self.unknown_ids.setdefault(name, {})[str(each)] = None
        return joined if self.filter.keeps(joined) else None

    def _count(self, entries: int) -> None:
        self._looked_up += entries
        if self._looked_up > MAX_LOOKED_UP:
            raise Unreadable(
                f"its lookups are past the limit of {MAX_LOOKED_UP:,} entries in all; "
                "narrow them with `where`"
            )


def _ids(cell: object, known: Mapping[str, object]) -> Sequence[object]:
    """A cell holds one id or a list of them. A 0 that is no id is how many editors write none."""
    ids: Sequence[object] = values_in(cell)
    if isinstance(cell, str) and not cells.is_error(cell):
        ids = cells.parts(cell, lambda part: key_of(part) in known)
    return [
        each
        for each in ids
        if key_of(each) in known or not (cells.says_nothing(each) or key_of(each) == "0")
    ]
