"""What is wrong with a world's files, and where."""

from collections.abc import Sequence
from dataclasses import dataclass

from mcp_npc_tasks.errors import UserError

_FAULTS_SHOWN = 20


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
