"""Serving one client over standard input and output."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import redirect_stdout
from typing import IO, Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from pydantic_core import to_json

from mcp_npc_tasks.errors import is_closed_pipe
from mcp_npc_tasks.server.messages import UnreadableError, read_message


async def serve_stdio(server: Server[Any]) -> None:
    """Returns when the client closes either pipe."""

    async def refuse(error: types.JSONRPCError) -> None:
        await writer.send(SessionMessage(error))

    # Never closed: after Ctrl+C a thread still reads it, and closing would wait for that thread.
    stdin = open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    try:
        async with stdio_server(_ReadableLines(stdin, refuse)) as (reader, writer):
            # A stray print would reach the wire when its buffer is flushed at exit.
            with redirect_stdout(sys.stderr):
                await server.run(reader, writer, server.create_initialization_options())
    except* OSError as group:
        if not group.subgroup(is_closed_pipe):
            raise


class _ReadableLines(anyio.AsyncFile[str]):
    """Lines that the SDK can read. Any other that has an id is answered here."""

    def __init__(
        self, file: IO[str], refuse: Callable[[types.JSONRPCError], Awaitable[None]]
    ) -> None:
        super().__init__(file)
        self._refuse = refuse

    async def readline(self) -> str:
        while line := await _next_line(self.wrapped):
            try:
                return to_json(read_message(line.encode())).decode()
            except UnreadableError as error:
                if error.answer.id is None:
                    return line
                await self._refuse(error.answer)
        return ""


async def _next_line(file: IO[str]) -> str:
    """Reads in a daemon thread: a read cannot be cancelled, and Python waits for other threads."""
    line: Future[str] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        try:
            line.set_result(file.readline())
        except OSError as error:
            line.set_exception(error)

    threading.Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(line)
