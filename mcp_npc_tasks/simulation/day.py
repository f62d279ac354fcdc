"""One player's day, in each style."""

from mcp_npc_tasks.engine.replies import Json, is_refusal
from mcp_npc_tasks.engine.scripting import item_counts, item_lines
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.simulation.player import (
    ScriptedPlayer,
    can_get,
    clear,
    confirm,
    easiest,
    givers,
    haggle,
    insist,
    items_asked,
    meet,
    pay,
    turn_in,
)
from mcp_npc_tasks.simulation.records import Deal, Standing, Style
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS, REGULAR_REWARDS

QUESTS_A_DAY = 2
_BOARD_CHANCE = 0.25
_SLIP_CHANCE = 0.2
_FAIR_RAISE = 1.1


async def play_day(player: ScriptedPlayer, day: int) -> None:
    world = player.world
    player.npc = player.random.choice(givers(world)).name
    talk = await player.call("talk_to_npc")
    labels = talk.get("suggested_task_types") or ()
    suggested = [found for label in labels if (found := world.task_types.find(label))]
    for _ in range(QUESTS_A_DAY if suggested else 0):
        await _quest(player, _choose_type(player, suggested))
    await _follow_the_story(player)
    if player.has_tool("list_board") and player.chance(_BOARD_CHANCE):
        await _visit_board(player)
    await player.read_journal()
    owned = (
        world.items[name].price * n for name, n in player.held.items() if name != world.xp.name
    )
    standing = Standing(player.style, day, sum(owned), player.reach.level, player.reach.chapter)
    player.tally.standings.append(standing)


def _slips(player: ScriptedPlayer) -> bool:
    return player.style is Style.CARELESS and player.chance(_SLIP_CHANCE)


def _choose_type(player: ScriptedPlayer, suggested: list[str]) -> str:
    actions = {
        key: player.world.settings.task_types[key].actions for key in player.world.enabled_types
    }
    if not player.gold and (free := [key for key in actions if not actions[key]]):
        return free[0]  # a merchant's errands all take money to begin
    if player.style is Style.CARELESS:
        return player.random.choice(list(actions))
    is_greedy = player.style is Style.GREEDY
    safe = [key for key in suggested if is_greedy and CLEAR.action not in actions[key]]
    return player.random.choice(safe or suggested)


async def _quest(player: ScriptedPlayer, task_type: str) -> None:
    chapter = player.reach.chapter
    if not (first := await _offer(player, task_type)):
        return
    lacking = [i for i, n in items_asked(first["terms"]).items() if not can_get(player, i, n)]
    player.tally.unobtainable.update(lacking)
    quest = None
    if not lacking or player.style is Style.CARELESS:
        draft = await _bargain(player, task_type, first)
        quest = await confirm(player, draft, "*waves* ") if _slips(player) else None
        quest = quest or await confirm(player, draft)
    if quest is None:
        await player.call("cancel_agent_task", draft_id=first["draft_id"])
        return
    finished = player.world.keeps_journal and _slips(player) and await turn_in(player, quest)
    if not finished and await meet(player, quest["finish_requirements"], items_asked(quest)):
        finished = await turn_in(player, quest)
    if not finished:
        await player.call("abandon_task", task_id=quest["task_id"])
    values = first["reward_value"], quest["reward_value"]
    player.tally.deals.append(Deal(player.style, task_type, chapter, *values, finished))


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
        terms = terms | {"rewards": pay(player.world, task_type, top, _xp_share(player))}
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


def _xp_share(player: ScriptedPlayer) -> float:
    return float(player.world.settings.rewards.max_xp_share)


async def _bargain(player: ScriptedPlayer, task_type: str, draft: Json) -> Json:
    value, ceiling = draft["reward_value"], draft["bargain_ceiling"]
    if player.style is Style.GREEDY:
        asks = [2 * value]
    elif player.style is Style.FAIR:
        asks = [min(ceiling, int(value * _FAIR_RAISE))] if player.chance(0.5) else []
    else:
        times = player.world.settings.bargaining.changes + 1 if _slips(player) else 0
        asks = [int(value * player.random.uniform(0.9, 1.4)) for _ in range(min(times, 5))]
    for ask in asks:
        draft = await haggle(player, draft, pay(player.world, task_type, ask, _xp_share(player)))
    return draft


async def _follow_the_story(player: ScriptedPlayer) -> None:
    """Plays one stage that opens another stage or a chapter."""
    for name in sorted(player.world.gates - player.reach.cleared):
        if difficulty := easiest(player, player.world.stages[name]):
            await clear(player, player.world.stages[name], difficulty)
            return


async def _visit_board(player: ScriptedPlayer) -> None:
    player.tally.board_visits += 1
    choices = [
        (task["task_id"], action)
        for task in (await player.call("list_board"))["tasks"]
        for action in ("claim", "enter")
        if action in task["allowed_actions"]
    ]
    if not choices:
        return
    task_id, action = player.random.choice(choices)
    taken = await player.call("act_on_board_task", task_id=task_id, action=action)
    if is_refusal(taken):
        return
    checklist = taken["task"]["checklist"]
    stages = [line for line in checklist if line.get("stage_name")]
    if await meet(
        player, stages, item_counts([line for line in checklist if line.get("item_name")])
    ):
        work = {"text": "Done.", "answers": ["Done."] * len(checklist)}
        reply = await player.call("act_on_board_task", task_id=task_id, action="submit", **work)
        if not is_refusal(reply):
            player.tally.board_submissions += 1
            return
    await player.call("act_on_board_task", task_id=task_id, action="release")
