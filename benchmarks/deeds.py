"""Reporting one deed in a world of many targets, with none stored before it and with very many."""

import time
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median

import anyio

from benchmarks.harness import print_table, rounds, scratch, verdict
from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.scripting import handshake

_A_REPORT, _MOST_SLOWER = 200, 1.5


def main() -> None:
    with scratch() as folder:
        anyio.run(_measure, folder)


async def _measure(folder: Path) -> None:
    names = [f"Foe {number}" for number in range(rounds(5000, quick=50))]
    (folder / "items.csv").write_text("name,price\nRope,10\n", encoding="utf-8")
    (folder / "targets.csv").write_text(
        "name,action\n" + "".join(f"{n},defeat\n" for n in names), encoding="utf-8"
    )
    deeds, ids = cycle({"action": "defeat", "target": name} for name in names), count()
    stored = rounds(100_000, quick=_A_REPORT)
    async with (
        open_engine(folder, folder / "new.sqlite") as new,
        open_engine(folder, folder / "old.sqlite") as old,
    ):
        games = [engine.session(npc="Quartermaster", role="host") for engine in (new, old)]
        for _ in range(stored // _A_REPORT):
            await games[1].call(
                "report_progress", event_id=next(ids), did=list(islice(deeds, _A_REPORT))
            )
        for game in games:
            context = await game.call("prepare_task_context", task_type="hunt")
            draft = await game.call("draft_agent_task", **context["suggested_draft"])
            quest = await game.call("confirm_agent_task", **handshake(draft))
        deed, times = quest["steps"][0] | {"count": 1}, ([], [])
        for _ in range(rounds(300, quick=3)):
            for game, own in zip(games, times, strict=True):
                start = time.perf_counter()
                reply = await game.call("report_progress", event_id=next(ids), did=[deed])
                own.append(time.perf_counter() - start)
                assert reply["status"] == "ok", reply
    none, many = map(median, times)
    rows = [
        ["earlier deeds", "median ms", "slower by", "target"],
        ["0", f"{none * 1000:.2f}", "", ""],
        [
            f"{stored:,}",
            f"{many * 1000:.2f}",
            f"{many / none:.2f}x",
            verdict(many / none, _MOST_SLOWER),
        ],
    ]
    print_table(f"report_progress with one deed, among {len(names):,} targets, in process", rows)
