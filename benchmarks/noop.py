"""The baseline: one tool that does nothing, on the SDK's low-level server, over stdio."""

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server


async def list_tools(ctx: object, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[types.Tool(name="noop", input_schema={"type": "object"})])


async def call_tool(ctx: object, params: object) -> types.CallToolResult:
    text = types.TextContent(type="text", text='{"status":"ok"}')
    return types.CallToolResult(content=[text], structured_content={"status": "ok"})


async def serve() -> None:
    server = Server("noop", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(serve)
