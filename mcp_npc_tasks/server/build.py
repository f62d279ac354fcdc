"""An MCP server around a dispatcher, ready for any transport."""

from collections.abc import Callable
from typing import Any

from mcp.server import Server
from mcp.server.apps import EXTENSION_ID

from mcp_npc_tasks import __version__
from mcp_npc_tasks.server.dispatch import Dispatcher
from mcp_npc_tasks.server.identity import Credentials
from mcp_npc_tasks.server.prompts import PromptHandlers
from mcp_npc_tasks.server.resources import ResourceHandlers
from mcp_npc_tasks.server.tools import Context, ToolHandlers


def build_server(
    dispatcher: Dispatcher, credentials: Callable[[Context], Credentials]
) -> Server[Any]:
    # The low-level server, because admission needs our own schemas and the raw arguments.
    tools = ToolHandlers(dispatcher, credentials)
    prompts = PromptHandlers(dispatcher.world, dispatcher.registry.library)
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
