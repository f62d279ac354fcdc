"""Recording a guided turn: `converse` as a game calls it, with every request and call it makes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mcp_npc_tasks.apps.evaluation.records import TurnRecord
from mcp_npc_tasks.apps.evaluation.staging import StagingError
from mcp_npc_tasks.converse.chat import Completion
from mcp_npc_tasks.converse.driving import CallRecord, ModelStep
from mcp_npc_tasks.converse.endpoint import Endpoint, EndpointError
from mcp_npc_tasks.engine.dispatch import Request, Session
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import is_refusal

_A_DAY = 86_400  # the endpoint's own time-out and retries bound a turn


@dataclass
class Watcher:
    """Stands between `converse` and the endpoint, and listens to the engine."""

    endpoint: Endpoint
    steps: list[ModelStep] = field(default_factory=list)
    failure: EndpointError | None = None

    @property
    def engine_arguments(self) -> dict[str, Any]:
        return {"model": self, "model_timeout": _A_DAY, "listeners": [self._note]}

    async def take_turn(self, session: Session, record: TurnRecord) -> None:
        self.steps = record.steps
        reply = await session.call("converse", text=record.player)
        if self.failure:  # the stock line that stood in is not the model's to be scored
            raise self.failure
        if is_refusal(reply):
            raise StagingError(f"converse refused the turn: {reply['message']}")
        record.speech, record.voice = reply["speech"], reply["voice"]

    async def complete(
        self, messages: list[Json], tools: Sequence[Json] = (), **hints: Any
    ) -> Completion:
        try:
            completion = await self.endpoint.complete(messages, tools, **hints)
        except EndpointError as error:
            self.failure = error
            raise
        finish_reason = completion.choices[0].finish_reason
        self.steps.append(ModelStep(completion.message.text, [], completion.tokens, finish_reason))
        return completion

    async def _note(self, request: Request, reply: Json) -> None:
        if self.steps and request.tool not in ("converse", "talk_to_npc", "get_journal"):
            self.steps[-1].calls.append(CallRecord(request.tool, dict(request.arguments), reply))
