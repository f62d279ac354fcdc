"""Collects what is wrong with a pack, so that one reading names every fault."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from mcp_npc_tasks.world.faults import Fault
from mcp_npc_tasks.world.names import nearest

_QUOTED_LENGTH = 60
# Each search reads a whole table, and a table with a shifted column has a fault in every row.
_SEARCHES = 40


class Unreadable(ValueError):
    """A file or a value that cannot be read. The text gives the cause and the way out."""


@dataclass
class Report:
    faults: list[Fault] = field(default_factory=list)
    warnings: list[Fault] = field(default_factory=list)
    _searches: int = 0

    def fault(self, file: str, entry: str, cause: str) -> None:
        self.faults.append(Fault(file, entry, cause))

    def warn(self, file: str, entry: str, cause: str) -> None:
        self.warnings.append(Fault(file, entry, cause))

    def nearest(self, name: str, among: Iterable[str]) -> str:
        """Words to follow an unknown name; empty if nothing is like it."""
        self._searches += 1
        matches = nearest(name[:_QUOTED_LENGTH], among) if self._searches <= _SEARCHES else []
        return f" (nearest: {', '.join(map(quoted, matches))})" if matches else ""


def quoted(value: object) -> str:
    """A value as a message shows it: short, and with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "...")
