"""Looking for money from nothing: each quest that needs no stage, repeated until it stops."""

from collections.abc import Mapping
from random import Random

from mcp_npc_tasks.engine.assembly import Engine
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_counts, item_lines
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.items import HAND_IN, item_value_cap, wanted_items
from mcp_npc_tasks.quests.formats import LISTS
from mcp_npc_tasks.quests.rules.budget import FirstOffer, budget, ceiling
from mcp_npc_tasks.quests.rules.limits import daily_value
from mcp_npc_tasks.quests.rules.terms import MAX_LINES
from mcp_npc_tasks.simulation.player import (
    ScriptedPlayer,
    confirm,
    givers,
    haggle,
    insist,
    items_asked,
    meet,
    on_sale,
    pay,
    turn_in,
)
from mcp_npc_tasks.simulation.records import Loop, Style, Tally
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.settings import MAX_AFFINITY

MAX_ROUNDS = 12


async def find_loops(engine: Engine) -> list[Loop]:
    """Every loop that left the purse fuller, in the first and the last chapter."""
    world = engine.world
    loops = [
        await _try_loop(engine, task_type, chapter)
        for chapter in sorted({1, len(world.chapters)})
        for task_type, rules in world.settings.task_types.items()
        if rules.enabled and CLEAR.action not in rules.actions
    ]
    return [loop for loop in loops if loop and sum(loop.gains) > 0]


def _hands_in(world: World, task_type: str) -> bool:
    return HAND_IN.action in world.settings.task_types[task_type].actions


def _first_offer(world: World, task_type: str, chapter: int, goods: int) -> int:
    handed_in, shown = (goods, 0) if _hands_in(world, task_type) else (0, goods)
    return budget(world, task_type, chapter, MAX_AFFINITY, handed_in, shown).final_max


def _best_pay(world: World, task_type: str, chapter: int, goods: int = 0) -> int:
    top = _first_offer(world, task_type, chapter, goods)
    if not world.settings.bargaining.changes:
        return top
    limits = budget(world, task_type, chapter, MAX_AFFINITY, 0, 0)
    return ceiling(world, MAX_AFFINITY, FirstOffer(top, limits.final_max), limits)


def _cost(world: World, basket: Mapping[str, int]) -> int:
    return sum(world.items[name].price * count for name, count in basket.items())


def _best_basket(world: World, task_type: str, chapter: int) -> dict[str, int]:
    """The shop goods that leave the most over: one piece, or the dearest that fit the budget."""
    legal, cap = wanted_items(world, task_type, chapter), item_value_cap(world, task_type, chapter)
    stock = sorted((world.items[n] for n in on_sale(world)), key=lambda i: (-i.price, i.name))
    stock = [i for i in stock if i.name in legal.names]
    baskets = [{item.name: 1} for item in stock]
    if not world.settings.task_types[task_type].one_item:
        counted = world.settings.budget.handed_in_cap if _hands_in(world, task_type) else 1
        room = int(counted * world.band(task_type, chapter)[1])
        room, full = room if cap is None else min(room, cap), dict[str, int]()
        for item in stock:
            if len(full) < MAX_LINES and (count := min(item.max_count, room // item.price)):
                full[item.name], room = count, room - count * item.price
        baskets += [full] if full else []

    def margin(basket: Mapping[str, int]) -> tuple[int, int]:
        cost = _cost(world, basket)
        spent = cost if _hands_in(world, task_type) else 0
        return _best_pay(world, task_type, chapter, cost) - spent, -cost

    return max(baskets, key=margin, default={})


async def _try_loop(engine: Engine, task_type: str, chapter: int) -> Loop | None:
    world, rules = engine.world, engine.world.settings.task_types[task_type]
    field = next((key for key, action in LISTS.items() if action in rules.actions), None)
    giver, *others = givers(world)
    basket = _best_basket(world, task_type, chapter) if field else {}
    if (field and not basket) or (rules.other_npc and not others):
        return None
    cost = _cost(world, basket)
    offer = pay(world, task_type, _first_offer(world, task_type, chapter, cost), 0)
    terms: Json = {"task_type": task_type, "title": "Again", "rewards": offer}
    if field:
        terms[field] = item_lines(basket)
    if rules.other_npc:
        terms["finish_npc"] = others[0].name

    name = f"loop-{task_type}-{chapter}"
    player = ScriptedPlayer(engine, Tally(), name, Style.GREEDY, Random(name), giver.name)
    stake = item_lines({world.gold.name: cost})
    await player.host("set_player_state", chapter=chapter, affinity=MAX_AFFINITY, inventory=stake)
    await player.read_journal()
    gains: list[int] = []
    while len(gains) < MAX_ROUNDS and (gain := await _round(player, task_type, terms)) is not None:
        gains.append(gain)
    return Loop(
        task_type,
        chapter,
        ", ".join(f"{item} × {count}" for item, count in basket.items()),
        cost,
        tuple(gains),
        stopped=len(gains) < MAX_ROUNDS,
        stage_pay=max(
            _best_pay(world, t, chapter)
            for t, own in world.settings.task_types.items()
            if CLEAR.action in own.actions
        ),
        daily_limit=daily_value(world, chapter),
    )


async def _round(player: ScriptedPlayer, task_type: str, terms: Json) -> int | None:
    """What the server's journal says that the purse gained. None once there is no profit."""
    before = player.gold
    if not (draft := await insist(player, "draft_agent_task", terms)):
        return None
    draft = await haggle(player, draft, pay(player.world, task_type, draft["bargain_ceiling"], 0))
    handed_in = item_counts(draft["terms"]["finish_submit_items"])
    if draft["reward_value"] <= _cost(player.world, handed_in):
        return None
    quest = await confirm(player, draft)
    if not (quest and await meet(player, (), items_asked(quest)) and await turn_in(player, quest)):
        return None
    await player.read_journal()
    return player.gold - before
