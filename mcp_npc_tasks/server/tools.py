"""The tools over MCP, with the questions that a call may put to the player."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from mcp_npc_tasks.calls.call import Answer, QuestionForPlayer
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.engine.dispatch import Dispatcher, Request
from mcp_npc_tasks.engine.identity import Credentials, identify
from mcp_npc_tasks.engine.registry import RegisteredTool
from mcp_npc_tasks.engine.replies import Json, compact, refusal_reply
from mcp_npc_tasks.engine.schemas import published, reply_schema
from mcp_npc_tasks.errors import is_refusal

logger = logging.getLogger(__name__)

Context = ServerRequestContext[Any]
# From this revision on, a server returns its question and is called again with the answer.
_FIRST_WITHOUT_BACK_CHANNEL = "2026-07-28"
_KEY = "player"
# The client's own accept and decline buttons are the whole form.
_NO_FIELDS: dict[str, Any] = {"type": "object", "properties": {}}


def describe(entry: RegisteredTool) -> types.Tool:
    tool = entry.tool
    return types.Tool(
        name=tool.name,
        description=entry.description,
        input_schema=published(entry.schema),
        output_schema=reply_schema(tool.reply),
        annotations=types.ToolAnnotations(
            title=tool.name.replace("_", " ").capitalize(),
            read_only_hint=tool.effect == "reads",
            destructive_hint=tool.destructive,
            idempotent_hint=tool.idempotent or tool.effect != "writes",
            open_world_hint=False,
        ),
        # For every client: a stateless server cannot know which have Apps, and others ignore it.
        _meta={"ui": {"resourceUri": tool.app.uri}} if tool.app else None,
    )


@dataclass
class ToolHandlers:
    dispatcher: Dispatcher
    credentials: Callable[[Context], Credentials]
    _described: dict[str, types.Tool] = field(default_factory=dict)

    def input_schema(self, name: str) -> Mapping[str, Any] | None:
        entry = self.dispatcher.registry.entries.get(name)
        return self._describe(entry).input_schema if entry else None

    async def list_tools(self, ctx: Context, params: object) -> types.ListToolsResult:
        # A role claimed in _meta is for one call, and must not show the host's tools to a model.
        entries = self.dispatcher.registry.visible_to(self.credentials(ctx).caller)
        return types.ListToolsResult(tools=[self._describe(entry) for entry in entries])

    async def call_tool(
        self, ctx: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        async def attempt(answers: Mapping[str, Answer] | None) -> Json:
            return await self.call(ctx, params.name, params.arguments or {}, answers)

        reply = await with_answers(ctx, params, attempt)
        if isinstance(reply, types.InputRequiredResult):
            return reply
        # Some clients show a model only the text, others only the structured content.
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=compact(reply))],
            structured_content=reply,
            is_error=is_refusal(reply),
        )

    async def call(
        self,
        ctx: Context,
        tool: str,
        arguments: Mapping[str, Any],
        answers: Mapping[str, Answer] | None = None,
    ) -> Json:
        async def show_hint(hint: str) -> None:
            await ctx.session.report_progress(0, message=hint)

        meta: Mapping[str, Any] = ctx.meta or {}
        try:
            caller = identify(self.dispatcher.world, self.credentials(ctx), meta)
        except Refusal as refusal:
            return refusal_reply(refusal)
        # Progress must rise, so an attempt that follows a question sends none.
        hint = None if answers else show_hint
        return await self.dispatcher.call(Request(tool, arguments, caller, meta, answers, hint))

    def _describe(self, entry: RegisteredTool) -> types.Tool:
        if entry.tool.name not in self._described:
            self._described[entry.tool.name] = describe(entry)
        return self._described[entry.tool.name]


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
