"""Clearing stages, shopping and getting paid: by the server's tools, or else by a scripted host."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from mcp_npc_tasks.engine.replies import Json, is_refusal
from mcp_npc_tasks.players.rules import advanced, stage_barrier
from mcp_npc_tasks.simulation.seat import Seat, counts, lines
from mcp_npc_tasks.table.arguments import MAX_ENTRIES
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import Stage, World

TRIES = 4
# The scripted host's own guess: a world with no dice does not say how hard its stages are.
WIN_CHANCES = dict(zip(Difficulty, (0.8, 0.65, 0.5, 0.35), strict=True))


@lru_cache(maxsize=1)
def on_sale(world: World) -> frozenset[str]:
    stock = (world.items[name] for npc in world.npcs.values() for name in npc.shop)
    return frozenset(item.name for item in stock if item.price and not item.is_currency)


@lru_cache(maxsize=1)
def _dropped_by(world: World) -> Mapping[str, list[Stage]]:
    stages: dict[str, list[Stage]] = {}
    for stage in world.stages.values():
        for loot in stage.loot:
            stages.setdefault(loot.item_name, []).append(stage)
    return stages


@lru_cache(maxsize=1)
def _with_server_journal(world: World) -> World:
    return replace(world, settings=world.settings.model_copy(update={"journal": "server"}))


def easiest(seat: Seat, stage: Stage) -> Difficulty | None:
    return next((d for d in Difficulty if not stage_barrier(seat.reach, stage, d)), None)


def _source(seat: Seat, item: str) -> tuple[Stage, Difficulty] | None:
    stages = _dropped_by(seat.world).get(item, ())
    return next(((s, level) for s in stages if (level := easiest(seat, s))), None)


def _can_buy(seat: Seat, item: str, count: int) -> bool:
    return item in on_sale(seat.world) and seat.world.items[item].price * count <= seat.gold


def can_get(seat: Seat, item: str, count: int) -> bool:
    lacking = count - seat.held[item]
    return lacking <= 0 or _can_buy(seat, item, lacking) or _source(seat, item) is not None


async def meet(seat: Seat, stages: Sequence[Json], items: Mapping[str, int]) -> bool:
    """Whether the player came to have every clear and item."""
    world = seat.world
    for asked in stages:
        difficulty = world.difficulties.find(asked["difficulty"])
        if not (difficulty and await clear(seat, world.stages[asked["stage_name"]], difficulty)):
            return False
    for item, count in items.items():
        for _ in range(TRIES):
            if (lacking := count - seat.held[item]) <= 0:
                break
            if _can_buy(seat, item, lacking):
                await _buy(seat, item, lacking)
            elif not ((source := _source(seat, item)) and await clear(seat, *source)):
                return False
    return all(seat.held[item] >= count for item, count in items.items())


async def clear(seat: Seat, stage: Stage, difficulty: Difficulty) -> bool:
    attempt = _roll if seat.has_tool("attempt_stage") else _stand_in_attempt
    if stage_barrier(seat.reach, stage, difficulty):
        return False
    for _ in range(TRIES):
        if await attempt(seat, stage, {"stage_name": stage.name, "difficulty": difficulty.value}):
            seat.tally.clears += 1
            if stage.name in seat.world.gates:
                seat.reach = replace(seat.reach, cleared=seat.reach.cleared | {stage.name})
            return True
    return False


async def _roll(seat: Seat, stage: Stage, asked: Json) -> bool:
    reply = await seat.call("attempt_stage", **asked)
    if is_refusal(reply):  # the way is closed, and only game time opens it
        await seat.call("dice_checks", checks=[], world_time_advance={"minutes": 1440})
        return False
    seat.tally.attempts += 1
    seat.held += counts(reply.get("loot"))
    seat.held -= counts(reply.get("lost"))
    return bool(reply["cleared"])


async def _stand_in_attempt(seat: Seat, stage: Stage, asked: Json) -> bool:
    seat.tally.attempts += 1
    if not seat.chance(WIN_CHANCES[Difficulty(asked["difficulty"])]):
        return False
    loot = lines({loot.item_name: loot.count for loot in stage.loot})
    await seat.report(cleared=[asked], gained=loot)
    seat.held += counts(loot)
    return True


async def _buy(seat: Seat, item: str, count: int) -> None:
    gold, price = seat.world.gold.name, seat.world.items[item].price
    if not seat.has_tool("settle_purchase"):
        await seat.report(gained=lines({item: count}), lost=lines({gold: price * count}))
        seat.held.update({item: count, gold: -price * count})
        return
    for bought in range(0, count, MAX_ENTRIES):
        quantity = min(MAX_ENTRIES, count - bought)
        order = {"player": seat.id, "type": "purchase", "target": item, "quantity": quantity}
        order |= {"amount": price * quantity, "unit": gold, "price_source": "gm_narrated"}
        proposed = await seat.call("dice_checks", checks=[], economy_actions=[order])
        for purchase in proposed.get("purchases") or ():
            proposal = purchase["proposal_id"]
            paid = await seat.call("settle_purchase", proposal_id=proposal, decision="accept")
            if not is_refusal(paid):
                seat.held.update({item: quantity, gold: -paid["paid"]})


async def turn_in(seat: Seat, quest: Json) -> bool:
    rewards, handed_in = quest["rewards"], quest["finish_submit_items"]
    if seat.world.keeps_journal:
        giver, seat.npc = seat.npc, quest["finish_npc"]
        reply = await seat.call("turn_in_task", task_id=quest["task_id"])
        seat.npc = giver
        if is_refusal(reply):
            return False
    else:
        await seat.report(completed=[quest["task_id"]], gained=rewards, lost=handed_in)
    seat.held = seat.held - counts(handed_in) + counts(rewards)
    if not seat.world.keeps_journal:
        await _stand_in_levelling(seat)
    return True


async def _stand_in_levelling(seat: Seat) -> None:
    """The game's own curve is not in its data, so the server's rule takes its place."""
    reach = advanced(_with_server_journal(seat.world), seat.reach, seat.held[seat.world.xp.name])
    if reach != seat.reach:
        await seat.host("set_player_state", chapter=reach.chapter, level=reach.level)
        seat.reach = reach
