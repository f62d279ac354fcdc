"""What can be wrong: a rule that a call breaks, or something that a person has to mend."""

import errno
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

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


def is_closed_pipe(error: BaseException) -> bool:
    """Whether writing failed because the reader has gone, which Windows reports as EINVAL."""
    codes = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in codes and error.filename is None


def is_refusal(reply: Mapping[str, Any]) -> bool:
    return reply["status"] in get_args(RefusalStatus)
