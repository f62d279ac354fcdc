"""Keeping a number of worker processes alive. Uvicorn's own would outlive a killed supervisor.

Each has a pipe to this process and stops when that closes. So a stop needs no signal, which
Windows lacks, and no worker outlives a supervisor that was killed.
"""

import io
import logging
import multiprocessing
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server.http import GRACE_SECONDS, stop_signal

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.05
# Before replacing a worker that could not start, as while the database is down.
_RETRY_SECONDS = 2.0


@dataclass(frozen=True)
class Link:
    """Between whatever serves and whoever started it."""

    report_ready: Callable[[], None]
    should_stop: Callable[[], bool]


class _Worker:
    def __init__(self, work: Callable[[Link], None]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_run, args=(work, far_end))
        self.process.start()
        far_end.close()
        self.started_at = time.monotonic()
        self._ready = False

    def has_been_ready(self) -> bool:
        with suppress(EOFError, OSError):
            self._ready = self._ready or (self.pipe.poll() and self.pipe.recv())
        return self._ready

    def is_due_for_replacement(self) -> bool:
        waited = time.monotonic() - self.started_at > _RETRY_SECONDS
        return not self.process.is_alive() and (self.has_been_ready() or waited)


def supervise(
    work: Callable[[Link], None], count: int, link: Link, on_stop: Callable[[], None]
) -> None:
    """Reports ready once all workers are, and returns once they have all stopped."""
    workers: list[_Worker] = []
    try:
        workers.extend(_Worker(work) for _ in range(count))
        while not link.should_stop() and not all(w.has_been_ready() for w in workers):
            if not all(worker.process.is_alive() for worker in workers):
                raise UserError("A worker could not start. The log above has the cause.")
            time.sleep(_POLL_SECONDS)
        if not link.should_stop():
            link.report_ready()
        while not link.should_stop():
            _replace_the_dead(workers, work)
            time.sleep(_POLL_SECONDS)
    finally:
        on_stop()
        _stop(workers)


def _replace_the_dead(workers: list[_Worker], work: Callable[[Link], None]) -> None:
    for index, worker in enumerate(workers):
        if worker.is_due_for_replacement():
            pid, code = worker.process.pid, worker.process.exitcode
            logger.warning("Worker %s ended with code %s; starting another", pid, code)
            worker.pipe.close()
            workers[index] = _Worker(work)


def _stop(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.pipe.close()
    deadline = time.monotonic() + 2 * GRACE_SECONDS
    for worker in workers:
        worker.process.join(max(0, deadline - time.monotonic()))
        if worker.process.is_alive():
            logger.error("Worker %s does not stop; killing it", worker.process.pid)
            worker.process.kill()
            worker.process.join()


def _run(work: Callable[[Link], None], pipe: Connection) -> None:
    """Runs `work` in a worker, until a signal comes or the pipe closes."""
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    signalled = stop_signal()

    def report_ready() -> None:
        logger.info("Worker ready")
        with suppress(OSError):
            pipe.send(True)

    def should_stop() -> bool:
        try:
            return signalled() or pipe.poll()
        except OSError:  # how Windows reports a closed pipe
            return True

    try:
        work(Link(report_ready, should_stop))
    except UserError as error:
        logger.error("%s", error)
        sys.exit(1)
    except Exception:
        logger.exception("The worker failed")
        sys.exit(1)
