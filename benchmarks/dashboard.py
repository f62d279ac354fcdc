"""Each page of the dashboard with 100,000 quests against 100, by CPU time."""

import sqlite3
from contextlib import AsyncExitStack, closing
from pathlib import Path
from statistics import median
from time import process_time

import anyio
import httpx2

from benchmarks import history, worlds
from benchmarks.harness import BenchmarkError, print_table, rounds, scratch, verdict
from mcp_npc_tasks.apps.dashboard.app import Dashboard
from mcp_npc_tasks.engine.call_log import MOST_ROWS, call_log
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World

_TARGET = 2.0
_PAGES = (
    "/",
    "/quests",
    "/quests?state=completed&upto=40",
    "/quests?state=expired",
    "/quests/1",
    "/search?q=report",
    "/search?q=repo",
    "/search?q=unheard",
    "/players",
    "/player?player=player",
    "/negotiations",
    "/refusals",
)


def main() -> None:
    with scratch() as folder:
        world = load_world(worlds.builtin(folder / "builtin"))
        small, large = folder / "small.sqlite", folder / "large.sqlite"
        few, _ = history.fill(small, world, 100)
        many, _ = history.fill(large, world, rounds(100_000, 200))
        _repeat_calls(small, 2)  # as its quests were repeated
        _repeat_calls(large, MOST_ROWS)
        anyio.run(_compare, world, {few: small, many: large})


def _repeat_calls(db: Path, times: int) -> None:
    """Makes the log this many times as long, up to what it keeps."""
    columns = [name for name in call_log.c.keys() if name != "id"]  # noqa: SIM118
    steps = {"at_ms": 3_600_000, "draft_id": history.SPAN}  # each copy has its own drafts
    values = ", ".join(f"{c} + :copy * {steps[c]}" if c in steps else c for c in columns)
    with closing(sqlite3.connect(db)) as sql, sql:
        [[played]] = sql.execute("SELECT count(*) FROM call_log")
        sql.executemany(
            f"INSERT INTO call_log ({', '.join(columns)}) "
            f"SELECT {values} FROM call_log WHERE id <= {played}",
            ({"copy": copy} for copy in range(1, min(times, -(-MOST_ROWS // played)))),
        )


async def _compare(world: World, games: dict[int, Path]) -> None:
    async with AsyncExitStack() as stack:
        clients = []
        for quests, db in games.items():
            dashboard = stack.enter_context(closing(Dashboard(world, str(db))))
            began = process_time()
            await dashboard.prepare_search()
            print(f"Indexing {quests:,} quests for search, once: {process_time() - began:.2f} s")
            transport = httpx2.ASGITransport(dashboard.app)
            client = httpx2.AsyncClient(transport=transport, base_url="http://localhost")
            clients.append(await stack.enter_async_context(client))
        rows = []
        for page in _PAGES:
            pairs = [[await _cost(http, page) for http in clients] for _ in range(rounds(11))]
            few, many = map(median, zip(*pairs, strict=True))
            figures = f"{few * 1000:.1f}", f"{many * 1000:.1f}", f"{many / few:.2f}x"
            rows.append([page, *figures, verdict(many / few, _TARGET)])
    header = ["", *(f"{quests:,} quests, ms" for quests in games), "ratio", "target"]
    print_table("A page of the dashboard", [header, *rows])


async def _cost(http: httpx2.AsyncClient, page: str) -> float:
    began = process_time()
    response = await http.get(page)
    if response.status_code != httpx2.codes.OK:
        raise BenchmarkError(f"{page} answered {response.status_code}")
    return process_time() - began
