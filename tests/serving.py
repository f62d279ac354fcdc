"""A server over HTTP whose process and log a test can reach."""

import asyncio
import json
import re
import subprocess
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.store.connect import open_database
from tests.support import COMMAND, ROOT, builtin


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@dataclass
class Serving:
    process: subprocess.Popen
    log_file: Path
    url: str = ""

    def log(self):
        """The finished lines, each of which must be JSON."""
        *lines, _ = self.log_file.read_bytes().split(b"\n")
        assert all(line.startswith(b"{") for line in lines), b"\n".join(lines).decode()
        return [json.loads(line) for line in lines]

    def pids_that_said(self, message):
        return [line["pid"] for line in self.log() if message in line["message"]]

    def workers(self):
        """Every one that has started, the dead among them."""
        return self.pids_that_said("Worker ready")


@contextmanager
def serving(db, *flags, **options):
    command = [*COMMAND, "serve", "--transport", "http", "--port", "0", "--db", db]
    # On Windows a server that was just ended may hold its files a moment longer.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        with log.open("ab") as stderr:
            process = subprocess.Popen(
                [*command, *map(str, flags)], stderr=stderr, cwd=ROOT, **options
            )
        server = Serving(process, log)
        try:
            wait_until(lambda: server.pids_that_said("Serving") or process.poll() is not None)
            assert process.poll() is None, server.log()
            server.url = re.search(r"(http://\S+)/mcp", str(server.log()))[1]
            yield server
        finally:
            process.terminate()
            process.wait()


async def new_token(db, player, *roles):
    async with open_database(db, builtin().id) as database:
        _, secret = await database.write(lambda tx: tokens.create(tx, player, roles, 0))
    return secret


@asynccontextmanager
async def holding(db, name):
    """Whoever wants this lock waits until the block ends."""
    held, release = asyncio.Event(), asyncio.Event()

    async def hold(tx):
        await tx.lock(name)
        held.set()
        await release.wait()

    async with open_database(db, None) as database, asyncio.TaskGroup() as tasks:
        tasks.create_task(database.write(hold))
        await held.wait()
        try:
            yield
        finally:
            release.set()
