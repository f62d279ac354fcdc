"""One run: start a server, play, inflict the faults, stop, and check."""

import asyncio
import tempfile
from bisect import bisect
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from random import Random

from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.store.connect import open_database
from stress.faults.caller import Caller, RoundError
from stress.faults.checks import compare
from stress.faults.injecting import WORKERS, FaultInjector
from stress.faults.rounds import Round
from stress.findings import Findings
from stress.server import started
from tests.postgres import Cluster, temporary_cluster
from tests.support import builtin, run_cli

_CLIENTS = 8
_FEWEST_ROUNDS = 4  # for each client: one of each kind


def run(db: str, kills: int, seed: int, sabotage: bool = False) -> Findings:
    findings = Findings()
    with ExitStack() as stack:
        storage: Path | Cluster
        if db == "postgres":
            storage = stack.enter_context(temporary_cluster(durable=True))
            location = storage.new_database()
        else:
            storage = Path(stack.enter_context(tempfile.TemporaryDirectory()), "game.sqlite")
            location = str(storage)
        asyncio.run(_run(location, storage, kills, seed, sabotage, findings))
        if (verdict := run_cli("verify", "--db", location)).returncode:
            findings.fail("verify fails", verdict.stdout + verdict.stderr)
    return findings


async def _run(
    db: str, storage: Path | Cluster, kills: int, seed: int, sabotage: bool, found: Findings
) -> None:
    async with open_database(db, builtin().id) as database:
        _, token = await database.write(lambda tx: tokens.create(tx, "game", ["host"], 0))
    serve = ["serve", "--transport", "http", "--port", 0, "--workers", WORKERS, "--db", db]
    commits = "sabotaged" if sabotage else "sound"
    async with started(found, "stress.faults.forking", commits, *serve) as server:
        await server.until(lambda: server.port)
        caller, over = Caller(server.port, token, found), asyncio.Event()
        injector = FaultInjector(server, storage, Random(seed), found.figures)
        async with asyncio.TaskGroup() as tasks:
            for client in range(_CLIENTS):
                tasks.create_task(_play(caller, seed, client, over))
            tasks.create_task(_follow_feed(caller, over))
            await injector.inject(kills)
            over.set()
        await _read_feed(caller)
    # Only a kill drops a connection, so each drop belongs to the kill before it.
    culprits = {bisect(injector.kills, at) for at in caller.record.drops}
    if 0 in culprits:
        found.fail("a connection dropped before any kill", caller.record.drops[0])
    found.figures["faults: kills"] = len(injector.kills)
    found.figures["faults: kills that cut a call in flight"] = len(culprits - {0})
    await compare(db, caller.record, found)


async def _play(caller: Caller, seed: int, client: int, over: asyncio.Event) -> None:
    random = Random(f"{seed} {client}")
    kinds = (Round.quest, Round.board, Round.purchase, Round.reload)
    for number in count():
        if over.is_set() and number >= _FEWEST_ROUNDS:
            return
        kind = kinds[(client + number) % len(kinds)]
        try:
            await kind(Round(caller, random, f"p{client}-{number}"))
            caller.findings.figures[f"rounds: {kind.__name__}"] += 1
        except RoundError as error:
            caller.findings.fail("an answer contradicts an earlier one, or never came", error)


async def _follow_feed(caller: Caller, over: asyncio.Event) -> None:
    while not over.is_set():
        await _read_feed(caller)
        await asyncio.sleep(0.1)


async def _read_feed(caller: Caller) -> None:
    feed, more = caller.record.feed, True
    while more:
        after = feed[-1]["id"] if feed else 0
        page = await caller.ok("list_events", {"after": after}, keyed=False, player="game")
        feed += page["events"]
        more = page["has_more"]
