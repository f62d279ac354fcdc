"""A server process on a free loopback port, and what its log says."""

import asyncio
import json
import os
import re
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from stress.findings import Findings
from stress.wire import Json

_LONGEST_LINE = 2**24


@dataclass
class Server:
    process: asyncio.subprocess.Process
    port: int = 0
    workers: set[int] = field(default_factory=set)  # the process ids of those that are serving

    async def until(self, condition: Callable[[], object], seconds: float = 90) -> None:
        async with asyncio.timeout(seconds):
            while not condition():
                if self.process.returncode is not None:
                    raise RuntimeError(f"The server ended with code {self.process.returncode}.")
                await asyncio.sleep(0.01)

    async def follow_log(self, findings: Findings) -> None:
        assert self.process.stderr
        async for raw in self.process.stderr:
            line: Json = json.loads(raw) if raw[:1] == b"{" else {"traceback": raw.decode()}
            message = line.get("message", "")
            if trace := line.get("traceback"):
                findings.fail("a traceback in the log", f"{message}: {trace[-1200:]}")
            elif message == "Worker ready":
                self.workers.add(line["pid"])
            elif ended := re.match(r"Worker (\d+) ended", message):
                self.workers.discard(int(ended[1]))
            elif address := re.search(r"^Serving .*:(\d+)/mcp", message):
                self.port = int(address[1])


@asynccontextmanager
async def started(findings: Findings, module: str, *arguments: object) -> AsyncIterator[Server]:
    """The log is a pipe, which a limit on the size of files does not reach."""
    process = await asyncio.create_subprocess_exec(
        *[sys.executable, "-m", module, *map(str, arguments), "--log-format", "json"],
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        cwd=Path(__file__).parents[1],
        # The user's own settings must not choose another world or database.
        env={key: value for key, value in os.environ.items() if not key.startswith("NPC_TASKS_")},
        limit=_LONGEST_LINE,
    )
    server = Server(process)
    log = asyncio.create_task(server.follow_log(findings))
    try:
        yield server
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
        await log
