"""From a confirmed quest to its reward: a game says what happened, or the server's dice do."""

from collections import deque
from collections.abc import Callable, Sequence

from mcp_npc_tasks.cli.demo.story import Teller
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.objectives.step import LISTED_ACTIONS
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.quests.rules.dialogue import PLAYER
from mcp_npc_tasks.world.model import World

_MOST_ATTEMPTS = 200
_MINUTES_A_LEG = 30


async def play_in_a_game(story: Teller, quest: Json, server_pays: bool) -> None:
    story.scene("The work", "办事")
    report = {
        "event_id": "demo",
        "cleared": quest["finish_requirements"],
        "gained": quest["finish_submit_items"] + quest["finish_contain_items"],
    }
    steps = [step for step in quest.get("steps", []) if step["action"] not in LISTED_ACTIONS]
    if deeds := [step for step in steps if step["action"] != TALK.action]:
        report["did"] = deeds
    if not server_pays:
        report["completed"] = [quest["task_id"]]
    elif report["cleared"] or report["gained"] or deeds:
        await _bluff(story, quest)
    for npc in (step["target"] for step in steps if step["action"] == TALK.action):
        story.player(f"{npc}, what do you know of this?", f"{npc}，这件事你知道些什么？")
        talk = await story.call("talk_to_npc", {"npc": npc})
        story.server("talk_to_npc", talk, story.say("The first step is done.", "第一步完成。"))
    story.narrate(
        "You do the work. The game reports it, through a tool that the model cannot call.",
        "你把事办完了。游戏通过模型无权调用的工具上报结果。",
    )
    story.server("report_progress", await story.call("report_progress", report, host=True))
    await (turn_in(story, quest) if server_pays else _game_pays(story))


async def _bluff(story: Teller, quest: Json) -> None:
    story.player("Already done, trust me. Pay up.", "已经办完了，真的，给钱吧。")
    await story.call("talk_to_npc", {"npc": quest["finish_npc"]})
    story.refusal(
        "turn_in_task", await story.attempt("turn_in_task", {"task_id": quest["task_id"]})
    )
    story.npc(quest["finish_npc"], story.say("Nice try.", "少来这套。"))


async def turn_in(story: Teller, quest: Json) -> None:
    say = story.say
    story.scene("The payout", "领赏")
    await story.call("talk_to_npc", {"npc": quest["finish_npc"]})
    paid = await story.call("turn_in_task", {"task_id": quest["task_id"]})
    rewards, affinity = story.listed(paid["rewards"]), paid["affinity"]
    level, thing = paid.get("level_reached"), paid.get("quest_object")
    story.server(
        "turn_in_task",
        paid,
        say(f"Handed over {thing}.", f"已交出{thing}。") if thing else "",
        say(f"Paid {rewards}.", f"已发放{rewards}。"),
        say(f"Affinity is now {affinity}.", f"好感升到 {affinity}。"),
        say(f"You reach level {level}.", f"你升到了 {level} 级。") if level else "",
    )
    for line in paid["finish_dialogue"]:
        if line["name"] == PLAYER:
            story.player(line["text"], line["text"])
        else:
            story.npc(line["name"], line["text"])


async def show_journal(story: Teller) -> None:
    journal = await story.call("get_journal", {})
    purse = [{"item_name": name, "count": n} for name, n in journal["purse"].items() if n]
    held = story.listed(purse + journal["inventory"])
    story.server("get_journal", journal, story.say(f"You have {held}.", f"你现在有{held}。"))


async def _game_pays(story: Teller) -> None:
    story.scene("The payout", "领赏")
    story.narrate(
        "In this world the game keeps the inventory. The event feed tells it what to pay.",
        "这个世界的背包由游戏保管，游戏从事件流得知该发什么。",
    )
    feed = await story.call("list_events", {}, host=True)
    [event] = (event for event in feed["events"] if event["type"] == "task_completed")
    story.server("list_events", feed, f"{event['type']}: {story.listed(event['rewards'])}")


async def play_at_the_table(story: Teller, world: World, quest: Json) -> None:
    [goal], receiver = quest["finish_requirements"], quest["finish_npc"]
    story.scene("The stage", "闯关")
    await _travel(story, lambda place: goal["stage_name"] in place.get("stages", []))
    await _attempt(story, goal)
    await _travel(story, lambda place: receiver in place.get("npcs", []))
    await turn_in(story, quest)
    story.scene("The shop", "采买")
    keepers = {npc.name for npc in world.npcs.values() if npc.shop}
    await _travel(story, lambda place: not keepers.isdisjoint(place.get("npcs", [])))
    await _buy(story)


