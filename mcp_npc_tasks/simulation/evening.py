"""One player's evening, in each style."""

from mcp_npc_tasks.engine.replies import Json, is_refusal
from mcp_npc_tasks.quests.rules.shapes import SHAPES
from mcp_npc_tasks.simulation.bargaining import confirm, givers, haggle, insist, items_asked, pay
from mcp_npc_tasks.simulation.legwork import can_get, clear, easiest, meet, turn_in
from mcp_npc_tasks.simulation.records import Deal, Standing, Style
from mcp_npc_tasks.simulation.seat import Seat, counts, lines
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS, REGULAR_REWARDS, TaskType

QUESTS_AN_EVENING = 2
_BOARD_CHANCE = 0.25
_SLIP_CHANCE = 0.2
_FAIR_RAISE = 1.1


async def play_evening(seat: Seat, day: int) -> None:
    world = seat.world
    seat.npc = seat.random.choice(givers(world)).name
    talk = await seat.call("talk_to_npc")
    labels = talk.get("suggested_task_types") or ()
    suggested = [found for label in labels if (found := world.task_types.find(label))]
    for _ in range(QUESTS_AN_EVENING if suggested else 0):
        await _quest(seat, _choose_type(seat, suggested))
    await _follow_the_story(seat)
    if seat.has_tool("list_board") and seat.chance(_BOARD_CHANCE):
        await _visit_board(seat)
    await seat.read_journal()
    owned = (world.items[name].price * n for name, n in seat.held.items() if name != world.xp.name)
    standing = Standing(seat.style, day, sum(owned), seat.reach.level, seat.reach.chapter)
    seat.tally.standings.append(standing)


def _slips(seat: Seat) -> bool:
    return seat.style is Style.CARELESS and seat.chance(_SLIP_CHANCE)


def _choose_type(seat: Seat, suggested: list[TaskType]) -> TaskType:
    if not seat.gold and seat.world.settings.task_types[TaskType.GREET].enabled:
        return TaskType.GREET  # a merchant's errands all take money to begin
    if seat.style is Style.CARELESS:
        return seat.random.choice(list(TaskType))
    safe = [t for t in suggested if not SHAPES[t].stage] if seat.style is Style.GREEDY else []
    return seat.random.choice(safe or suggested)


async def _quest(seat: Seat, task_type: TaskType) -> None:
    chapter = seat.reach.chapter
    if not (first := await _offer(seat, task_type)):
        return
    lacking = [i for i, n in items_asked(first["terms"]).items() if not can_get(seat, i, n)]
    seat.tally.unobtainable.update(lacking)
    quest = None
    if not lacking or seat.style is Style.CARELESS:
        draft = await _bargain(seat, task_type, first)
        quest = await confirm(seat, draft, "*waves* ") if _slips(seat) else None
        quest = quest or await confirm(seat, draft)
    if quest is None:
        await seat.call("cancel_agent_task", draft_id=first["draft_id"])
        return
    finished = seat.world.keeps_journal and _slips(seat) and await turn_in(seat, quest)
    if not finished and await meet(seat, quest["finish_requirements"], items_asked(quest)):
        finished = await turn_in(seat, quest)
    if not finished:
        await seat.call("abandon_task", task_id=quest["task_id"])
    values = first["reward_value"], quest["reward_value"]
    seat.tally.deals.append(Deal(seat.style, task_type, chapter, *values, finished))


async def _offer(seat: Seat, task_type: TaskType) -> Json | None:
    kinds = {
        "regular": [kind.value for kind in REGULAR_REWARDS],
        "optional": [seat.random.choice(OPTIONAL_REWARDS).value],
    }
    context = await seat.call("prepare_task_context", task_type=task_type.value, reward_types=kinds)
    if is_refusal(context):
        return None
    terms = context["suggested_draft"]
    if seat.style is Style.GREEDY:
        top = context["reward_budget"]["final_max"]
        terms = terms | {"rewards": pay(seat.world, task_type, top, _xp_share(seat))}
    if _slips(seat):
        await seat.call("draft_agent_task", **_garbled(seat, terms))
    return await insist(seat, "draft_agent_task", terms)


def _garbled(seat: Seat, terms: Json) -> Json:
    tenfold = {name: 10 * count for name, count in counts(terms["rewards"]).items()}
    slips: list[Json] = [
        {"title": None},
        {"rewards": lines(tenfold)},
        {"rewards": lines({"Nothing Of This World": 1})},
    ]
    return terms | seat.random.choice(slips)


def _xp_share(seat: Seat) -> float:
    return float(seat.world.settings.rewards.max_xp_share)


async def _bargain(seat: Seat, task_type: TaskType, draft: Json) -> Json:
    value, ceiling = draft["reward_value"], draft["bargain_ceiling"]
    if seat.style is Style.GREEDY:
        asks = [2 * value]
    elif seat.style is Style.FAIR:
        asks = [min(ceiling, int(value * _FAIR_RAISE))] if seat.chance(0.5) else []
    else:
        times = seat.world.settings.bargaining.changes + 1 if _slips(seat) else 0
        asks = [int(value * seat.random.uniform(0.9, 1.4)) for _ in range(min(times, 5))]
    for ask in asks:
        draft = await haggle(seat, draft, pay(seat.world, task_type, ask, _xp_share(seat)))
    return draft


async def _follow_the_story(seat: Seat) -> None:
    """Plays one stage that opens another stage or a chapter."""
    for name in sorted(seat.world.gates - seat.reach.cleared):
        if difficulty := easiest(seat, seat.world.stages[name]):
            await clear(seat, seat.world.stages[name], difficulty)
            return


async def _visit_board(seat: Seat) -> None:
    seat.tally.board_visits += 1
    choices = [
        (task["task_id"], action)
        for task in (await seat.call("list_board"))["tasks"]
        for action in ("claim", "enter")
        if action in task["allowed_actions"]
    ]
    if not choices:
        return
    task_id, action = seat.random.choice(choices)
    taken = await seat.call("act_on_board_task", task_id=task_id, action=action)
    if is_refusal(taken):
        return
    checklist = taken["task"]["checklist"]
    stages = [line for line in checklist if line.get("stage_name")]
    if await meet(seat, stages, counts([line for line in checklist if line.get("item_name")])):
        work = {"text": "Done.", "answers": ["Done."] * len(checklist)}
        reply = await seat.call("act_on_board_task", task_id=task_id, action="submit", **work)
        if not is_refusal(reply):
            seat.tally.board_submissions += 1
            return
    await seat.call("act_on_board_task", task_id=task_id, action="release")
