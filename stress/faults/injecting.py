"""The faults themselves. Each reaches only the run's own workers, file or PostgreSQL."""

import asyncio
import os
import resource
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from random import Random

from mcp_npc_tasks.store.database import LOCK_WAIT_SECONDS
from stress.server import Server
from tests.postgres import Cluster

WORKERS = 2
_VERSION = "PRAGMA data_version"
_KILLS_BETWEEN_STORAGE_FAULTS = 5
_CALLS_BETWEEN_KILLS = (20, 100)
_KILLS_BETWEEN_LONG_LOCKS = 100


@dataclass
class FaultInjector:
    server: Server
    storage: Path | Cluster
    random: Random
    figures: Counter[str]
    kills: list[float] = field(default_factory=list)

    async def inject(self, kills: int) -> None:
        """Kills go on while storage fails, so that a worker also has to start in a fault."""
        on_sqlite = [self._stop_growth, self._lock_briefly]
        on_postgres = [self._crash_postgres, self._restart_postgres]
        faults = cycle(on_sqlite if isinstance(self.storage, Path) else on_postgres)
        for done in range(0, kills, _KILLS_BETWEEN_STORAGE_FAULTS):
            await self._at_full_strength()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(next(faults)())
                for _ in range(min(_KILLS_BETWEEN_STORAGE_FAULTS, kills - done)):
                    await self._kill()
            if isinstance(self.storage, Path) and done % _KILLS_BETWEEN_LONG_LOCKS == 25:
                await self._lock_too_long()

    async def _at_full_strength(self) -> None:
        await self.server.until(lambda: len(self.server.workers) == WORKERS)
        await self._let_calls_through()

    async def _let_calls_through(self) -> None:
        """Paced by calls and not by time, so that a slow machine is tested as hard."""
        enough = self.figures.total() + self.random.randint(*_CALLS_BETWEEN_KILLS)
        with suppress(TimeoutError):
            await self.server.until(lambda: self.figures.total() >= enough, seconds=3)

    async def _kill(self) -> None:
        await self.server.until(lambda: self.server.workers)
        await self._let_calls_through()
        victim = self.random.choice(sorted(self.server.workers))
        self.server.workers.remove(victim)
        aimed = isinstance(self.storage, Path) and self.random.random() < 0.5
        await asyncio.to_thread(self._kill_after_a_commit if aimed else self._kill_now, victim)

    def _kill_after_a_commit(self, victim: int) -> None:
        """On SQLite, chance alone almost never falls between a commit and its reply."""
        assert isinstance(self.storage, Path)
        with closing(sqlite3.connect(self.storage, timeout=60)) as watcher:
            seen, deadline = watcher.execute(_VERSION).fetchall(), time.monotonic() + 0.5
            while watcher.execute(_VERSION).fetchall() == seen and time.monotonic() < deadline:
                time.sleep(0.0001)
            self._kill_now(victim)

    def _kill_now(self, victim: int) -> None:
        self.kills.append(time.monotonic())
        os.kill(victim, signal.SIGKILL)

    async def _crash_postgres(self) -> None:
        await self._stop_postgres("immediate")

    async def _restart_postgres(self) -> None:
        await self._stop_postgres("fast")

    async def _stop_postgres(self, mode: str) -> None:
        assert isinstance(self.storage, Cluster)
        await asyncio.to_thread(self.storage.restart, mode)
        self.figures[f"faults: PostgreSQL restarts, {mode}"] += 1

    async def _lock_briefly(self) -> None:
        await asyncio.to_thread(self._lock, self.random.uniform(0.1, 1))
        self.figures["faults: file locked briefly"] += 1

    async def _lock_too_long(self) -> None:
        """With no kills meanwhile, or no worker would live to give up waiting."""
        await self._at_full_strength()
        await asyncio.to_thread(self._lock, LOCK_WAIT_SECONDS + 1)
        self.figures["faults: file locked for longer than a call waits"] += 1

    def _lock(self, seconds: float) -> None:
        assert isinstance(self.storage, Path)
        with closing(sqlite3.connect(self.storage, timeout=60, isolation_level=None)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            time.sleep(seconds)

    async def _stop_growth(self) -> None:
        """No write may pass some offset within the write-ahead log, which cuts commits in two."""
        size = self.random.randint(0, Path(f"{self.storage}-wal").stat().st_size)
        self._limit_files(size)
        await asyncio.sleep(self.random.uniform(0.5, 1.5))
        self._limit_files(resource.RLIM_INFINITY)
        self.figures["faults: files cannot grow"] += 1

    def _limit_files(self, size: int) -> None:
        for worker in self.server.workers:
            with suppress(ProcessLookupError):
                resource.prlimit(worker, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
