"""One run: most calls go to both databases in this process, and a share over each transport."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from random import Random

from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World
from stress.batches import run_batches, shares
from stress.calls.comparing import database_pair
from stress.calls.generating import Generator
from stress.calls.samples import SampleGame, Sent
from stress.calls.transports import wire
from stress.findings import Findings
from stress.wire import Json
from tests.postgres import temporary_cluster
from tests.support import ROOT
from tests.world.cfn import miniature

_CALLS_A_SCENE = 200
_CALLS_A_DATABASE = 2000
_FEWEST_OVER_A_TRANSPORT = 100


def run(count: int, seed: int, jobs: int) -> Findings:
    on_wire = min(count // 3, max(_FEWEST_OVER_A_TRANSPORT, count // 40))
    with temporary_cluster() as cluster:
        batches = [
            partial(batch, _over_wire, transport, on_wire, f"{seed} {transport}")
            for transport in ("stdio", "http")
        ]
        batches += [
            partial(
                batch, on_both_databases, (number, cluster.new_schema()), share, f"{seed} {number}"
            )
            for number, share in enumerate(shares(count - 2 * on_wire, _CALLS_A_DATABASE))
        ]
        return run_batches(batches, jobs)


def batch(play: Callable[..., Awaitable[None]], where: object, count: int, seed: str) -> Findings:
    findings = Findings()

    async def main() -> None:
        with tempfile.TemporaryDirectory() as folder:
            await play(where, Path(folder), count, Random(seed), findings)

    asyncio.run(main())
    return findings


def _world(number: int, folder: Path) -> World:
    match number % 6:
        case 1 | 4:
            return load_world(None, Language.ZH)
        case 2:
            return load_world(ROOT / "examples/worlds/hollow-fen")
        case 5:
            return load_world(miniature.build(folder / "data"))
    return load_world()


async def on_both_databases(
    where: tuple[int, str], folder: Path, count: int, random: Random, findings: Findings
) -> None:
    world = _world(where[0], folder)
    async with database_pair(world, str(folder / "game.sqlite"), where[1], findings) as pair:
        registry = pair.sqlite.registry
        await _play(world, registry, pair.send, lambda sent: sent, count, random, findings)
    findings.figures["calls on both databases"] += count


async def _over_wire(
    transport: str, folder: Path, count: int, random: Random, findings: Findings
) -> None:
    world, file = load_world(), str(folder / "game.sqlite")
    registry = Registry(world)
    async with open_database(file, world.id), wire(transport, file, registry, findings) as server:
        worsen = partial(server.worsened, random=random)
        await _play(world, registry, server.send, worsen, count, random, findings)
    findings.figures[f"calls over {transport}"] += count


async def _play(
    world: World,
    registry: Registry,
    send: Callable[[Sent], Awaitable[Json]],
    worsen: Callable[[Sent], Sent],
    count: int,
    random: Random,
    findings: Findings,
) -> None:
    for number, share in enumerate(shares(count, _CALLS_A_SCENE)):
        scene = SampleGame(world, send, random, (f"ann{number}", f"Bo {number}"))
        await scene.set_up()
        generator = Generator(registry, scene)
        for _ in range(share):
            reply = await send(sent := worsen(generator.bad_call()))
            if reply and not is_refusal(reply):
                findings.figures["answers: accepted"] += 1
                findings.figures[f"accepted by {sent.tool}"] += 1
            else:
                findings.figures[f"answers: {reply.get('status', 'a JSON-RPC error')}"] += 1
