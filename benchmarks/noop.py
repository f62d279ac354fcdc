"""The baseline: one tool that does nothing, on the SDK's low-level server, over stdio or HTTP."""

import sys

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server


async def list_tools(ctx: object, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[types.Tool(name="noop", input_schema={"type": "object"})])


async def call_tool(ctx: object, params: object) -> types.CallToolResult:
    text = types.TextContent(type="text", text='{"status":"ok"}')
    return types.CallToolResult(content=[text], structured_content={"status": "ok"})


async def over_stdio(server: Server) -> None:
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


if __name__ == "__main__":
    noop = Server("noop", on_list_tools=list_tools, on_call_tool=call_tool)
    if sys.argv[1:2] == ["--port"]:
        import uvicorn

        app = noop.streamable_http_app(stateless_http=True)
        uvicorn.run(app, port=int(sys.argv[2]), log_level="warning")
    else:
        anyio.run(over_stdio, noop)
