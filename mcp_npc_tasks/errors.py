"""What can be wrong: a rule that a call breaks, or something that a person has to mend."""

from dataclasses import dataclass, replace
from typing import Literal

RefusalStatus = Literal[
    "validation_failed",
    "bargain_limit_exceeded",
    "no_pending_draft",
    "needs_clarification",
    "forbidden",
    "state_conflict",
    "rule_violation",
    "unavailable",
]


@dataclass(frozen=True, slots=True)
class Violation:
    """One broken rule, with its fix."""

    code: str
    field: str
    message: str
    fix: str
    status: RefusalStatus = "validation_failed"  # of a refusal that it leads

    def under(self, path: str) -> "Violation":
        """The same fault, for a field that lies inside `path`."""
        return replace(self, field=f"{path}.{self.field}".rstrip("."))


class UserError(Exception):
    """Names the cause and the way out; commands print it with no traceback."""
