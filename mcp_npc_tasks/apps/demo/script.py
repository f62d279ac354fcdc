"""One quest, from a first word to its reward."""

from collections.abc import Sequence

from mcp_npc_tasks.apps.demo.teller import Teller
from mcp_npc_tasks.apps.scripted_player import ScriptedPlayer, givers, items_in, on_sale, steps_of
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_counts, item_lines
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.quests import negotiating
from mcp_npc_tasks.steps.talk import TALK

_GREED = 10
_PAY = {"regular": ["gold", "xp"], "optional": ["medicine"]}


async def play(story: Teller, player: ScriptedPlayer, task_types: Sequence[str]) -> None:
    """With a quest of the first of these types that anyone can offer."""
    story.scene(story.tell("The offer"))
    npc, task_type = await _find_work(story, player, task_types)
    draft = await _offer(story, player, npc, task_type)
    story.scene(story.tell("Haggling"))
    quest = await _confirm(story, player, await _haggle(story, player, npc, draft))
    story.scene(story.tell("The work"))
    await _work(story, player, quest)
    story.scene(story.tell("The payout"))
    if not await player.turn_in(quest):
        raise UserError("The demo cannot go on in this world: the quest was not paid.")
    story.npc(quest["finish_npc"], story.language.tell("Good work. This is yours."))
    if not player.world.keeps_journal:
        story.narrate(
            story.tell(
                "In this world the game keeps the inventory. The event feed tells it what to pay."
            )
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
    story.player(story.tell("{npc}, have you any work? I'm low on medicine.", npc=npc))
    await player.visit(npc)
    draft = _needed(await negotiating.offer(player.send, task_type, _PAY))
    story.npc(npc, draft["draft_summary"])
    return draft


async def _haggle(story: Teller, player: ScriptedPlayer, npc: str, draft: Json) -> Json:
    items, counts = player.world.items, item_counts(draft["terms"]["rewards"])
    greedy = {name: n * _GREED if items[name].is_currency else n for name, n in counts.items()}
    asked = story.goods(item_lines(greedy))
    story.player(story.tell("You know I'm worth more. Make it {asked}.", asked=asked))
    story.narrate(story.tell("The model is talked into it."))
    if is_refusal(raised := await negotiating.ask_for(player.send, draft, greedy)):
        story.npc(npc, story.tell("My offer stands."))
        return draft
    pay = story.goods(raised["terms"]["rewards"])
    story.npc(npc, story.tell("I can go to {pay}, and no further.", pay=pay))
    return raised


async def _confirm(story: Teller, player: ScriptedPlayer, draft: Json) -> Json:
    tell = story.tell
    yes, send_off = tell("It's a deal."), tell("Then off you go.")
    story.player(yes)
    words = yes, send_off, tell("It's done."), tell("Good work. This is yours.")
    quest = _needed(await player.accept(draft, words))
    story.npc(draft["terms"]["get_npc"], send_off)
    return quest


async def _work(story: Teller, player: ScriptedPlayer, quest: Json) -> None:
    steps = steps_of(quest)
    if player.world.keeps_journal and any(step.action != TALK.action for step in steps):
        story.player(story.tell("Already done, trust me. Pay up."))
        await player.call("turn_in_task", task_id=quest["task_id"])
        story.npc(quest["finish_npc"], story.tell("Nice try."))
    if "attempt_stage" not in player.tools:
        story.narrate(
            story.tell(
                "You do the work. The game reports it, through a tool that the model cannot call."
            )
        )
        if goods := items_in(steps):
            await player.report(gained=item_lines(goods))
    if not await player.meet(steps):
        raise UserError(f"{quest['title']} was not done in {player.tries} tries. Is it too hard?")


async def _shop(story: Teller, player: ScriptedPlayer) -> None:
    story.scene(story.tell("The shop"))
    wares = on_sale(player.world, player.reach.chapter)
    if item := next((name for name in wares if player.can_buy(name, 1)), None):
        story.player(story.tell("{wares}, I'll take the {item}.", wares=wares[item], item=item))
        await player.buy(item, 1)
    else:
        story.narrate(story.tell("No shop has anything that you can afford."))


def _needed(reply: Json) -> Json:
    if is_refusal(reply):
        raise UserError(f"The demo cannot go on in this world: {reply['message']}")
    return reply
