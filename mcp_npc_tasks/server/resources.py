"""The MCP face of the resources: each skill's text, and the replies of some read tools."""

from dataclasses import dataclass

from mcp import MCPError, types

from mcp_npc_tasks.server.admission import printable
from mcp_npc_tasks.server.replies import is_refusal
from mcp_npc_tasks.server.tools import Context, ToolHandlers, compact

_SKILLS = "npc-tasks://skills/"
_MARKDOWN, _JSON = "text/markdown", "application/json"


@dataclass(frozen=True)
class ResourceHandlers:
    tools: ToolHandlers

    async def list_resources(self, ctx: object, params: object) -> types.ListResourcesResult:
        registry = self.tools.dispatcher.registry
        skills = [
            types.Resource(
                uri=_SKILLS + s.name, name=s.name, description=s.description, mime_type=_MARKDOWN
            )
            for s in registry.library.skills.values()
        ]
        live = [
            types.Resource(
                uri=uri, name=uri.rpartition("/")[2], description=r.description, mime_type=_JSON
            )
            for uri, r in registry.resources.items()
        ]
        return types.ListResourcesResult(resources=[*live, *skills])

    async def list_templates(
        self, ctx: object, params: object
    ) -> types.ListResourceTemplatesResult:
        """There are none, but clients ask, and some take a missing method for a broken server."""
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
        skill = registry.library.skills.find(uri.removeprefix(_SKILLS))
        if skill and uri.startswith(_SKILLS):
            return _contents(uri, _MARKDOWN, registry.library.text(skill))
        message = f"There is no resource {printable(uri)!r}; resources/list names them all."
        raise MCPError(types.INVALID_PARAMS, message, {"uri": printable(uri)})


def _contents(uri: str, mime_type: str, text: str) -> types.ReadResourceResult:
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=uri, mime_type=mime_type, text=text)]
    )
