"""Doing what the player chose, through the tools that a model would use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from mcp_npc_tasks.calls.composition import Json
from mcp_npc_tasks.converse.dealings import Dealings
from mcp_npc_tasks.converse.rules.buttons import (
    Act,
    Press,
    closings,
    label,
    listed,
    quest_seal,
    quests_for,
)
from mcp_npc_tasks.converse.rules.meeting import Meeting, room_to_haggle
from mcp_npc_tasks.converse.rules.outcome import (
    Outcome,
    changed_offer,
    not_done,
    outcome_of,
    reminding,
    standing_offer,
    still_to_do,
)
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.quests import negotiating
from mcp_npc_tasks.quests.rules.endings import BETRAYED
from mcp_npc_tasks.readers.lines import Moment, StockLine, default_line, stock_line
from mcp_npc_tasks.world.model import Npc, World


@dataclass(frozen=True, slots=True)
class Wish:
    """What the player wants of a new quest."""

    task_types: Sequence[str] = ()  # labels; with none, any that suits the NPC
    reward_types: Sequence[str] = ()


async def act(
    dealings: Dealings, meeting: Meeting, press: Press, wish: Wish | None = None
) -> Outcome:
    """Does it if it can be done, and only to what the player had before them."""
    world, offer, chosen = dealings.world, meeting.offer, press.act
    if chosen is Act.TURN_IN:
        return await _turn_in(dealings, meeting, press)
    if chosen in (Act.REMIND, Act.GIVE_UP, Act.BETRAY):
        return await _act_on_quest(dealings, meeting, press)
    if chosen is Act.ASK_FOR_WORK and offer:
        return Outcome(Moment.OFFER, standing_offer(world, offer), line=offer.get("reason", ""))
    if offer and (press.seal != meeting.seal if press.seal else meeting.has_changed):
        return changed_offer(world, offer)
    if chosen in (Act.ASK_FOR_WORK, Act.OTHER_WORK):
        return await _offer_work(dealings, meeting, wish or Wish())
    if offer is None:
        message = world.say("No offer is open.")
        return not_done(Moment.NO_WORK, "no_pending_draft", message)
    if chosen is Act.HAGGLE:
        return await _haggle(dealings, offer)
    if chosen is Act.ACCEPT:
        return await _accept(dealings, offer)
    return _result(dealings, await dealings.send("cancel_agent_task", negotiating.as_seen(offer)))


async def _accept(dealings: Dealings, offer: Json) -> Outcome:
    """An offer that other quests or an edit have overtaken is withdrawn, not left on the table."""
    reply = await _confirm(dealings, offer)
    if reply["status"] not in ("validation_failed", "state_conflict") or "pending_draft" in reply:
        return _result(dealings, reply)
    await dealings.send("cancel_agent_task", negotiating.as_seen(offer))
    message = dealings.world.say("That offer no longer holds.")
    return Outcome(
        Moment.NO_WORK, line=message, refused={"status": reply["status"], "message": message}
    )


def _result(dealings: Dealings, reply: Json, otherwise: Moment = Moment.NO_WORK) -> Outcome:
    if reply["status"] == "state_conflict" and "pending_draft" in reply:
        return changed_offer(dealings.world, reply["pending_draft"])
    if is_refusal(reply):
        return not_done(otherwise, reply["status"], reply["message"])
    return outcome_of(dealings.world, dealings.happened)


async def _offer_work(dealings: Dealings, meeting: Meeting, wish: Wish) -> Outcome:
    """Written quests come first, each in turn. One that was declined waits behind the wants."""
    world, ids = dealings.world, [entry["quest"] for entry in meeting.written]
    fresh = [entry["quest"] for entry in meeting.written if not entry.get("declined")]
    if meeting.offer:
        shown = meeting.offer.get("quest")
        fresh = fresh[fresh.index(shown) + 1 :] if shown in fresh else []
        ids = [id for id in ids if id != shown]
    if wish.task_types:  # a written quest is of no type, so it may not be what was asked for
        fresh = []
    if fresh or not await _offer_a_want(dealings, meeting, wish):
        for id in (fresh or ids)[:1]:
            await dealings.send("draft_agent_task", {"quest": id})
    if dealings.happened:
        return outcome_of(world, dealings.happened)
    message = meeting.talk.get("no_work") or world.say("I have no such work for you now.")
    return not_done(Moment.NO_WORK, "rule_violation", message)


async def _offer_a_want(dealings: Dealings, meeting: Meeting, wish: Wish) -> bool:
    """Tries the type of what the NPC wants, then their others, then any that were wished for."""
    world, wanted = dealings.world, meeting.talk.get("wants")
    regular = world.kinds.label_all([world.gold.kind, world.xp.kind])
    rewards = {"regular": regular, "optional": list(wish.reward_types)}
    own = [wanted["task_type"], *meeting.task_types] if wanted else []
    fitting = (each for each in own if each in wish.task_types or not wish.task_types)
    send = partial(dealings.send, stock_words=True)
    for task_type in dict.fromkeys([*fitting, *wish.task_types]):
        if not is_refusal(await negotiating.offer(send, task_type, rewards)):
            return True
    return False


async def _haggle(dealings: Dealings, offer: Json) -> Outcome:
    world = dealings.world
    if more := room_to_haggle(offer):
        reply = await negotiating.ask_more(dealings.send, world, offer, more)
        if dealings.happened or reply["status"] in ("state_conflict", "no_pending_draft"):
            return _result(dealings, reply)
    why = world.say("The pay can go no higher.")
    refusal = {"status": "bargain_limit_exceeded", "message": why}
    return Outcome(Moment.LAST_OFFER, standing_offer(world, offer), refusal)


async def _confirm(dealings: Dealings, offer: Json) -> Json:
    """Confirms in the NPC's own words or, should those break a rule, in the plainest."""
    world, terms = dealings.world, offer["terms"]
    if "quest" in offer:
        return await dealings.send("confirm_agent_task", negotiating.as_seen(offer))
    opener, closer = (world.npcs.get(terms[key], dealings.npc) for key in ("get_npc", "finish_npc"))
    plain = world.say("As agreed.")
    fits = len(offer["draft_summary"]) <= world.longest_description

    async def confirm(description: str, opening: StockLine, closing: StockLine) -> Json:
        return await negotiating.confirm(
            partial(dealings.send, stock_words=True),
            offer,
            description,
            _dialogue(world, Act.ACCEPT, opener, opening),
            _dialogue(world, Act.TURN_IN, closer, closing),
        )

    reply = await confirm(
        offer["draft_summary"] if fits else plain,
        stock_line(world, opener, Moment.ACCEPTED, dealings.occasion),
        stock_line(world, closer, Moment.DONE),
    )
    if reply["status"] != "validation_failed":
        return reply
    defaults = (StockLine(default_line(world, each)) for each in (Moment.ACCEPTED, Moment.DONE))
    return await confirm(plain, *defaults)


