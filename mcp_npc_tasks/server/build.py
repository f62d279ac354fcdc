"""The MCP server around an engine, for any transport, with its prompts and resources."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mcp import MCPError, types
from mcp.server import Server
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from rapidfuzz import fuzz, process

from mcp_npc_tasks.calls.tool import App
from mcp_npc_tasks.engine.admission import printable
from mcp_npc_tasks.engine.dispatch import Dispatcher
from mcp_npc_tasks.engine.identity import Credentials
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.engine.replies import compact
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.server.tools import Context, ToolHandlers
from mcp_npc_tasks.version import __version__
from mcp_npc_tasks.world.names import fold

_MOST_COMPLETIONS = 100  # the protocol's limit
_LONGEST_REMARK = 1000
_NPC = "npc"
_SKILLS = "npc-tasks://skills/"
_MARKDOWN, _JSON = "text/markdown", "application/json"
_META = {APP_MIME_TYPE: {"ui": {"prefersBorder": False}}}  # a page draws its own


def build_server(
    dispatcher: Dispatcher, credentials: Callable[[Context], Credentials]
) -> Server[Any]:
    # The low-level server, because admission needs our own schemas and the raw arguments.
    tools = ToolHandlers(dispatcher, credentials)
    prompts = PromptHandlers(dispatcher.registry)
    resources = ResourceHandlers(tools)
    server: Server[Any] = Server(
        "npc-tasks",
        version=__version__,
        title="NPC tasks",
        instructions=dispatcher.registry.instructions,
        get_tool_input_schema=tools.input_schema,
        on_list_tools=tools.list_tools,
        on_call_tool=tools.call_tool,
        on_list_prompts=prompts.list_prompts,
        on_get_prompt=prompts.get_prompt,
        on_completion=prompts.complete,
        on_list_resources=resources.list_resources,
        on_list_resource_templates=resources.list_templates,
        on_read_resource=resources.read_resource,
    )
    if resources.apps:
        server.extensions[EXTENSION_ID] = {}
    return server


@dataclass(frozen=True)
class PromptHandlers:
    registry: Registry

    async def list_prompts(self, ctx: object, params: object) -> types.ListPromptsResult:
        tell = self.registry.world.tell
        about = tell("The NPC to play.")
        npc = types.PromptArgument(name=_NPC, description=about, required=False)
        return types.ListPromptsResult(
            prompts=[
                types.Prompt(name=skill.name, description=tell(skill.description), arguments=[npc])
                for skill in self.registry.library.skills.values()
                if skill.is_prompt
            ]
        )

    async def get_prompt(
        self, ctx: object, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        world, typed = self.registry.world, (params.arguments or {}).get("npc", "").strip()
        # A slash command sends whatever follows it. A mistyped name is still worth an error.
        is_name = world.npcs.find(typed) or process.extractOne(
            fold(typed), list(world.npcs.spellings), scorer=fuzz.ratio, score_cutoff=85
        )
        try:
            text = self.registry.prompt(params.name, typed if is_name else None)
        except UserError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        if typed and not is_name:
            remark = typed[:_LONGEST_REMARK]
            added = json.dumps(remark, ensure_ascii=False)
            known = ", ".join(world.npcs.nearest_or_first(remark))
            text += world.tell(
                "\n\nThe player adds: {added}\nNo NPC has that name, so none is chosen. If they "
                "meant a name, tell them so and offer these: {known}.",
                added=added,
                known=known,
            )
        skill = self.registry.library.skills.find(params.name)
        content = types.TextContent(type="text", text=text)
        return types.GetPromptResult(
            description=world.tell(skill.description) if skill else None,
            messages=[types.PromptMessage(role="user", content=content)],
        )

    async def complete(
        self, ctx: object, params: types.CompleteRequestParams
    ) -> types.CompleteResult:
        names: list[str] = []
        if params.argument.name == _NPC:
            typed, spellings = fold(params.argument.value), self.registry.world.npcs.spellings
            found = (npc.name for key, npc in spellings.items() if typed in key)
            names = sorted(set(found), key=lambda name: (not fold(name).startswith(typed), name))
        return types.CompleteResult(
            completion=types.Completion(
                values=names[:_MOST_COMPLETIONS],
                total=len(names),
                has_more=len(names) > _MOST_COMPLETIONS,
            )
        )


@dataclass(frozen=True)
class ResourceHandlers:
    tools: ToolHandlers

    @property
    def apps(self) -> dict[str, App]:
        entries = self.tools.dispatcher.registry.entries.values()
        return {app.uri: app for entry in entries if (app := entry.tool.app)}

    async def list_resources(self, ctx: object, params: object) -> types.ListResourcesResult:
        registry = self.tools.dispatcher.registry
        skills = registry.library.skills.values()
        listed = [(uri, r.description, _JSON) for uri, r in registry.resources.items()]
        listed += [(_SKILLS + s.name, s.description, _MARKDOWN) for s in skills]
        listed += [(uri, app.description, APP_MIME_TYPE) for uri, app in self.apps.items()]
        resources = [
            types.Resource(
                uri=uri,
                name=uri.rpartition("/")[2],
                description=registry.world.tell(description),
                mime_type=kind,
                _meta=_META.get(kind),
            )
            for uri, description, kind in listed
        ]
        return types.ListResourcesResult(resources=resources)

    async def list_templates(
        self, ctx: object, params: object
    ) -> types.ListResourceTemplatesResult:
        """Lists none. Some clients take a missing method for a broken server."""
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        self, ctx: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        registry, uri = self.tools.dispatcher.registry, str(params.uri)
        if resource := registry.resources.get(uri):
            reply = await self.tools.call(ctx, resource.tool, {})
            if is_refusal(reply):
                raise MCPError(types.INVALID_REQUEST, reply["message"], reply)
            return _contents(uri, _JSON, compact(reply))
        if app := self.apps.get(uri):
            return _contents(uri, APP_MIME_TYPE, app.page(self.tools.dispatcher.world))
        skill = registry.library.skills.find(uri.removeprefix(_SKILLS))
        if skill and uri.startswith(_SKILLS):
            return _contents(uri, _MARKDOWN, registry.library.text(skill))
        message = f"There is no resource {printable(uri)!r}; resources/list names them all."
        raise MCPError(types.INVALID_PARAMS, message, {"uri": printable(uri)})


def _contents(uri: str, kind: str, text: str) -> types.ReadResourceResult:
    page = types.TextResourceContents(uri=uri, mime_type=kind, text=text, _meta=_META.get(kind))
    return types.ReadResourceResult(contents=[page])
