"""The shapes that all replies share. A refusal is a reply too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from mcp_npc_tasks.errors import RefusalStatus, Violation
from mcp_npc_tasks.language import Language


class View(BaseModel):
    """A part of a reply. A field that is None is left out."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Reply(View):
    """Subclasses narrow `status` to a Literal, most of them by way of `Ok`."""

    status: str
    next: str


class Ok(Reply):
    status: Literal["ok"] = "ok"


class Journey(View):
    """A trip that the player made to do what the call asked, and the game's clock after it."""

    to: str
    minutes: int
    day: int
    time: str
    events: list[str] | None = None  # what happened in the world meanwhile


class ObjectiveView(View):
    kind: str
    name: str
    have: int
    need: int
    met: bool
    difficulty: str | None = None
    by_winning: Sequence[str] | None = None  # the stages at which a deed is done, at the table


class QuestProgress(View):
    """Where a quest stands after a call that moved it."""

    task_id: str
    objectives: list[ObjectiveView]
    ready: bool


@dataclass(frozen=True, slots=True)
class Rejection:
    """An independent argument, or one entry of it, that the call went on without."""

    path: str
    status: RefusalStatus
    reason: str


@dataclass(frozen=True, slots=True)
class Doubt:
    """An argument to ask about: missing, or with the `reason` why it cannot be used."""

    key: str
    question: str
    reason: str | None = None


class Refusal(Exception):
    """Raised to end a call. Its transaction is rolled back, so a refusal changes nothing."""

    def __init__(self, status: RefusalStatus, message: str, next: str, **details: Any) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.next = next
        self.details = details


def refuse_violations(
    violations: Iterable[Violation],
    next: str = "",
    status: RefusalStatus | None = None,
    **details: Any,
) -> Refusal:
    """Lists every fault. The first gives the message, and the status and next step by default."""
    first, *_ = faults = list(violations)
    listed = [
        {"code": v.code, "field": v.field, "message": v.message, "fix": v.fix} for v in faults
    ]
    return Refusal(
        status or first.status,
        first.message,
        next or first.fix,
        validation_errors=listed,
        **details,
    )


def ask_to_clarify(
    language: Language, command: str, doubts: Iterable[Doubt], next: str = "", **details: Any
) -> Refusal:
    listed = list(doubts)
    missing = [{"key": d.key, "question": d.question} for d in listed if d.reason is None]
    invalid = [doubt for doubt in listed if doubt.reason is not None]
    first = listed[0]
    keys = [entry["key"] for entry in missing]
    reason = first.reason or language.tell(
        "{keys} is missing.", "{keys} are missing.", keys=keys, count=len(keys)
    )
    questions = dict.fromkeys([first.question, *(entry["question"] for entry in missing)])
    clarify = {
        "command": command,
        "question": language.gap.join(questions),
        "reason": reason,
        "missing": missing,
        "invalid": invalid,
    }
    next = next or language.tell(
        "Nothing was done. Supply or correct these and call {command} again.", command=command
    )
    return Refusal("needs_clarification", reason, next, clarify=clarify, **details)
