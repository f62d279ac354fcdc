"""The MCP face of the tools."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from mcp import types
from mcp.server import ServerRequestContext

from mcp_npc_tasks.calls.call import Answer
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.server.dispatch import Dispatcher, Request
from mcp_npc_tasks.server.elicitation import with_answers
from mcp_npc_tasks.server.identity import Credentials, identify
from mcp_npc_tasks.server.registry import Entry
from mcp_npc_tasks.server.replies import Json, is_refusal, refusal_reply
from mcp_npc_tasks.server.schemas import published, reply_schema

Context = ServerRequestContext[Any]


def compact(reply: Json) -> str:
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def describe(entry: Entry) -> types.Tool:
    tool = entry.tool
    return types.Tool(
        name=tool.name,
        description=tool.description,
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

    def _describe(self, entry: Entry) -> types.Tool:
        if entry.tool.name not in self._described:
            self._described[entry.tool.name] = describe(entry)
        return self._described[entry.tool.name]
