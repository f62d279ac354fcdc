"""A whole simulation."""

from collections.abc import Callable
from itertools import cycle
from random import Random

from anyio.lowlevel import checkpoint

from mcp_npc_tasks.simulation.evening import play_evening
from mcp_npc_tasks.simulation.loops import find_loops
from mcp_npc_tasks.simulation.records import Plan, Results, Style, Tally
from mcp_npc_tasks.simulation.seat import Seat
from mcp_npc_tasks.simulation.venue import Calendar, open_venue, seed_dice
from mcp_npc_tasks.world.model import World


async def simulate(world: World, plan: Plan, on_evening: Callable[[], None]) -> Results:
    calendar, tally, order = Calendar(), Tally(), Random(f"{plan.seed}")
    async with open_venue(world, calendar) as dispatcher:
        seats = [
            Seat(dispatcher, tally, f"{style}-{number}", style, Random(f"{plan.seed}/{number}"))
            for number, style in zip(range(plan.players), cycle(Style))
        ]
        for seat in seats:
            await seed_dice(dispatcher, seat.id, seat.random)
            await seat.read_journal()
        for day in range(1, plan.days + 1):
            calendar.day = day
            await dispatcher.tick()
            order.shuffle(seats)  # the first to come have the pick of the board
            for seat in seats:
                await play_evening(seat, day)
                on_evening()
                await checkpoint()  # nothing else waits, and Ctrl+C needs a pause to land in
        loops = await find_loops(dispatcher)
        return Results(plan, frozenset(dispatcher.registry.entries), tally, loops)
