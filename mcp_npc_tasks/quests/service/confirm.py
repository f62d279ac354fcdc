"""confirm_agent_task: the moment at which a quest begins to exist."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from mcp_npc_tasks.calls.call import STOCK_WORDS, Call
from mcp_npc_tasks.calls.lookups import calling_player, require_sent
from mcp_npc_tasks.calls.replies import Refusal, Rejection, refuse_violations
from mcp_npc_tasks.players.relations import charge
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.arguments import Confirm, SpokenLine
from mcp_npc_tasks.quests.formats import draft_arguments, located, to_fields
from mcp_npc_tasks.quests.offers.available import (
    limit_reached,
    out_of_allowance,
    out_of_talk,
    type_violation,
)
from mcp_npc_tasks.quests.offers.checks import violations
from mcp_npc_tasks.quests.offers.repair import repair
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.limits import Allowance, cost_of
from mcp_npc_tasks.quests.records import Draft, Quest, quest_from
from mcp_npc_tasks.quests.replies import Confirmed
from mcp_npc_tasks.quests.rules.endings import written_script
from mcp_npc_tasks.quests.rules.terms import Terms, reward_value
from mcp_npc_tasks.quests.seals import seal_of
from mcp_npc_tasks.quests.service.meeting import (
    giver_of,
    meet,
    named_draft,
    require_shown,
    require_type,
    situation_of,
)
from mcp_npc_tasks.quests.service.publishing import publish
from mcp_npc_tasks.quests.service.written import is_on_offer, reject_unused
from mcp_npc_tasks.quests.views import promise_view, summary
from mcp_npc_tasks.quests.words.dialogue import Dialogue, Utterance
from mcp_npc_tasks.quests.words.script import Proofreader, Words, as_seen

_OF_NAMES = (
    "unknown_",
    "not_a_reward",
    "difficulty_not_offered",
    "wrong_action",
    "not_in_this_world",
    "real_item",
    "object_taken",
)
_OF_PAY = ("over_budget", "too_much_xp", "win_already_promised", "daily_value_limit")


async def confirm_agent_task(call: Call, sent: Confirm) -> Confirmed:
    draft = await named_draft(call, sent.draft_id, or_already="confirmed")
    require_shown(call, draft, sent.seal, sent.version)
    if draft.current.terms.is_written:
        return await _confirm_written(call, sent, draft)
    require_sent(call, sent)
    words = _words(sent, draft)
    if draft.status == "confirmed":
        quest = quest_from(await call.tx.one(tables.QUEST_OF_DRAFT, draft_id=draft.id))
        return _confirmed_before(call, quest, words)
    meeting = await meet(call, await calling_player(call), giver_of(call.world, draft.npc))
    _require_still_fair(call, situation_of(meeting, draft), draft)
    _require_room(meeting.situation, draft)
    await _require_fit_words(call, draft, words)
    terms = replace(draft.current.terms, title=words.title)
    if call.options.ask_player:
        _require_the_players_yes(call, draft, terms)
    quest = await publish(call, meeting.player, draft, terms, words.script(call.world))
    await charge(
        call.tx, meeting.relation, call.now, cost_of(call.world, terms, quest.reward_value)
    )
    return _confirmed(call, quest)


async def _confirm_written(call: Call, sent: Confirm, draft: Draft) -> Confirmed:
    reject_unused(call, (key for key in asdict(_words(sent, draft)) if getattr(sent, key)))
    if draft.status == "confirmed":
        return _confirmed(
            call, quest_from(await call.tx.one(tables.QUEST_OF_DRAFT, draft_id=draft.id))
        )
    player, terms = await calling_player(call), draft.current.terms
    # First, since a quest that expires now may close this one.
    meeting = await meet(call, player, giver_of(call.world, draft.npc))
    if not await is_on_offer(call, player, draft, meeting.quests):
        raise Refusal(
            "state_conflict",
            call.tell("That offer no longer holds."),
            call.tell("Tell the player so, and call cancel_agent_task."),
        )
    if full := limit_reached(meeting.situation, terms.task_type):
        raise refuse_violations([full])
    if call.options.ask_player:
        _require_the_players_yes(call, draft, terms)
    if terms.written_id in player.facts.of("declined"):
        await player.facts.set(call.tx, "declined", terms.written_id, 0)
    return _confirmed(
        call, await publish(call, player, draft, terms, written_script(call.world, terms))
    )


def _confirmed(call: Call, quest: Quest) -> Confirmed:
    return Confirmed(
        **dict(promise_view(call.world, quest)),
        next=call.tell("The quest is saved. Tell the player so, in character."),
    )


def _require_still_fair(call: Call, situation: Situation, draft: Draft) -> None:
    """Checks the terms again: the world may have been edited, and other quests promised."""
    world, terms = call.world, draft.current.terms
    require_type(call, terms)
    unlimited = replace(situation, allowance=Allowance(), finished=frozenset([terms.follows]))
    keeps_its_price = draft.is_inherited and reward_value(world, terms) <= draft.current.ceiling
    checked = _OF_NAMES if keeps_its_price else _OF_NAMES + _OF_PAY
    faults = [v for v in violations(unlimited, terms) if v.code.startswith(checked)]
    if faults:
        anew = replace(unlimited, allowance=situation.allowance, first_offer=None)
        is_possible = draft.npc in world.npcs and not type_violation(anew, terms.task_type)
        mended = repair(anew, terms) if is_possible else None
        next_step = call.tell(
            "This offer no longer holds, and is not published. Tell the player; for a new offer "
            "call draft_agent_task, with suggestion if there is one."
        )
        suggestion = mended and draft_arguments(world, draft.npc, mended)
        raise refuse_violations(
            located(world, to_fields(terms), faults), next_step, suggestion=suggestion
        )


def _require_room(situation: Situation, draft: Draft) -> None:
    """Checks the limits again, since other quests may have used them up."""
    terms, value = draft.current.terms, reward_value(situation.world, draft.current.terms)
    fault = limit_reached(situation, terms.task_type)
    if fault is None and situation.is_out_of_talk(terms):
        fault = out_of_talk(situation)
    if fault is None and situation.within_allowance(terms, value) < value:
        fault = out_of_allowance(situation, terms)
    if fault:
        next_step = situation.world.tell(
            "The quest is not published. {draft} stays pending; tell the player why.",
            draft=draft.reference,
        )
        raise refuse_violations([fault], next_step)


def _dialogue(lines: Sequence[SpokenLine]) -> Dialogue:
    return tuple(Utterance(line.name, line.title, line.text, line.emotion) for line in lines)


def _words(sent: Confirm, draft: Draft) -> Words:
    dialogues = _dialogue(sent.get_dialogue), _dialogue(sent.finish_dialogue)
    return as_seen(Words(sent.title or draft.current.terms.title, sent.description, *dialogues))


async def _require_fit_words(call: Call, draft: Draft, words: Words) -> None:
    world = call.world
    recent = await call.tx.all(
        tables.RECENT_SPEECHES, player=call.caller.player, limit=world.settings.words.recent_quests
    )
    heard = [row[column] for row in recent for column in ("get_speech", "finish_speech")]
    if STOCK_WORDS in call.caller.roles:
        heard = []
    *earlier, final = (version.terms for version in draft.versions)
    reader = Proofreader(world, final, earlier, heard)
    if faults := reader.violations(words):
        mended = reader.mended(words, partial(summary, world))
        next_step = (
            call.tell(
                "The quest is not published yet. Call confirm_agent_task again with suggestion, "
                "or with each fix applied."
            )
            if mended
            else call.tell(
                "The quest is not published yet. Call confirm_agent_task again with each fix "
                "applied."
            )
        )
        suggestion = mended and {
            "draft_id": draft.reference,
            "seal": seal_of(draft),
            **asdict(mended),
        }
        raise refuse_violations(faults, next_step, suggestion=suggestion)


def _confirmed_before(call: Call, quest: Quest, words: Words) -> Confirmed:
    """A published quest keeps its words, and a caller who sent others is told so."""
    sent = {"title": words.title, **asdict(words.script(call.world))}
    kept = {"title": quest.terms.title, **asdict(quest.script)}
    if not (unused := [key for key in sent if sent[key] != kept[key]]):
        return _confirmed(call, quest)
    reason = call.tell("The quest keeps its first words.")
    call.rejected.extend(Rejection(key, "state_conflict", reason) for key in unused)
    return Confirmed(
        **dict(promise_view(call.world, quest)),
        next=call.tell(
            "The quest was saved before, and its words cannot change: the new ones were not used."
        ),
    )


def _require_the_players_yes(call: Call, draft: Draft, terms: Terms) -> None:
    offer = summary(call.world, terms)
    question = call.say("Accept this quest from {npc}?\n{offer}", npc=draft.npc, offer=offer)
    if call.ask_player(question) not in ("accept", None):
        raise Refusal(
            "forbidden",
            call.tell("The player was asked and did not accept."),
            call.tell(
                "{draft} is still pending. Ask what they want; announce no quest.",
                draft=draft.reference,
            ),
        )
