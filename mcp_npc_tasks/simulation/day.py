"""The ordinary players: their days, in each style."""

from collections.abc import Callable
from itertools import cycle
from random import Random

from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_counts, item_lines
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.simulation.player import (
    ITEM_ACTIONS,
    ScriptedPlayer,
    buy,
    can_buy,
    can_get,
    clear,
    confirm,
    do_board_task,
    easiest,
    givers,
    haggle,
    insist,
    is_work,
    items_in,
    meet,
    open_board_tasks,
    pay,
    steps_of,
    turn_in,
)
from mcp_npc_tasks.simulation.records import Deal, Plan, Standing, Style, Tally
from mcp_npc_tasks.simulation.sandbox import open_sandbox
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS, REGULAR_REWARDS
from mcp_npc_tasks.world.model import World

QUESTS_A_DAY = 2
_BOARD_CHANCE = 0.25
_SLIP_CHANCE = 0.2
_FAIR_RAISE = 1.1


async def play(world: World, plan: Plan, on_day: Callable[[], None]) -> Tally:
    """Plays every player's days. The plan's seed decides all of it."""
    order = Random(f"{plan.seed}")
    async with open_sandbox(world, plan.seed) as box:
        tally = Tally(tools=frozenset(box.engine.registry.entries))
        players = [
            ScriptedPlayer(box.engine, tally, f"{style}-{n}", style, Random(f"{plan.seed}/{n}"))
            for n, style in zip(range(plan.players), cycle(Style))
        ]
        for player in players:
            await player.read_journal()
        for day in range(1, plan.days + 1):
            order.shuffle(players)  # the first to come have the pick of the board
            for player in players:
                await _play_day(player, day)
                on_day()
            await box.pass_days()
    return tally


async def _play_day(player: ScriptedPlayer, day: int) -> None:
    world = player.world
    player.npc = player.random.choice(givers(world, player.reach.chapter)).name
    talk = await player.call("talk_to_npc")
    labels = talk.get("suggested_task_types") or ()
    suggested = [found for label in labels if (found := world.task_types.find(label))]
    for _ in range(QUESTS_A_DAY if suggested else 0):
        await _quest(player, _choose_type(player, suggested))
    await _buy_gear(player)
    await _follow_the_story(player)
    if player.has_tool("list_board") and player.chance(_BOARD_CHANCE):
        await _visit_board(player)
    await player.read_journal()
    owned = (
        world.items[name].price * n for name, n in player.held.items() if name != world.xp.name
    )
    reach = player.reach
    standing = Standing(player.id, player.style, day, sum(owned), reach.level, reach.chapter)
    player.tally.standings.append(standing)


def _slips(player: ScriptedPlayer) -> bool:
    return player.style is Style.CARELESS and player.chance(_SLIP_CHANCE)


def _choose_type(player: ScriptedPlayer, suggested: list[str]) -> str:
    actions = {
        key: player.world.settings.task_types[key].actions for key in player.world.enabled_types
    }
    if player.style is Style.CARELESS:
        return player.random.choice(list(actions))

    def takes_work(key: str) -> bool:
        return not {*ITEM_ACTIONS, TALK.action}.issuperset(actions[key])

    def needs_goods(key: str) -> bool:
        return not set(ITEM_ACTIONS).isdisjoint(actions[key])

    if not player.gold:  # a merchant's errands all take money to begin
        has_work = bool(player.world.stages or player.world.targets)
        free = [key for key in actions if (takes_work(key) if has_work else not needs_goods(key))]
        if free:
            return player.random.choice([key for key in suggested if key in free] or free)
    is_greedy = player.style is Style.GREEDY
    safe = [key for key in suggested if is_greedy and not takes_work(key)]
    return player.random.choice(safe or suggested)


