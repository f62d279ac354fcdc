"""Calls to a real server process, with the damage that only bytes can carry."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from random import Random

from mcp_npc_tasks.engine.registry import Registry
from stress.calls.judging import HANG_SECONDS, RowWitness, Witness, brief, check_reply, witnessing
from stress.calls.samples import Sent
from stress.findings import Findings
from stress.mutations import changed
from stress.server import Server, started
from stress.wire import PROTOCOL, DroppedError, Json, post, tool_call

_INTERNAL_ERROR = -32603
_MARK = "<raw>"
RAW_VALUES = (
    *(b"NaN", b"-Infinity", b"1e999", b"9" * 5000, b"0." + b"1" * 5000),
    *(b'"\\ud800"', b'"\\udc00\\ud800"', b'{"\\udfff":1}', b'"\xed\xa0\x80"', b'"\xff"'),
    *(b"[" * depth + b"]" * depth for depth in (190, 250, 900, 5000, 100_000)),
    *(b'{"a":' * depth + b"1" + b"}" * depth for depth in (190, 250, 900, 5000)),
    *(b'{"a":1,"a":2}', b'"' + b"a" * 3_000_000 + b'"'),
)
_HELLO = {
    "protocolVersion": PROTOCOL,
    "capabilities": {},
    "clientInfo": {"name": "stress", "version": "1"},
}


@dataclass
class Wire:
    server: Server
    registry: Registry
    witness: Witness
    findings: Findings
    raw: bytes = b""
    requests: int = 0

    def worsened(self, sent: Sent, random: Random) -> Sent:
        """Now and then, with a value that no JSON library would write, or a bad envelope."""
        if (roll := random.random()) > 0.4:
            return sent
        self.raw = random.choice(RAW_VALUES)
        part = random.choice(["arguments", "arguments", "meta"])
        value = getattr(sent, part)
        if roll < 0.05:
            return sent._replace(**{part: changed(value, random)})
        keys = [*value, "progressToken" if part == "meta" else "ui_hint"]
        return sent._replace(**{part: value | {random.choice(keys): _MARK}})

    async def send(self, sent: Sent) -> Json:
        """Empty if the transport itself refused the message."""
        self.requests += 1
        body = json.dumps(tool_call(self.requests, *sent)).encode()
        body = body.replace(f'"{_MARK}"'.encode(), self.raw)
        example = (brief(sent), self.raw[:30], len(self.raw))
        transport = "HTTP" if self.server.port else "stdio"
        try:
            async with asyncio.timeout(HANG_SECONDS):
                status, message = await self._exchange(body)
        except (TimeoutError, DroppedError):
            self.findings.fail(f"no answer over {transport}", example)
            return {}
        reply: Json = message.get("result", {}).get("structuredContent", {})
        code = message.get("error", {}).get("code")
        if reply:
            check_reply(self.registry, sent, reply, self.findings)
        elif status >= 500 or code in (None, 0, _INTERNAL_ERROR):
            self.findings.fail(f"an internal error over {transport}", (brief(message), example))
        elif transport == "stdio" and message["id"] is None:
            self.findings.fail("an error with no id leaves a stdio client waiting", example)
        self.witness.check(sent, reply, self.findings)
        return reply

    async def greet(self) -> None:
        hello = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": _HELLO}
        await self._exchange(json.dumps(hello).encode())
        if not self.server.port:
            assert self.server.process.stdin
            self.server.process.stdin.write(
                b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n'
            )

    async def _exchange(self, body: bytes) -> tuple[int, Json]:
        if self.server.port:
            return await post(self.server.port, body, {})
        process = self.server.process
        assert process.stdin and process.stdout
        process.stdin.write(body + b"\n")
        async for line in process.stdout:
            if "method" not in (message := json.loads(line)):
                return 200, message
        raise DroppedError


@asynccontextmanager
async def wire(
    transport: str, file: str, registry: Registry, findings: Findings
) -> AsyncIterator[Wire]:
    serve = ["serve", "--transport", transport, "--port", 0, "--db", file]
    async with started(findings, "mcp_npc_tasks", *serve) as server:
        await server.until(lambda: transport == "stdio" or server.port)
        with witnessing(file, RowWitness) as witness:
            connection = Wire(server, registry, witness, findings)
            await connection.greet()
            witness.has_changed()
            yield connection