def _route(places: Sequence[Json], start: str | None, is_goal: Callable[[Json], bool]) -> list[str]:
    """The fewest open links to a goal. Empty where one is there already, or none is in reach."""
    ahead = {place["name"]: place for place in places if not place.get("closed")}
    routes = deque((place, list[str]()) for place in places if place["name"] == start)
    while routes:
        place, route = routes.popleft()
        if is_goal(place):
            return route
        routes.extend((ahead.pop(n), [*route, n]) for n in place.get("links", []) if n in ahead)
    return []


async def _travel(story: Teller, is_goal: Callable[[Json], bool]) -> None:
    state = await story.call("get_table_state", {"full": True})
    for place in _route(state["places"], state.get("place"), is_goal):
        story.player(f"I walk to {place}.", f"我去{place}。")
        move = {"player": state["player"], "kind": "move", "location": place}
        leg = {
            "checks": [],
            "world_requirements": [move],
            "world_time_advance": {"minutes": _MINUTES_A_LEG},
        }
        moved = await story.call("dice_checks", leg)
        result = moved["places"][0]["result"]
        ruling = story.say(f"Move to {place}: {result}.", f"前往{place}：{result}。")
        story.server("dice_checks", moved, ruling, *_time(story, moved))


def _time(story: Teller, reply: Json) -> list[str]:
    day, (hour, minute) = reply["clock"]["day"], divmod(reply["clock"]["minute"], 60)
    time = f"{hour:02}:{minute:02}"
    happened = [event["label"] for event in reply.get("events", [])]
    return [story.say(f"It is day {day}, {time}.", f"现在是第 {day} 天 {time}。"), *happened]


async def _attempt(story: Teller, goal: Json) -> None:
    stage = goal["stage_name"]
    story.player(f"I take on {stage}.", f"我去闯{stage}。")
    for _ in range(_MOST_ATTEMPTS):
        tried = await story.call("attempt_stage", goal)
        loot = story.listed(tried.get("loot", []))
        found = story.say(f"Loot: {loot}.", f"战利品：{loot}。") if loot else ""
        story.server("attempt_stage", tried, _roll(story, tried), found, *_time(story, tried))
        if tried["cleared"]:
            return
        story.player("Again.", "再来。")
    raise UserError(f"{stage} was not cleared in {_MOST_ATTEMPTS} attempts. Is it too hard?")


def _roll(story: Teller, tried: Json) -> str:
    check, attribute = tried["check"], tried["attribute"]
    die, verdict = check["kept"], check["verdict"]
    if "dc" in check:
        total, dc = check["total"], check["dc"]
        return story.say(
            f"{attribute}: rolled {die}, total {total} against DC {dc}: {verdict}.",
            f"{attribute}：掷出 {die}，合计 {total}，难度 {dc}：{verdict}。",
        )
    most = check["threshold"]
    return story.say(
        f"{attribute}: rolled {die} against {most}: {verdict}.",
        f"{attribute}：掷出 {die}，目标 {most}：{verdict}。",
    )


async def _buy(story: Teller) -> None:
    say, state = story.say, await story.call("get_table_state", {})
    [(gold, held)] = state["purse"].items()
    unit, rate = min(state["ruleset"]["currency_units"].items(), key=lambda unit: unit[1])
    wares = [
        (shop["npc"], item, price)
        for shop in state["shops"]
        for item, price in shop["prices"].items()
        if 0 < price <= held and price % rate == 0
    ]
    if not wares:
        story.narrate(
            "No shop in reach has anything that you can afford.", "附近没有买得起的东西。"
        )
        return
    keeper, item, price = wares[0]
    quote = say(f"For you, {price:,} {gold}.", f"算你 {price:,} {gold}。")
    story.player(f"{keeper}, how much for the {item}?", f"{keeper}，{item}怎么卖？")
    story.npc(keeper, quote)
    action = {
        "player": state["player"],
        "type": "purchase",
        "target": item,
        "amount": str(price // rate),
        "unit": unit,
        "price_source": "gm_narrated",
        "evidence": quote,
    }
    proposed = await story.call("dice_checks", {"checks": [], "economy_actions": [action]})
    [offer] = proposed["purchases"]
    unpaid = say("No money moves until you agree.", "你点头之前不会扣钱。")
    story.server("dice_checks", proposed, f"{offer['proposal_id']}: {offer['state']}", unpaid)
    story.player("I'll take it.", "我要了。")
    decision = {"proposal_id": offer["proposal_id"], "decision": "accept"}
    settled = await story.call("settle_purchase", decision)
    paid = f"{settled['paid']:,} {gold}"
    story.server(
        "settle_purchase", settled, say(f"{item} is yours for {paid}.", f"花 {paid}买下了{item}。")
    )
