"""Looking up the names in table.toml, noting the faults on the way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mcp_npc_tasks.world.names import Index, T, fold
from mcp_npc_tasks.world.pack.report import Report, quoted

FILE = "table.toml"


@dataclass(frozen=True)
class References:
    report: Report
    unread: frozenset[str]  # sections with a fault in their shape, which cannot be held to account

    def fault(self, path: str, cause: str) -> None:
        self.report.fault(FILE, path, cause)

    def find(self, noun: str, among: Index[T], path: str, name: str) -> T | None:
        found = among.find(name)
        if found is None and f"{noun}s" not in self.unread:
            hint = self.report.nearest(name, among)
            self.fault(path, f"there is no {noun} {quoted(name)}{hint}; correct it or add it")
        return found

    def name(self, noun: str, among: Index[T], path: str, name: str | None) -> str | None:
        found = self.find(noun, among, path, name) if name else None
        return found.name if found else None

    def names(self, noun: str, among: Index[T], path: str, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(exact for name in names if (exact := self.name(noun, among, path, name)))

    def values(
        self, noun: str, among: Index[T], path: str, values: Mapping[str, int]
    ) -> dict[str, int]:
        named = ((self.name(noun, among, path, name), value) for name, value in values.items())
        return {name: value for name, value in named if name}

    def distinct(self, named: Iterable[tuple[str, Iterable[str]]]) -> None:
        """Takes each entry's path and spellings. No spelling may mean two entries."""
        owners: dict[str, str] = {}
        for path, spellings in named:
            for spelling in spellings:
                if (owner := owners.setdefault(fold(spelling), path)) != path:
                    self.fault(path, f"{quoted(spelling)} also means {owner}; rename one of them")
