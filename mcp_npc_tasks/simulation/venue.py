"""The real services on a throw-away database, with a clock and dice that a seed decides."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from random import Random

from pydantic_core import to_json

from mcp_npc_tasks.engine.dispatch import Dispatcher
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.simulation.scratch import scratch_database
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.table import tables
from mcp_npc_tasks.table.rules.dice import SEED_BYTES
from mcp_npc_tasks.table.rules.scene import Scene
from mcp_npc_tasks.table.service.campaign import own_campaign
from mcp_npc_tasks.world.model import World

_FIRST_EVENING = 1_800_036_000  # 18:00 UTC
_DAY = 86_400


@dataclass
class Calendar:
    day: int = 1

    def __call__(self) -> float:
        return _FIRST_EVENING + (self.day - 1) * _DAY


@asynccontextmanager
async def open_venue(world: World, calendar: Calendar) -> AsyncIterator[Dispatcher]:
    async with scratch_database(world.id) as database:
        yield Dispatcher(world, database, Registry(world), clock=calendar)


async def seed_dice(dispatcher: Dispatcher, player: str, random: Random) -> None:
    """Stores the player's campaign before the table would, with a secret seed of its own."""
    if (rules := dispatcher.world.ruleset) is None:
        return
    seed, scene = random.randbytes(SEED_BYTES).hex(), to_json(Scene(rules.start)).decode()

    async def store(tx: Transaction) -> None:
        campaign = own_campaign(player)
        await tx.run(tables.SAVE_CAMPAIGN, id=campaign, seed=seed, draws=0, rolls=0, scene=scene)

    await dispatcher.database.write(store)