def _dialogue(world: World, players: Act, npc: Npc, line: StockLine) -> list[Json]:
    answer = {"name": npc.name, "title": npc.title, "emotion": line.emotion, "text": line.text}
    return negotiating.exchange(world, label(world, players), answer)


async def _turn_in(dealings: Dealings, meeting: Meeting, press: Press) -> Outcome:
    world, say, ways = dealings.world, dealings.world.say, closings(meeting)
    meant = [way for way in ways if way.fits(press)]
    # A choice between endings is never made for the player, even if only one is ready.
    if len(meant) == 1 and (press.seal or len(meeting.endings_here(meant[0].quest)) == 1):
        [way] = meant
        return await _close(dealings, way.quest["task_id"], way.ending.get("ending"), way.number)
    if press.seal:
        message = say("That job cannot be turned in now.")
        return not_done(Moment.NOT_DONE, "state_conflict", message)
    if meeting.in_hand and not ways:
        quest = min(meeting.in_hand, key=lambda quest: not meeting.endings_here(quest))
        return not_done(Moment.NOT_DONE, "rule_violation", still_to_do(world, quest))
    if not ways:
        message = say("You have nothing to turn in with me.")
        return not_done(Moment.NO_WORK, "rule_violation", message)
    if len(ready := {way.quest["task_id"]: way.quest["title"] for way in ways}) > 1:
        titles = say("; ").join(ready.values())
        question = say("Which job do you mean: {titles}?", titles=titles)
    elif all(way.number for way in ways) and len(meeting.endings_here(ways[0].quest)) == 1:
        names = listed(world, [line for way in ways for line in way.taken])
        question = say("Choose your reward: {names}.", names=names)
    else:
        question = say("Which is it to be?")
    return not_done(Moment.DONE, "needs_clarification", question)


async def _close(dealings: Dealings, task_id: str, ending: str | None, reward: int = 0) -> Outcome:
    """Turns the quest in or, where the game keeps the journal, names what the game is to report."""
    named = {"task_id": task_id, "ending": ending, "choice": str(reward or "")}
    ended = {key: own for key, own in named.items() if own}
    if not dealings.world.keeps_journal:
        return Outcome(Moment.DONE, hand_in=ended)
    return _result(dealings, await dealings.send("turn_in_task", ended), Moment.NOT_DONE)


async def _act_on_quest(dealings: Dealings, meeting: Meeting, press: Press) -> Outcome:
    world, quests = dealings.world, quests_for(meeting, press.act)
    meant = [quest for quest in quests if press.seal in ("", quest_seal(quest))]
    if len(meant) != 1:
        message = world.say("I don't know which job you mean.")
        return not_done(Moment.NOT_DONE, "state_conflict", message)
    [quest] = meant
    if press.act is Act.REMIND:
        return reminding(world, quest)
    if press.act is Act.BETRAY:
        return await _close(dealings, quest["task_id"], BETRAYED)
    return _result(dealings, await dealings.send("abandon_task", {"task_id": quest["task_id"]}))
