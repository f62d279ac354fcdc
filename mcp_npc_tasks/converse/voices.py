"""A model as an NPC's voice: its time limit, and the way back to stock lines when it fails."""

import logging
import math
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import anyio

from mcp_npc_tasks.calls.composition import Json
from mcp_npc_tasks.converse.chat import Completion, Model
from mcp_npc_tasks.converse.dealings import Dealings
from mcp_npc_tasks.converse.driving import drive
from mcp_npc_tasks.converse.endpoint import (
    EndpointError,
    EndpointSettings,
    key_from_environment,
    open_endpoint,
)
from mcp_npc_tasks.converse.guided import guide
from mcp_npc_tasks.converse.modes import Mode
from mcp_npc_tasks.converse.rules.meeting import Exchange, Meeting
from mcp_npc_tasks.converse.rules.outcome import Outcome, chatting, outcome_of
from mcp_npc_tasks.errors import UserError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelVoice:
    model: Model
    mode: Mode
    seconds: float

    async def answer(
        self, dealings: Dealings, meeting: Meeting, history: Sequence[Exchange], text: str
    ) -> tuple[Outcome, str | None]:
        lead, world = guide if self.mode is Mode.GUIDED else drive, dealings.world
        model = _Hurried(self.model, time.monotonic() + self.seconds)
        try:
            return await lead(model, dealings, meeting, history, text)
        except EndpointError:
            happened = dealings.happened
            return outcome_of(world, happened) if happened else chatting(world, meeting), None


@dataclass(frozen=True)
class _Hurried:
    """One turn's use of a model. The deadline cuts off a request, and never a tool call."""

    model: Model
    deadline: float

    async def complete(
        self, messages: list[Json], tools: Sequence[Json] = (), **hints: Any
    ) -> Completion:
        try:
            with anyio.move_on_after(self.deadline - time.monotonic()):
                return await self.model.complete(messages, tools, **hints)
            raise EndpointError("It took longer than --model-timeout.", "Raise it.")
        except EndpointError as error:
            logger.warning("A stock line stands in for the model. %s", error.cause)
            raise


@asynccontextmanager
async def open_voice(
    url: str | None, model: str | Model | None, mode: str, seconds: float
) -> AsyncIterator[ModelVoice]:
    """Checks the model's options, and keeps a connection to it. Nothing is sent until a turn."""
    if mode not in list(Mode):
        raise UserError(f"model_mode (--model-mode) must be one of: {', '.join(Mode)}.")
    if not 0 < seconds < math.inf:
        raise UserError("model_timeout (--model-timeout) must be a number of seconds above 0.")
    if model is not None and not isinstance(model, str):
        yield ModelVoice(model, Mode(mode), seconds)
        return
    if not url or not model:
        raise UserError("Give both model_url (--model-url) and model (--model), or neither.")
    key = key_from_environment()
    # A player is waiting, so there is one quick retry.
    target = EndpointSettings(
        url, model, key, seconds, retries=1, longest_wait=1, url_flag="--model-url"
    )
    async with open_endpoint(target, logger.info) as endpoint:
        yield ModelVoice(endpoint, Mode(mode), seconds)
