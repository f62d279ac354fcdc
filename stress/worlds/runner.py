"""One run: damage a world, load it and, if it loads, play in it."""

import asyncio
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.server.tools import describe
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World
from stress.batches import origin, run_batches, shares
from stress.calls.generating import Generator
from stress.calls.judging import NOW, check_reply, dispatch
from stress.calls.samples import SampleGame, Sent
from stress.findings import Findings
from stress.wire import Json
from stress.worlds.damage import damaged
from stress.worlds.originals import Files, originals, write

_WORLDS_A_BATCH = 250
_HANG_SECONDS = 10  # of processor time, so that a busy machine fails nothing
_WEEK = 7 * 24 * 3600


class HangError(BaseException):
    """Not an Exception, which the code under test might catch."""


def run(count: int, seed: int, jobs: int) -> Findings:
    sizes = enumerate(shares(count, _WORLDS_A_BATCH))
    batches = [partial(_batch, seed, n * _WORLDS_A_BATCH, size) for n, size in sizes]
    return run_batches(batches, jobs)


def _batch(seed: int, first: int, count: int) -> Findings:
    findings = Findings()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sound = list(originals(scratch).items())
        asyncio.run(_create(scratch / "empty.sqlite"))
        for number in range(first, first + count):
            random, (kind, files) = Random(f"{seed} {number}"), sound[number % len(sound)]
            broken, found = dict(files), Findings()
            weights = [3 if file.endswith(".toml") and "CSV" in kind else 1 for file in files]
            for victim in random.choices(list(files), weights, k=random.choice([1, 1, 1, 2])):
                broken[victim] = damaged(victim, broken[victim], random)
            findings.figures[f"{kind}: {try_world(broken, scratch, random, found)}"] += 1
            changes = [_change(n, files[n], broken[n]) for n in files if files[n] != broken[n]]
            for failure, example in found.examples.items():
                findings.fail(failure, f"world {number}, {changes}: {example}")
    return findings


def try_world(files: Files, scratch: Path, random: Random, findings: Findings) -> str:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder = write(files, Path(name, "world"))
        try:
            with _bounded():
                world = load_world(folder)
                db = shutil.copy(scratch / "empty.sqlite", name)
                asyncio.run(_serve(world, db, random, findings))
        except WorldError:
            return "refused"
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in a library of Rust's is no Exception either
            findings.fail(origin(error), f"{error!r:.300}")
    return "failed" if findings.failures else "served"


async def _create(path: Path) -> None:
    async with open_database(str(path), "any"):
        pass


async def _serve(world: World, db: str, random: Random, findings: Findings) -> None:
    now = NOW
    async with (
        open_database(db, None) as database,
        open_engine(world, database, clock=lambda: now, seed=0, background=False) as engine,
    ):
        registry = engine.registry
        for entry in registry.entries.values():
            describe(entry).model_dump_json()

        async def send(sent: Sent) -> Json:
            if reply := await dispatch(engine, sent, findings):
                check_reply(registry, sent, reply, findings)
            return reply

        scene = SampleGame(world, send, random, ("ann", "bo"))
        await scene.set_up()
        generator = Generator(registry, scene)
        for _ in range(15):
            await send(generator.plausible_call())
        now += _WEEK
        await engine.tick()


@contextmanager
def _bounded() -> Iterator[None]:
    def hang(*details: object) -> None:
        raise HangError

    before = signal.signal(signal.SIGPROF, hang)
    signal.setitimer(signal.ITIMER_PROF, _HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def _change(name: str, before: bytes, after: bytes) -> str:
    """Where the file first differs, as a clue. The seed and the number give the whole of it."""
    at = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), 0)
    return f"{name}: {after[max(0, at - 30) : at + 50].decode(errors='replace')}"
