"""Serving one client over standard input and output."""

import sys
from contextlib import redirect_stdout
from typing import Any

from mcp.server import Server
from mcp.server.stdio import stdio_server


async def serve_stdio(server: Server[Any]) -> None:
    """Returns when the client closes its end."""
    async with stdio_server() as (reader, writer):
        # A stray print would reach the wire when its buffer is flushed at exit.
        with redirect_stdout(sys.stderr):
            await server.run(reader, writer, server.create_initialization_options())
