"""Bare JSON-RPC, since the SDK's client would neither send bad bytes nor show a cut connection."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any

import h11

Json = dict[str, Any]

PROTOCOL = "2025-11-25"


class DroppedError(Exception):
    """The connection ended before the whole answer had come."""


def meta_of(**keys: object) -> Json:
    return {f"npc-tasks/{key}": value for key, value in keys.items() if value is not None}


def tool_call(number: int, tool: object, arguments: object, meta: object) -> Json:
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    return {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}


async def post(port: int, body: bytes, more_headers: Mapping[str, str]) -> tuple[int, Json]:
    """The status and the last message. Each call connects anew, so any worker may take it."""
    headers = {
        "Host": f"127.0.0.1:{port}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "Content-Length": str(len(body)),
        "MCP-Protocol-Version": PROTOCOL,
        **more_headers,
    }
    http, status, answer = h11.Connection(h11.CLIENT), 0, b""
    request = h11.Request(method="POST", target="/mcp", headers=list(headers.items()))
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        writer.write(http.send(request) + (http.send(h11.Data(body)) or b""))
        while not isinstance(event := http.next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Response):
                status = event.status_code
            elif isinstance(event, h11.Data):
                answer += event.data
            else:
                http.receive_data(await reader.read(2**16))
    except (OSError, h11.RemoteProtocolError) as error:
        raise DroppedError from error
    finally:
        writer.close()
    streamed = [line[5:] for line in answer.splitlines() if line.startswith(b"data:")]
    try:
        return status, json.loads(streamed[-1] if streamed else answer)
    except ValueError:
        return status, {"not JSON": answer}
