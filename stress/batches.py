"""Spreading a run over processes. A batch depends only on the seed and its own number."""

import logging
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

from stress.findings import Findings


def run_batches(batches: Sequence[Callable[[], Findings]], jobs: int) -> Findings:
    total = Findings()
    if jobs == 1:
        for batch in batches:
            total.add(batch())
        return total
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for future in [pool.submit(batch) for batch in batches]:
            total.add(future.result())
    return total


def shares(count: int, largest: int) -> list[int]:
    return [min(largest, count - done) for done in range(0, count, largest)]


def origin(error: BaseException) -> str:
    """Names an exception by the last line of ours that it passed, so that repeats count as one."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([f for f in frames if "mcp_npc_tasks" in f.filename] or frames)[-1]
    place = frame.filename.rpartition("mcp_npc_tasks")[2]
    return f"{type(error).__name__} at {place}:{frame.lineno}"


@contextmanager
def logged_errors() -> Iterator[list[BaseException]]:
    """The dispatcher answers `unavailable` to an exception, which only the log then shows."""
    errors: list[BaseException] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.exc_info and record.exc_info[1]:
                errors.append(record.exc_info[1])

    logging.getLogger().addHandler(collector := Collector())
    try:
        yield errors
    finally:
        logging.getLogger().removeHandler(collector)