async def _quest(player: ScriptedPlayer, task_type: str) -> None:
    chapter = player.reach.chapter
    if not (first := await _offer(player, task_type)):
        return
    asked = items_in(steps_of(first["terms"]))
    lacking = [i for i, n in asked.items() if not can_get(player, i, n)]
    player.tally.unobtainable.update(lacking)
    quest = None
    if not lacking or player.style is Style.CARELESS:
        draft = await _bargain(player, first)
        quest = await confirm(player, draft, "*waves* ") if _slips(player) else None
        quest = quest or await confirm(player, draft)
    if quest is None:
        await player.call("cancel_agent_task", draft_id=first["draft_id"])
        return
    finished = player.world.keeps_journal and _slips(player) and await turn_in(player, quest)
    if not finished and await meet(player, steps_of(quest)):
        finished = await turn_in(player, quest)
    if not finished:
        await player.call("abandon_task", task_id=quest["task_id"])
    values, took_work = (first["reward_value"], quest["reward_value"]), is_work(steps_of(quest))
    deal = Deal(player.id, player.style, task_type, chapter, *values, finished, took_work)
    player.tally.deals.append(deal)


async def _offer(player: ScriptedPlayer, task_type: str) -> Json | None:
    kinds = {
        "regular": [kind.value for kind in REGULAR_REWARDS],
        "optional": [player.random.choice(OPTIONAL_REWARDS).value],
    }
    context = await player.call("prepare_task_context", task_type=task_type, reward_types=kinds)
    if is_refusal(context):
        return None
    terms = context["suggested_draft"]
    if player.style is Style.GREEDY:
        top = context["reward_budget"]["final_max"]
        terms = terms | {"rewards": _scaled(player.world, terms["rewards"], top)}
    if _slips(player):
        await player.call("draft_agent_task", **_garbled(player, terms))
    return await insist(player, "draft_agent_task", terms)


def _garbled(player: ScriptedPlayer, terms: Json) -> Json:
    tenfold = {name: 10 * count for name, count in item_counts(terms["rewards"]).items()}
    slips: list[Json] = [
        {"title": None},
        {"rewards": item_lines(tenfold)},
        {"rewards": item_lines({"Nothing Of This World": 1})},
    ]
    return terms | player.random.choice(slips)


def _scaled(world: World, rewards: list[Json], value: int) -> list[Json]:
    """Gold and experience worth `value`, with the share of experience that these rewards have."""
    counts = item_counts(rewards)
    worth = sum(world.items[name].price * count for name, count in counts.items())
    return pay(world, value, counts[world.xp.name] / max(1, worth))


async def _bargain(player: ScriptedPlayer, draft: Json) -> Json:
    value, ceiling = draft["reward_value"], draft["bargain_ceiling"]
    if player.style is Style.GREEDY:
        asks = [2 * value]
    elif player.style is Style.FAIR:
        asks = [min(ceiling, int(value * _FAIR_RAISE))] if player.chance(0.5) else []
    else:
        times = player.world.settings.bargaining.changes + 1 if _slips(player) else 0
        asks = [int(value * player.random.uniform(0.9, 1.4)) for _ in range(min(times, 5))]
    for ask in asks:
        draft = await haggle(player, draft, _scaled(player.world, draft["terms"]["rewards"], ask))
    return draft


async def _buy_gear(player: ScriptedPlayer) -> None:
    """Buys the piece that adds most to what the player has, of those that they can afford."""
    items, rules = player.world.items, player.world.ruleset
    gear = rules.bonuses.gear if rules else {}

    def gain(name: str) -> int:
        alike = (n for n in gear if player.held[n] > 0 and items[n].kind == items[name].kind)
        return gear[name] - max((gear[n] for n in alike), default=0)

    usable = (n for n in gear if items[n].level <= player.reach.level and can_buy(player, n, 1))
    if (best := max(usable, key=gain, default=None)) and gain(best) > 0:
        await buy(player, best, 1, items[best].price)


async def _follow_the_story(player: ScriptedPlayer) -> None:
    """Plays one stage that opens another stage or a chapter."""
    for name in sorted(player.world.gates - player.reach.cleared):
        if difficulty := easiest(player, player.world.stages[name]):
            await clear(player, player.world.stages[name], difficulty)
            return


async def _visit_board(player: ScriptedPlayer) -> None:
    player.tally.board_visits += 1
    if tasks := await open_board_tasks(player):
        player.tally.board_submissions += await do_board_task(player, player.random.choice(tasks))
