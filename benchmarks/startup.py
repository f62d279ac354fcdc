"""From starting the process to the answer to tools/list, and how much of it a model must read."""

import json
from collections import defaultdict

from benchmarks import worlds
from benchmarks.harness import (
    Series,
    print_series,
    print_table,
    rounds,
    scratch,
    serve,
    serve_noop,
    verdict,
)

_START = 2.0  # times the no-op server's
_SCHEMAS = {"quests": (["--toolsets", "quests"], 8 * 1024), "default toolsets": ([], 20 * 1024)}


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

        rows = [["", "tools", "bytes", "target"]]
        for label, (flags, most) in _SCHEMAS.items():
            with serve(db, *flags) as server:
                size = sum(_size(tool["description"], tool["inputSchema"]) for tool in server.tools)
            rows.append([label, str(len(server.tools)), f"{size:,}", verdict(size, most, " bytes")])
        print_table("Descriptions and input schemas, as compact JSON", rows)


def _size(description: str, schema: object) -> int:
    compact = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return len((description + compact).encode())
