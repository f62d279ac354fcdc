"""Putting a question to the person, in whichever way the connection's revision allows."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from mcp_npc_tasks.calls.call import Answer, QuestionForPlayer
from mcp_npc_tasks.server.replies import Json

logger = logging.getLogger(__name__)

# From this revision on, a server returns its question and is called again with the answer.
_FIRST_WITHOUT_BACK_CHANNEL = "2026-07-28"
_KEY = "player"
# The client's own accept and decline buttons are the whole form.
_NO_FIELDS: dict[str, Any] = {"type": "object", "properties": {}}


async def with_answers(
    ctx: ServerRequestContext[Any],
    params: types.CallToolRequestParams,
    attempt: Callable[[Mapping[str, Answer] | None], Awaitable[Json]],
) -> Json | types.InputRequiredResult:
    """Attempts the call until it has no more questions."""
    returns_questions = ctx.protocol_version >= _FIRST_WITHOUT_BACK_CHANNEL
    if not _shows_forms(ctx) or not (returns_questions or ctx.session.can_send_request):
        return await attempt(None)
    answers: dict[str, Answer] = {}
    response = (params.input_responses or {}).get(_KEY)
    if params.request_state and isinstance(response, types.ElicitResult):
        answers[params.request_state] = response.action
    while True:
        try:
            return await attempt(answers)
        except QuestionForPlayer as asked:
            if returns_questions:
                return _returned(asked.question)
            answers[asked.question] = await _ask(ctx, asked.question)


def _shows_forms(ctx: ServerRequestContext[Any]) -> bool:
    capabilities = ctx.session.client_capabilities
    offered = capabilities.elicitation if capabilities else None
    return offered is not None and (offered.form is not None or offered.url is None)


def _returned(question: str) -> types.InputRequiredResult:
    form = types.ElicitRequestFormParams(message=question, requested_schema=_NO_FIELDS)
    return types.InputRequiredResult(
        input_requests={_KEY: types.ElicitRequest(params=form)}, request_state=question
    )


async def _ask(ctx: ServerRequestContext[Any], question: str) -> Answer:
    try:
        result = await ctx.session.elicit_form(
            question, _NO_FIELDS, related_request_id=ctx.request_id
        )
    except MCPError as error:
        logger.warning("The client could not ask the player: %s", error)
        return "cancel"
    return result.action
