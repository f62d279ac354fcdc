"""Serving one client over standard input and output."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import redirect_stdout
from functools import partial
from queue import SimpleQueue
from typing import IO, Any, TypeVar

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from pydantic_core import to_json

from mcp_npc_tasks.engine.admission import size_in_words
from mcp_npc_tasks.errors import is_closed_pipe
from mcp_npc_tasks.server.messages import UnreadableError, read_message, too_long

T = TypeVar("T")
_END_BYTES = 1024  # of a line that is too long, kept to find its id
_PIECE_BYTES = 1 << 20


async def serve_stdio(server: Server[Any], longest_line: int) -> None:
    """Returns when the client closes either pipe."""

    async def send(message: SessionMessage) -> None:
        await writer.send(message)

    # Never closed: after Ctrl+C a thread still reads it, and closing would wait for that thread.
    stdin = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    try:
        async with stdio_server(_Lines(stdin, longest_line, server, send)) as (reader, writer):
            # A stray print would reach the wire when its buffer is flushed at exit.
            with redirect_stdout(sys.stderr):
                await server.run(reader, writer, server.create_initialization_options())
    except* OSError as group:
        if not group.subgroup(is_closed_pipe):
            raise


class _Lines(anyio.AsyncFile[Any]):
    """The lines for the SDK's loop. Those that it would mishandle are answered here."""

    def __init__(
        self,
        file: IO[bytes],
        longest: int,
        server: Server[Any],
        send: Callable[[SessionMessage], Awaitable[None]],
    ) -> None:
        super().__init__(file)
        self._server, self._send = server, send
        self._next_line = _in_daemon_thread(partial(_next_line, file, longest))
        self._has_begun = False

    async def readline(self) -> str:
        while line := await self._next_line():
            if isinstance(line, UnreadableError):
                await self._send(SessionMessage(line.answer))
                continue
            text = line.decode(errors="replace")
            try:
                message = read_message(text.encode())
            except UnreadableError as error:
                if error.answer.id is None:
                    return text
                await self._send(SessionMessage(error.answer))
                continue
            is_request = "id" in message and "method" in message
            if is_request and message["method"] == "server/discover" and not self._has_begun:
                await self._send(await _answer_aside(self._server, message))
                continue
            self._has_begun |= is_request
            return to_json(message).decode()
        return ""


async def _answer_aside(server: Server[Any], request: dict[str, Any]) -> SessionMessage:
    """Answers on a connection of its own.

    The SDK lets a connection's first request fix its revision. But a client that tires of waiting
    for `server/discover` while we start goes on with `initialize`, which would then be refused.
    """
    ask, asked = anyio.create_memory_object_stream[SessionMessage | Exception](1)
    answer, answered = anyio.create_memory_object_stream[SessionMessage](1)
    with answered:
        async with anyio.create_task_group() as tasks, ask:
            tasks.start_soon(server.run, asked, answer, server.create_initialization_options())
            await ask.send(SessionMessage(types.JSONRPCRequest.model_validate(request)))
            reply = await answered.receive()
    return reply


def _next_line(file: IO[bytes], longest: int) -> bytes | UnreadableError:
    """A line that is too long is read to its end in pieces, and never held whole."""
    line = file.readline(longest + 1)
    if len(line) <= longest or line.endswith(b"\n"):
        return line
    end = line[-_END_BYTES:]
    while not end.endswith(b"\n") and (piece := file.readline(_PIECE_BYTES)):
        end = (end + piece)[-_END_BYTES:]
    return too_long(line[:_END_BYTES], end, size_in_words(longest))


def _in_daemon_thread(read: Callable[[], T]) -> Callable[[], Awaitable[T]]:
    """A read cannot be cancelled, and at exit Python waits for any other kind of thread."""
    wanted: SimpleQueue[Future[T]] = SimpleQueue()

    def run() -> None:
        while result := wanted.get():
            try:
                result.set_result(read())
            except OSError as error:
                result.set_exception(error)

    def ask() -> Awaitable[T]:
        result: Future[T] = Future()
        result.set_running_or_notify_cancel()
        wanted.put(result)
        return asyncio.wrap_future(result)

    threading.Thread(target=run, daemon=True).start()
    return ask
