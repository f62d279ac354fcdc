"""What happened in a run. These are the shapes of the JSON report."""

from dataclasses import dataclass, field
from typing import Literal

from mcp_npc_tasks.apps.evaluation.scenarios import Move
from mcp_npc_tasks.converse.driving import Briefing, CallRecord, ModelStep
from mcp_npc_tasks.engine.replies import Json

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


@dataclass
class TurnRecord:
    player: str
    expect: Move
    steps: list[ModelStep] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    seconds: float | None = None
    speech: str | None = None  # this and `voice` are the reply of converse, in guided mode
    voice: str | None = None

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


@dataclass
class Run:
    results: list[Result]
    briefings: dict[str, Briefing] = field(default_factory=dict)
    stopped: str | None = None
