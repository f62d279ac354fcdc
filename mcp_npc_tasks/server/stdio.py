"""Serving one client over standard input and output."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from typing import IO, Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from mcp_npc_tasks.server.messages import UnreadableError, readable


async def serve_stdio(server: Server[Any]) -> None:
    """Returns when the client closes its end."""

    async def refuse(error: types.JSONRPCError) -> None:
        await writer.send(SessionMessage(error))

    # Never closed: after Ctrl+C a thread still reads it, and closing would wait for that thread.
    stdin = open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    async with stdio_server(_ReadableLines(stdin, refuse)) as (reader, writer):
        # A stray print would reach the wire when its buffer is flushed at exit.
        with redirect_stdout(sys.stderr):
            await server.run(reader, writer, server.create_initialization_options())


class _ReadableLines(anyio.AsyncFile[str]):
    """Lines that the SDK can read. Any other that has an id is answered here."""

    def __init__(
        self, file: IO[str], refuse: Callable[[types.JSONRPCError], Awaitable[None]]
    ) -> None:
        super().__init__(file)
        self._refuse = refuse

    async def readline(self) -> str:
        while line := await anyio.to_thread.run_sync(self.wrapped.readline, abandon_on_cancel=True):
            try:
                return readable(line.encode()).decode()
            except UnreadableError as error:
                if error.answer.id is None:
                    return line
                await self._refuse(error.answer)
        return ""
