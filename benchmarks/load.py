"""Whole negotiations a second over HTTP, on each database, beside a no-op tool.

A negotiation is five calls: talk, prepare, draft, update and confirm. Every player waits for one
answer before the next call. The clients, the one server process and PostgreSQL share the machine.
"""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from benchmarks import worlds
from benchmarks.harness import BenchmarkError, print_table, rounds, scratch, verdict
from benchmarks.over_http import HttpClient, HttpServer
from mcp_npc_tasks.engine.scripting import handshake, new_rewards
from tests import postgres

CALLS = 5
_SHARE_OF_NOOP, _FULL_LEDGER = 1 / 3, 1.5
_NPC = "Captain Marrow"
_player_numbers = count()

Turn = Callable[[HttpClient], Awaitable[object]]


@dataclass
class Run:
    seconds: list[float] = field(default_factory=list)  # of each turn that went through
    errors: int = 0
    elapsed: float = 0

    @property
    def rate(self) -> float:
        return len(self.seconds) / self.elapsed

    def milliseconds(self, percentile: int) -> str:
        return (
            f"{quantiles(self.seconds * 2, n=100, method='inclusive')[percentile - 1] * 1000:,.0f}"
        )


async def idle(client: HttpClient) -> None:
    await client.call("noop", {})


async def negotiate(client: HttpClient) -> str:
    await client.call("talk_to_npc", {"npc": _NPC})
    wish = {"task_type": "clear_stage", "reward_types": {"regular": ["gold", "xp"]}}
    terms = (await client.call("prepare_task_context", wish))["suggested_draft"]
    draft = await client.call("draft_agent_task", terms, "draft_created")
    terms["rewards"][0]["count"] += 1_000
    await client.call("update_task_draft", new_rewards(draft, terms["rewards"]), "draft_updated")
    return (await client.call("confirm_agent_task", handshake(draft), "confirmed"))["task_id"]


async def negotiate_and_collect(client: HttpClient) -> None:
    """A negotiation alone never touches the ledger."""
    task_id = await negotiate(client)
    quest = (await client.call("get_journal", {}))["active_quests"][0]
    cleared = [
        {"stage_name": o["name"], "difficulty": o["difficulty"]} for o in quest["objectives"]
    ]
    await client.call("report_progress", {"event_id": task_id, "cleared": cleared})
    await client.call("turn_in_task", {"task_id": task_id}, "completed")


def drive(server: HttpServer, players: int, turns: int, turn: Turn, run: Run | None = None) -> Run:
    """`turns` in all, shared out among the players. Adds to `run`."""
    total, left = run or Run(), iter(range(turns))

    async def player() -> None:
        async with server.client(f"player-{next(_player_numbers)}") as client:
            for _ in left:
                began = perf_counter()
                try:
                    await turn(client)
                    total.seconds.append(perf_counter() - began)
                except BenchmarkError as error:
                    total.errors += 1
                    if total.errors == 1:
                        print(error)

    async def everyone() -> None:
        await asyncio.gather(*(player() for _ in range(players)))

    began = perf_counter()
    asyncio.run(everyone())
    total.elapsed += perf_counter() - began
    return total


def databases(folder: Path, stack: ExitStack) -> Iterator[tuple[str, Callable[[], str], Callable]]:
    """Each kind's name, a maker of empty databases, and a way to run SQL in one."""

    def in_sqlite(db: str, sql: str) -> None:
        with closing(sqlite3.connect(db)) as connection:
            connection.executescript(sql)

    numbers = count()
    yield "SQLite", lambda: str(folder / f"{next(numbers)}.sqlite"), in_sqlite
    if reason := postgres.why_unavailable():
        print(f"\nNo figures for PostgreSQL: {reason}")
        return
    cluster = stack.enter_context(postgres.temporary_cluster(durable=True))
    yield "PostgreSQL", cluster.new_database, lambda db, sql: cluster.sql(sql, url=db)


def _throughput(name: str, server: HttpServer, noop: HttpServer) -> None:
    rows = [
        [
            "players",
            "negotiations/s",
            "p50 ms",
            "p99 ms",
            "errors",
            "calls/s",
            "no-op/s",
            "share",
            "target",
        ]
    ]
    for players in (1, 32, rounds(256, quick=2)):
        own, baseline = Run(), Run()
        turns = rounds(max(100, 2 * players), quick=2)
        for _ in range(rounds(2, quick=1)):  # in turn, so that a slow moment hits both
            drive(server, players, turns, negotiate, own)
            drive(noop, players, turns * CALLS, idle, baseline)
        share = own.rate * CALLS / baseline.rate
        met = share >= _SHARE_OF_NOOP and not own.errors
        figures = [f"{own.rate:.1f}", own.milliseconds(50), own.milliseconds(99), str(own.errors)]
        rates = [f"{own.rate * CALLS:.0f}", f"{baseline.rate:.0f}", f"{share:.2f}"]
        rows.append(
            [str(players), *figures, *rates, f"a third, no errors: {'ok' if met else 'MISS'}"]
        )
    print_table(f"{name}: latency is of a whole negotiation", rows)


def _ledger(name: str, empty: HttpServer, full: HttpServer, run_sql: Callable) -> None:
    size = rounds(1_000_000, quick=100)
    run_sql(
        full.db,
        f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {size}) "
        "INSERT INTO ledger (source, target, asset, amount, reason, at) "
        "SELECT 'world', 'player:old-' || (i % 10000), 'gold', 100, 'past', 0 FROM n; "
        "INSERT INTO balances SELECT target, asset, sum(amount) FROM ledger "
        "WHERE reason = 'past' GROUP BY target, asset; ANALYZE",
    )
    runs = Run(), Run()
    for _ in range(rounds(10, quick=1)):
        for server, run in zip((empty, full), runs, strict=True):
            drive(server, 1, rounds(10, quick=1), negotiate_and_collect, run)
    before, after = (median(run.seconds) for run in runs)
    figures = [f"{before * 1000:.1f}", f"{after * 1000:.1f}", f"{after / before:.2f}x"]
    print_table(
        f"{name}: a negotiation, its clear and its payout",
        [
            ["", "empty ledger ms", f"{size:,} rows ms", "ratio", "target"],
            ["median", *figures, verdict(after / before, _FULL_LEDGER)],
        ],
    )


def main() -> None:
    with scratch() as folder, ExitStack() as stack:
        world = worlds.builtin(folder / "world", active_quests=False)
        noop = stack.enter_context(HttpServer.noop())
        drive(noop, 1, rounds(100), idle)
        for name, new_db, run_sql in databases(folder, stack):
            with (
                HttpServer.ours(new_db(), world) as server,
                HttpServer.ours(new_db(), world) as full,
            ):
                for each in (server, full):
                    drive(each, 1, rounds(20, quick=1), negotiate)
                _ledger(name, server, full, run_sql)
                _throughput(name, server, noop)
