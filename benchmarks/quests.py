"""Every quest and host tool: in the built-in world, in a large one, and with a long past.

The three servers take turns, round by round, so that they are compared under the same load.
"""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks import history, worlds
from benchmarks.harness import (
    READ,
    Connection,
    Stopwatch,
    print_table,
    rounds,
    scratch,
    serve,
    verdict,
)
from benchmarks.questing import Quester
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World

_LARGE_WORLD_READS, _LONG_PAST = 2.0, 1.5  # times the built-in world's ratio, on a new database
_MEGABYTES, _REPLY_BYTES = 150, 4096


@dataclass(frozen=True)
class Trial:
    title: str
    world: World
    server: Connection
    watch: Stopwatch
    quester: Quester


def main() -> None:
    with scratch() as folder, ExitStack() as stack:

        def trial(title: str, world: World, db: Path, last_event: int = 0) -> Trial:
            server = stack.enter_context(serve(db, "--world", world.folder))
            watch = stack.enter_context(Stopwatch())
            return Trial(title, world, server, watch, Quester(server, watch, world, last_event))

        small = load_world(worlds.builtin(folder / "builtin"))
        big = load_world(worlds.large(folder / "large"))
        stored, last_event = history.fill(folder / "past.sqlite", small, rounds(100_000, quick=60))
        goods = len(big.items) - len(big.currencies)
        plain = trial("Built-in world", small, folder / "new.sqlite")
        large = trial(f"{goods:,} items, {len(big.stages):,} stages", big, folder / "large.sqlite")
        past = trial(f"{stored:,} finished quests", small, folder / "past.sqlite", last_event)
        trials, count = (plain, large, past), rounds(150, quick=5)
        for done in range(count):
            for each in trials:
                each.quester.play_round(chapter=1 + done * len(each.world.chapters) // count)
        _compare(large, plain, _LARGE_WORLD_READS, None)
        _compare(past, plain, _LONG_PAST, _LONG_PAST)
        _sizes(trials)
        for _ in range(rounds(10, quick=1)):
            plain.quester.save_and_load()
        for each in trials:
            each.watch.report(each.title)


def _compare(trial: Trial, plain: Trial, reads: float, writes: float | None) -> None:
    rows = [["", "slower by", "target"]]
    for label, series in trial.watch.series.items():
        growth = series.ratio / plain.watch.series[label].ratio
        most = reads if series.target == READ else writes
        rows.append([label, f"{growth:.2f}x", verdict(growth, most)])
    print_table(f"{trial.title}, against the built-in world on a new database", rows)


def _sizes(trials: tuple[Trial, ...]) -> None:
    memory, replies = [["", "MB", "target"]], [["", "bytes", "target"]]
    for trial in trials:
        peak = trial.server.peak_megabytes()
        figures = (f"{peak:.0f}", verdict(peak, _MEGABYTES, " MB")) if peak else ("", "Linux only")
        memory.append([trial.title, *figures])
        size = trial.watch.series["prepare_task_context"].largest_reply
        replies.append([trial.title, f"{size:,}", verdict(size, _REPLY_BYTES, " bytes")])
    print_table("Peak memory of the server", memory)
    print_table("Largest prepare_task_context reply", replies)
