"""Timing a real server process against a no-op one.

A section is a module of this package with a `main()`:

    def main() -> None:
        with scratch() as folder, serve(folder / "a.sqlite") as server, Stopwatch() as watch:
            for _ in range(rounds(200)):
                watch.time(server, "talk_to_npc", {"npc": "Pip"}, target=READ, player="ann")
            watch.report("Talking")

The client is bare JSON-RPC, so it adds almost nothing to either side. Each timed call is followed
by a no-op call, and a ratio is of the two medians, so a busy machine slows both sides alike.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, Self

Json = dict[str, Any]

ROOT = Path(__file__).parents[1]
READ, WRITE = 3.5, 5.0  # the most that a round trip may take, in no-op round trips
QUICK_VARIABLE = "NPC_TASKS_BENCHMARK_QUICK"

_HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


class BenchmarkError(Exception):
    """The server did not do what was to be measured, so there is no figure."""


def rounds(full: int, quick: int = 3) -> int:
    """How many of something: few under --quick, which only shows that everything runs."""
    return quick if os.environ.get(QUICK_VARIABLE) else full


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="npc-tasks-benchmark-") as folder:
        yield Path(folder)


@dataclass(frozen=True)
class Answer:
    reply: Json
    seconds: float
    size: int  # of the text that a model reads, in bytes


class Connection:
    """A server process, started and asked for its tools."""

    def __init__(self, *python_arguments: object) -> None:
        # The user's own settings must not change what is measured, or which files are written.
        env = {k: v for k, v in os.environ.items() if not k.startswith("NPC_TASKS_")}
        self._requests = 0
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        began = perf_counter()
        self._process = subprocess.Popen(
            [sys.executable, *map(str, python_arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            cwd=ROOT,
            env=env,
        )
        self.request("initialize", _HELLO)
        self._write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        self.tools: list[Json] = self.request("tools/list", {})[0]["tools"]
        self.start_seconds = perf_counter() - began

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._process.communicate()
        self._log.close()

    def call(self, tool: str, arguments: Json, status: str = "ok", **identity: str) -> Answer:
        """`identity` becomes `_meta`: player="ann", npc="Pip", role="host"."""
        params: Json = {"name": tool, "arguments": arguments}
        if identity:
            params["_meta"] = {f"npc-tasks/{key}": value for key, value in identity.items()}
        result, seconds = self.request("tools/call", params)
        reply = result["structuredContent"]
        if reply["status"] != status:
            raise BenchmarkError(f"{tool} {arguments} was to be {status}, but: {reply}")
        return Answer(reply, seconds, len(result["content"][0]["text"].encode()))

    def request(self, method: str, params: Json) -> tuple[Json, float]:
        """The result, and the time from sending the first byte to reading the last."""
        assert self._process.stdout
        self._requests += 1
        message = {"jsonrpc": "2.0", "id": self._requests, "method": method, "params": params}
        line = json.dumps(message, ensure_ascii=False).encode() + b"\n"
        began = perf_counter()
        self._write(line)
        while line := self._process.stdout.readline():
            seconds = perf_counter() - began
            response = json.loads(line)
            if "error" in response:
                raise BenchmarkError(f"{method} failed: {response['error']}")
            if "result" in response:
                return response["result"], seconds
        self._log.seek(0)
        raise BenchmarkError(f"The server stopped:\n{self._log.read().decode(errors='replace')}")

    def peak_megabytes(self) -> float | None:
        """The most memory that the process has held so far. Only Linux tells."""
        if sys.platform != "linux":
            return None
        status = Path(f"/proc/{self._process.pid}/status").read_text(encoding="utf-8")
        return int(re.findall(r"VmHWM:\s+(\d+) kB", status)[0]) * 1024 / 1e6

    def _write(self, line: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(line)
        self._process.stdin.flush()


def serve(db: Path | str, *flags: object) -> Connection:
    return Connection("-m", "mcp_npc_tasks", "serve", "--db", db, *flags)


def serve_noop() -> Connection:
    return Connection("-m", "benchmarks.noop")


@dataclass
class Series:
    """Times, each with the baseline's from the same moment. The first pair is the cold one."""

    target: float | None = None
    own: list[float] = field(default_factory=list)
    baseline: list[float] = field(default_factory=list)
    largest_reply: int = 0

    def add(self, own: float, baseline: float) -> None:
        self.own.append(own)
        self.baseline.append(baseline)

    @property
    def seconds(self) -> float:
        return median(self.own[1:] or self.own)

    @property
    def slow(self) -> float:
        """The 95th percentile, where a cache that is cold for some arguments shows."""
        warm = sorted(self.own[1:] or self.own)
        return warm[len(warm) * 95 // 100]

    @property
    def baseline_seconds(self) -> float:
        return median(self.baseline[1:] or self.baseline)

    @property
    def ratio(self) -> float:
        return self.seconds / self.baseline_seconds


class Stopwatch:
    """Times calls by label, against a no-op server of its own."""

    def __init__(self) -> None:
        self.series: dict[str, Series] = {}
        self._noop = serve_noop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._noop.__exit__()

    def time(
        self,
        server: Connection,
        tool: str,
        arguments: Json,
        status: str = "ok",
        *,
        target: float | None,
        label: str = "",
        **identity: str,
    ) -> Json:
        """The reply, which must have this status. The label defaults to the tool's name."""
        answer = server.call(tool, arguments, status, **identity)
        series = self.series.setdefault(label or tool, Series(target))
        series.add(answer.seconds, self._noop.call("noop", {}).seconds)
        series.largest_reply = max(series.largest_reply, answer.size)
        return answer.reply

    def report(self, title: str) -> None:
        print_series(title, self.series)


def verdict(figure: float, most: float | None, unit: str = "x") -> str:
    if most is None:
        return ""
    return f"at most {most:,g}{unit}: {'ok' if figure <= most else 'MISS'}"


def print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    """The first row is the header. The first and last columns are words, the rest figures."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{title}")
    for first, *figures, last in rows:
        middle = (cell.rjust(width) for cell, width in zip(figures, widths[1:], strict=False))
        print("  ".join(["", first.ljust(widths[0]), *middle, last]).rstrip(), flush=True)


def print_series(title: str, series: Mapping[str, Series]) -> None:
    rows = [
        [
            label,
            str(len(s.own)),
            *(f"{t * 1000:,.2f}" for t in (s.own[0], s.slow, s.seconds, s.baseline_seconds)),
            f"{s.ratio:.2f}x",
            verdict(s.ratio, s.target),
        ]
        for label, s in series.items()
    ]
    header = ["", "n", "first ms", "p95 ms", "median ms", "no-op ms", "ratio", "target"]
    print_table(title, [header, *rows])
