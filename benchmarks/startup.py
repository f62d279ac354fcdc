"""From starting the process to the answer to tools/list."""

from collections import defaultdict

from benchmarks import worlds
from benchmarks.harness import (
    Series,
    print_series,
    rounds,
    scratch,
    serve,
    serve_noop,
)

_START = 2.0  # times the no-op server's


def main() -> None:
    with scratch() as folder:
        large = ["--world", worlds.large(folder / "large")]
        starts: dict[str, Series] = defaultdict(Series)
        for attempt in range(rounds(8, quick=1)):
            db = folder / f"{attempt}.sqlite"
            for label, target, arguments in (
                ("new database", _START, [db]),
                ("existing database", _START, [db]),
                ("large world, new database", None, [folder / f"large-{attempt}.sqlite", *large]),
            ):
                with serve(*arguments) as server, serve_noop() as noop:
                    starts[label].target = target
                    starts[label].add(server.start_seconds, noop.start_seconds)
        print_series("Start to tools/list", starts)
