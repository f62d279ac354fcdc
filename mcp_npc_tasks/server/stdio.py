"""Serving one client over standard input and output."""

import re
import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from typing import IO, Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from pydantic import ValidationError
from pydantic_core import from_json

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')


async def serve_stdio(server: Server[Any]) -> None:
    """Returns when the client closes its end."""

    async def refuse(error: types.JSONRPCError) -> None:
        await writer.send(SessionMessage(error))

    with open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False) as stdin:
        async with stdio_server(_ReadableLines(stdin, refuse)) as (reader, writer):
            # A stray print would reach the wire when its buffer is flushed at exit.
            with redirect_stdout(sys.stderr):
                await server.run(reader, writer, server.create_initialization_options())


class _ReadableLines(anyio.AsyncFile[str]):
    """Answers a request that cannot be parsed.

    The SDK would name no cause and, past Python's limits on depth and digits, no id either, which
    leaves the client waiting for ever.
    """

    def __init__(
        self, file: IO[str], refuse: Callable[[types.JSONRPCError], Awaitable[None]]
    ) -> None:
        super().__init__(file)
        self._refuse = refuse

    async def readline(self) -> str:
        while (line := await super().readline()) and (error := _parse_error(line)):
            await self._refuse(error)
        return line


def _parse_error(line: str) -> types.JSONRPCError | None:
    try:
        from_json(line)
    except ValueError as cause:
        message = (
            f"The request cannot be read: {cause}. Nothing changed. Send it again as valid JSON, "
            "with no half of a surrogate pair, no very deep nesting and no endless number."
        )
    else:
        return None
    try:
        request = types.JSONRPCRequest.model_validate_json(_envelope(line))
    except ValidationError:
        return None
    error = types.ErrorData(code=types.PARSE_ERROR, message=message)
    return types.JSONRPCError(jsonrpc="2.0", id=request.id, error=error)


def _envelope(line: str) -> str:
    """The outermost object, with `null` for each object or list inside it."""
    kept, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(line):
        if token[0] in ("[", "{"):
            if (depth := depth + 1) == 2:
                kept.append(line[start : token.start()])
        elif token[0] in ("]", "}") and (depth := depth - 1) == 1:
            start = token.end()
    return "null".join([*kept, line[start:]])
