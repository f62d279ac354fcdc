"""The board with 100 tasks stored against the same with 100,000, and the size of its tools."""

import json
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import anyio
import sqlalchemy as sa

from benchmarks.harness import Json, Series, print_table, rounds, scratch, serve, verdict
from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.task import ESCROW, Taker, Task
from mcp_npc_tasks.board.service.records import audiences, columns
from mcp_npc_tasks.players.ledger import balances
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.world.guild import DAY, Job
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World

FEW, MOST_GROWTH, MOST_BYTES = 100, 1.5, 4096
TOOLS = ("list_board", "get_board_task", "post_board_task", "act_on_board_task")
# Each gives as many tasks from the small board as from the large: a full page, or none.
LISTS: dict[str, Json] = {
    "no filter": {},
    "mine": {"mine": True},
    "settled": {"state": "settled"},
    "an old page": {"cursor": f"board-{FEW}"},
    "guild and rarity": {"guild": "Salvagers", "rarity": "common", "template": "piecework"},
    "a rarity that none has": {"state": "settled", "rarity": "legendary"},
    "mine, in a state that none has": {"mine": True, "state": "disputed"},
}


def main() -> None:
    many, world = rounds(100_000, quick=200), load_world()
    series: dict[str, Series] = {}
    with scratch() as folder:
        for count in FEW, many:
            _fill(folder / f"{count}.sqlite", world, count)
        with serve(folder / f"{FEW}.sqlite") as small, serve(folder / f"{many}.sqlite") as large:

            def compare(label: str, tool: str, arguments: Json, player: str) -> None:
                pair = (s.call(tool, arguments, player=player).seconds for s in (large, small))
                series.setdefault(label, Series()).add(*pair)

            for turn in range(rounds(200)):
                for label, filters in LISTS.items():
                    compare(f"list_board: {label}", "list_board", filters, "ann")
                for action in "claim", "release":
                    arguments = {"task_id": f"board-{2 * (turn % 50) + 1}", "action": action}
                    compare(f"act_on_board_task: {action}", "act_on_board_task", arguments, "bo")
            size = _size([tool for tool in small.tools if tool["name"] in TOOLS])
    rows = [
        [
            label,
            f"{s.baseline_seconds * 1000:.2f}",
            f"{s.seconds * 1000:.2f}",
            f"{s.ratio:.2f}x",
            verdict(s.ratio, MOST_GROWTH),
        ]
        for label, s in series.items()
    ]
    header = ["", f"{FEW} tasks, ms", f"{many:,} tasks, ms", "ratio", "target"]
    print_table("The board (medians)", [header, *rows])
    sizes = ["names, descriptions, input schemas", f"{size:,}", verdict(size, MOST_BYTES, "")]
    print_table("The board's four tools", [["", "bytes", "target"], sizes])


def _size(tools: list[Json]) -> int:
    shown = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in tools]
    return len(json.dumps(shown, ensure_ascii=False, separators=(",", ":")).encode())


def _tasks(world: World, count: int) -> Iterator[Task]:
    """All are Ann's. Odd numbers are open, and even ones settled."""
    assert world.guilds
    now, checklist = int(time.time()), ("It rhymes", "It is short")
    terms = Job(world.guilds.first.name, "piecework", "A song", "La " * 60, checklist, 1000)
    fresh = Task(terms, "player:ann", world.gold.name, 0, "open", now, now + 30 * DAY, now)
    entry = Taker("player:bo", now, (True, True))
    paid = replace(fresh, state="settled", entries=(entry,), winner=entry.member)
    return ((paid, fresh)[number % 2] for number in range(1, count + 1))


def _fill(path: Path, world: World, count: int) -> None:
    """In bulk, because posting this many one by one would take minutes."""

    async def create() -> None:
        async with open_database(str(path), world.id):
            pass

    anyio.run(create)
    tasks, listings, escrows = [], [], []
    for number, task in enumerate(_tasks(world, count), 1):
        values = columns(task) | {"id": number, "task_id": number}
        tasks.append(values)
        listings += [values | {"audience": audience} for audience in audiences(task)]
        amount = task.terms.reward if task.state == "open" else 0
        escrows.append({"account": f"{ESCROW}{number}", "asset": task.asset, "amount": amount})
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), poolclass=sa.NullPool)
    with engine.begin() as connection:
        for table, rows in (tables.tasks, tasks), (tables.listings, listings), (balances, escrows):
            connection.execute(sa.insert(table), rows)
