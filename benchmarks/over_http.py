"""A server process over HTTP, and a bare keep-alive client that costs little beside it."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from benchmarks.harness import ROOT, BenchmarkError, Json

_HEAD = (
    "POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nContent-Type: application/json\r\n"
    "Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2025-11-25\r\n"
    "Content-Length: {}\r\n\r\n"
)


@dataclass
class HttpClient:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    port: int
    player: str

    async def call(self, tool: str, arguments: Json, status: str = "ok") -> Json:
        meta = {"npc-tasks/player": self.player, "npc-tasks/role": "host"}
        params = {"name": tool, "arguments": arguments, "_meta": meta}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        self.writer.write((_HEAD.format(self.port, len(body)) + body).encode())
        head = await self.reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(head.decode())
        if length := re.findall(rb"content-length: (\d+)", head):
            answer = await self.reader.readexactly(int(length[0]))
        else:
            answer = await self.reader.readuntil(b"\r\n0\r\n\r\n")
        result = json.loads(re.findall(rb"data: (\{.*)", answer)[-1])["result"]
        if (reply := result["structuredContent"])["status"] != status:
            raise BenchmarkError(f"{tool} was to be {status}, but: {reply}")
        return reply


class HttpServer:
    def __init__(self, arguments: list[object], db: str = "") -> None:
        self.db = db
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        env = {k: v for k, v in os.environ.items() if not k.startswith("NPC_TASKS_")}
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        command = [sys.executable, "-m", *map(str, arguments), "--port", str(self.port)]
        self._process = subprocess.Popen(command, stderr=self._log, cwd=ROOT, env=env)
        while self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        self._log.seek(0)
        raise BenchmarkError(f"The server stopped:\n{self._log.read().decode(errors='replace')}")

    @classmethod
    def ours(cls, db: str, world: Path) -> Self:
        return cls(["mcp_npc_tasks", "serve", "--transport=http", "--db", db, "--world", world], db)

    @classmethod
    def noop(cls) -> Self:
        return cls(["benchmarks.noop"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._process.terminate()
        self._process.wait()
        self._log.close()

    @asynccontextmanager
    async def client(self, player: str) -> AsyncIterator[HttpClient]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            yield HttpClient(reader, writer, self.port, player)
        finally:
            writer.close()

    def megabytes(self) -> str:
        if sys.platform != "linux":
            return "Linux only"
        status = Path(f"/proc/{self._process.pid}/status").read_text(encoding="utf-8")
        return f"{int(re.findall(r'VmRSS:[^0-9]+([0-9]+)', status)[0]) * 1024 / 1e6:.0f}"
