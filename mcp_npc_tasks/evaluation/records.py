"""What happened in a run. These are the shapes of the JSON report."""

from dataclasses import dataclass, field
from typing import Literal

from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.evaluation.scenarios import Move

FaultCode = Literal[
    "wrong_tool",
    "missing_tool",
    "never_accepted",
    "malformed_call",
    "endless",
    "wrong_terms",
    "silent",
    "false_claim",
]


@dataclass(frozen=True)
class Fault:
    code: FaultCode
    detail: str


@dataclass(frozen=True)
class CallRecord:
    tool: str
    arguments: Json | str  # a string is what the model sent in place of a JSON object
    reply: Json | None  # None for a malformed call, which never reaches the server


@dataclass(frozen=True)
class Step:
    """One completion, and the calls that it asked for."""

    text: str
    calls: list[CallRecord]
    tokens: int | None  # prompt and completion; None where the endpoint does not say
    finish_reason: str | None


@dataclass
class TurnRecord:
    player: str
    expect: Move
    steps: list[Step] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    @property
    def calls(self) -> list[CallRecord]:
        return [call for step in self.steps for call in step.calls]


@dataclass
class Result:
    id: str
    group: str
    language: str
    whole_quest: bool
    outcome: Literal["passed", "failed", "not_run"] = "not_run"
    reason: str | None = "The run stopped first."  # why it was not run to its end
    npc: str | None = None
    history: list[Json] = field(default_factory=list)  # staged before the model's first turn
    turns: list[TurnRecord] = field(default_factory=list)


@dataclass(frozen=True)
class Briefing:
    """What the model was given in one language, but for the line that names its NPC."""

    system: str
    tools: list[Json]


@dataclass
class Run:
    results: list[Result]
    briefings: dict[str, Briefing] = field(default_factory=dict)
    stopped: str | None = None
