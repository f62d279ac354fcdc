"""What is wrong with a world's files, and where."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.world.names import nearest

_FAULTS_SHOWN = 20
_QUOTED_LENGTH = 60
# Each search reads a whole table, and a table with a shifted column has a fault in every row.
_SEARCHES = 40


@dataclass(frozen=True, slots=True)
class Fault:
    file: str
    entry: str  # "row 7", a key or a name; empty when the whole file is meant
    cause: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.entry, self.cause) if part)


class WorldError(UserError):
    def __init__(self, faults: Sequence[Fault]) -> None:
        self.faults = tuple(faults)
        lines = [f"  {fault}" for fault in self.faults[:_FAULTS_SHOWN]]
        if len(self.faults) > _FAULTS_SHOWN:
            lines.append(f"  and {len(self.faults) - _FAULTS_SHOWN} more")
        super().__init__("\n".join(["The world cannot be read:", *lines]))


class Unreadable(ValueError):
    """A file or a value that cannot be read. The text gives the cause and the way out."""


class NotTheTable(Unreadable):
    """A sound file that holds something else than the table it is named for."""


class Unexplained(Unreadable):
    """A value that one line of world.toml would explain, here and in every row like it."""

    def __init__(self, cause: str, lacking: str) -> None:
        super().__init__(cause)
        self.lacking = lacking


@dataclass
class Report:
    """Collects what is wrong, so that one reading names every fault."""

    faults: list[Fault] = field(default_factory=list)
    warnings: list[Fault] = field(default_factory=list)
    _searches: int = 0
    _said: set[object] = field(default_factory=set)

    def is_new(self, matter: object) -> bool:
        """True only the first time, for what would otherwise be said of every row."""
        new = matter not in self._said
        self._said.add(matter)
        return new

    def fault(self, file: str, entry: str, cause: str) -> None:
        self.faults.append(Fault(file, entry, cause))

    def warn(self, file: str, entry: str, cause: str) -> None:
        self.warnings.append(Fault(file, entry, cause))

    def no_such(self, noun: str, name: str, among: Iterable[str]) -> str:
        return f"there is no {noun} {quoted(name)}{self.nearest(name, among)}"

    def nearest(self, name: str, among: Iterable[str]) -> str:
        """Words to follow an unknown name; empty if nothing is like it."""
        self._searches += 1
        matches = nearest(name[:_QUOTED_LENGTH], among) if self._searches <= _SEARCHES else []
        return f" (nearest: {', '.join(map(quoted, matches))})" if matches else ""


def quoted(value: object) -> str:
    """A value as a message shows it: short, and with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "...")
