"""The server's memory over 100,000 calls by 32 players at a time, on each database."""

from contextlib import ExitStack

from benchmarks import worlds
from benchmarks.harness import print_table, rounds, scratch
from benchmarks.load import CALLS, databases, drive, negotiate
from benchmarks.over_http import HttpServer

_STEPS = 5


def main() -> None:
    turns = rounds(100_000 // _STEPS // CALLS, quick=1)
    with scratch() as folder, ExitStack() as stack:
        world = worlds.builtin(folder / "world", active_quests=False)
        for name, new_db, _ in databases(folder, stack):
            with HttpServer.ours(new_db(), world) as server:
                rows = [["calls", "resident MB", "errors"], ["0", server.megabytes(), ""]]
                for step in range(1, _STEPS + 1):
                    errors = drive(server, 32, turns, negotiate).errors
                    rows.append([f"{step * turns * CALLS:,}", server.megabytes(), str(errors)])
            print_table(name, rows)
