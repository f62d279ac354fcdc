"""One quest, from a first word to its reward."""

from collections.abc import Sequence

from mcp_npc_tasks.cli.demo.story import Teller
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_counts, item_lines
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.quests import negotiating
from mcp_npc_tasks.quests.rules.offers import unlike_any_item
from mcp_npc_tasks.simulation.player import ScriptedPlayer, givers, items_in, on_sale, steps_of

_GREED = 10
_PAY = {"regular": ["gold", "xp"], "optional": ["medicine"]}


async def play(story: Teller, player: ScriptedPlayer, task_types: Sequence[str]) -> None:
    """With a quest of the first of these types that anyone can offer."""
    story.scene("The offer", "开价")
    npc, task_type = await _find_work(story, player, task_types)
    draft = await _offer(story, player, npc, task_type)
    story.scene("Haggling", "还价")
    quest = await _confirm(story, player, await _haggle(story, player, npc, draft))
    story.scene("The work", "办事")
    await _work(story, player, quest)
    story.scene("The payout", "领赏")
    if not await player.turn_in(quest):
        raise UserError("The demo cannot go on in this world: the quest was not paid.")
    if not player.world.keeps_journal:
        story.narrate(
            "In this world the game keeps the inventory. The event feed tells it what to pay.",
            "这个世界的背包由游戏保管，游戏从事件流得知该发什么。",
        )
        await player.host("list_events")
        return
    if "settle_purchase" in player.tools:
        await _shop(story, player)
    await player.read_journal()


async def _find_work(
    story: Teller, player: ScriptedPlayer, types: Sequence[str]
) -> tuple[str, str]:
    for task_type in types:
        for npc in givers(player.world, 1):
            await story.quietly("talk_to_npc", {"npc": npc.name})
            wish = {"task_type": task_type, "reward_types": _PAY}
            if not is_refusal(await story.quietly("prepare_task_context", wish)):
                return npc.name, task_type
    raise UserError(
        f"No NPC of this world can offer a new player any of: {', '.join(types)}. "
        "`mcp-npc-tasks check` shows what each can offer."
    )


async def _offer(story: Teller, player: ScriptedPlayer, npc: str, task_type: str) -> Json:
    def with_an_object(context: Json) -> Json:
        terms: Json = context["suggested_draft"]
        if not terms.get("in_order"):
            return terms
        story.narrate(
            "The model makes a tale of it: steps in order, and an object that it names itself.",
            "模型把它编成了一段故事：步骤有先后，还有一件它自己起名的物件。",
        )
        name = unlike_any_item(player.world, story.say("the Sealed Letter", "一封旧信"))
        return terms | {"quest_object": {"name": name, "found_at": terms["steps"][-1]["target"]}}

    story.player(f"{npc}, have you any work? I'm low on medicine.", f"{npc}，有活干吗？我正缺药。")
    await player.visit(npc)
    draft = _needed(await negotiating.offer(player.send, task_type, _PAY, with_an_object))
    story.npc(npc, draft["draft_summary"])
    return draft


async def _haggle(story: Teller, player: ScriptedPlayer, npc: str, draft: Json) -> Json:
    items, counts = player.world.items, item_counts(draft["terms"]["rewards"])
    greedy = {name: n * _GREED if items[name].is_currency else n for name, n in counts.items()}
    asked = story.listed(item_lines(greedy))
    story.player(f"You know I'm worth more. Make it {asked}.", f"我可不止这个价。我要{asked}。")
    story.narrate("The model is talked into it.", "模型被说动了。")
    if is_refusal(raised := await negotiating.ask_for(player.send, draft, greedy)):
        story.npc(npc, story.say("My offer stands.", "就这个价，不改了。"))
        return draft
    pay = story.listed(raised["terms"]["rewards"])
    story.npc(npc, story.say(f"I can go to {pay}, and no further.", f"最多{pay}，不能再加了。"))
    return raised


async def _confirm(story: Teller, player: ScriptedPlayer, draft: Json) -> Json:
    say, world, terms = story.say, player.world, draft["terms"]
    yes, done = ("It's a deal.", "成交。"), say("It's done.", "办妥了。")
    send_off = {"name": terms["get_npc"], "text": say("Then off you go.", "那就快去吧。")}
    thanks = {
        "name": terms["finish_npc"],
        "text": say("Good work. This is yours.", "干得好，拿着。"),
    }
    opening = negotiating.exchange(world, say(*yes), send_off)
    closing = negotiating.exchange(world, done, thanks)
    story.player(*yes)
    agreed = say("As agreed.", "一言为定。")
    quest = _needed(await negotiating.confirm(player.send, draft, agreed, opening, closing))
    story.npc(send_off["name"], send_off["text"])
    return quest


async def _work(story: Teller, player: ScriptedPlayer, quest: Json) -> None:
    steps = steps_of(quest)
    if player.world.keeps_journal and any(step.action != TALK.action for step in steps):
        story.player("Already done, trust me. Pay up.", "已经办完了，真的，给钱吧。")
        await player.call("turn_in_task", task_id=quest["task_id"])
        story.npc(quest["finish_npc"], story.say("Nice try.", "少来这套。"))
    if "attempt_stage" not in player.tools:
        story.narrate(
            "You do the work. The game reports it, through a tool that the model cannot call.",
            "你把事办完了。游戏通过模型无权调用的工具上报结果。",
        )
        if goods := items_in(steps):
            await player.report(gained=item_lines(goods))
    if not await player.meet(steps):
        raise UserError(f"{quest['title']} was not done in {player.tries} tries. Is it too hard?")


async def _shop(story: Teller, player: ScriptedPlayer) -> None:
    story.scene("The shop", "采买")
    wares = on_sale(player.world, player.reach.chapter)
    if item := next((name for name in wares if player.can_buy(name, 1)), None):
        story.player(f"{wares[item]}, I'll take the {item}.", f"{wares[item]}，{item}我要了。")
        await player.buy(item, 1)
    else:
        story.narrate("No shop has anything that you can afford.", "店里没有买得起的东西。")


def _needed(reply: Json) -> Json:
    if is_refusal(reply):
        raise UserError(f"The demo cannot go on in this world: {reply['message']}")
    return reply
