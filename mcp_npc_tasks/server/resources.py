"""The MCP face of the resources: skills' texts, the replies of some read tools, and apps' pages."""

from dataclasses import dataclass

from mcp import MCPError, types
from mcp.server.apps import APP_MIME_TYPE

from mcp_npc_tasks.calls.tool import App
from mcp_npc_tasks.server.admission import printable
from mcp_npc_tasks.server.replies import Json, is_refusal
from mcp_npc_tasks.server.tools import Context, ToolHandlers, compact

_SKILLS = "npc-tasks://skills/"
_MARKDOWN, _JSON = "text/markdown", "application/json"
_APP_META = {"ui": {"prefersBorder": False}}  # a page draws its own


@dataclass(frozen=True)
class ResourceHandlers:
    tools: ToolHandlers

    @property
    def apps(self) -> dict[str, App]:
        entries = self.tools.dispatcher.registry.entries.values()
        return {app.uri: app for entry in entries if (app := entry.tool.app)}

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
        apps = [
            types.Resource(
                uri=uri,
                name=uri.rpartition("/")[2],
                description=app.description,
                mime_type=APP_MIME_TYPE,
                _meta=_APP_META,
            )
            for uri, app in self.apps.items()
        ]
        return types.ListResourcesResult(resources=[*live, *skills, *apps])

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
        if app := self.apps.get(uri):
            return _contents(uri, APP_MIME_TYPE, app.page(self.tools.dispatcher.world), _APP_META)
        skill = registry.library.skills.find(uri.removeprefix(_SKILLS))
        if skill and uri.startswith(_SKILLS):
            return _contents(uri, _MARKDOWN, registry.library.text(skill))
        message = f"There is no resource {printable(uri)!r}; resources/list names them all."
        raise MCPError(types.INVALID_PARAMS, message, {"uri": printable(uri)})


def _contents(
    uri: str, mime_type: str, text: str, meta: Json | None = None
) -> types.ReadResourceResult:
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=uri, mime_type=mime_type, text=text, _meta=meta)]
    )
