"""Which ending and reward a turn-in means, or why it can have none."""

from collections.abc import Iterator, Sequence

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import npc_if_chosen, npc_in_conversation
from mcp_npc_tasks.calls.progress import walks
from mcp_npc_tasks.calls.replies import Doubt, Refusal, Rejection, ask_to_clarify, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests.records import Quest
from mcp_npc_tasks.quests.rules.endings import (
    BETRAYED,
    Outlook,
    Way,
    betrayal,
    chosen_reward,
    lines_of,
)
from mcp_npc_tasks.quests.rules.terms import Lines, takes_in
from mcp_npc_tasks.quests.rules.tracking import can_betray
from mcp_npc_tasks.quests.views import choices_in_words, ending_views, objective_view
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.written import QuestEnding


def ending_chosen(
    call: Call, player: Player, quest: Quest, outlook: Outlook, name: str
) -> QuestEnding:
    """The ending of this name, or the only one that can be meant. It is open, and all is done."""
    world, ways, npc = call.world, outlook.ways, npc_if_chosen(call, player)
    if fold(name) == BETRAYED and not quest.terms.is_written:
        return _betrayal(call, player, quest, outlook)
    if not ways:
        message = call.say("This quest cannot be turned in yet.")
        raise _not_done(call, [Violation("no_open_ending", "task_id", message, _later(call))], ())
    here = [
        way
        for way in ways
        if takes_in(world, npc.name if npc else "", way.ending.receiver, player.reach.absent)
    ]
    meant = (
        [w for w in ways if fold(name) in (fold(w.ending.id), fold(w.ending.label))]
        if name
        else here or ways
    )
    if len(meant) != 1:
        raise ask_which_ending(call, quest, meant or ways, name)
    [way] = meant
    faults = [*_unmet(call, quest, way)]
    if way not in here and not walks(call):
        npc_in_conversation(call, player)  # with nobody there, that is the first thing to ask
        faults.insert(0, _wrong_npc(call, way.ending.receiver))
    if faults:
        raise _not_done(call, faults, [way])
    return way.ending


def ask_which_ending(
    call: Call, quest: Quest, ways: Sequence[Way], name: str, key: str = "ending"
) -> Refusal:
    """An ending that is not open is refused like one that does not exist."""
    ids = ", ".join(way.ending.id for way in ways)
    question = call.tell("Which ending does the player choose: {ids}?", ids=ids)
    reason = call.tell("{name!r} is not one of the endings.", name=name)
    doubt = Doubt(key, question, reason if name else None)
    endings = ending_views(call.world, quest.terms, ways)
    return ask_to_clarify(call.world.language, call.tool, [doubt], endings=endings)


def reward_chosen(call: Call, ending: QuestEnding, choice: str, key: str = "choice") -> Lines:
    """The reward that the player picks, where there is a choice."""
    if not ending.reward_choices:
        if choice:
            reason = call.tell("This quest has no reward to choose.")
            call.rejected.append(Rejection(key, "validation_failed", reason))
        return ()
    listed = {fold(choices_in_words(call.world, [x])): x for x in ending.reward_choices}
    if chosen := chosen_reward(call.world, ending, choice) or listed.get(fold(choice)):
        return lines_of(chosen)
    options = choices_in_words(call.world, ending.reward_choices)
    question = call.tell("Which does the player take: {options}?", options=options)
    reason = call.tell(
        "{choice!r} is not one of the choices. Send its item's name, or its number from 1.",
        choice=choice,
    )
    lines = [line for option in ending.reward_choices for line in lines_of(option)]
    doubt = Doubt(key, question, reason if choice else None)
    raise ask_to_clarify(call.world.language, call.tool, [doubt], reward_choices=lines)


def _betrayal(call: Call, player: Player, quest: Quest, outlook: Outlook) -> QuestEnding:
    taker = npc_in_conversation(call, player).name
    if can_betray(quest.terms, quest.npc, taker, outlook):
        return betrayal(call.world, quest.terms, quest.npc, taker, outlook.is_ready)
    message = call.tell(
        "The player has no object of this quest to give away to {taker}.", taker=taker
    )
    fix = call.tell("Leave ending out.")
    raise _not_done(call, [Violation("no_betrayal", "ending", message, fix)], ())


def _later(call: Call) -> str:
    return call.tell("The player must come back later.")


def _wrong_npc(call: Call, receiver: str) -> Violation:
    message = call.say("This quest ends with {receiver}.", receiver=receiver)
    fix = call.tell("The player must talk to {receiver}.", receiver=receiver)
    if call.caller.npc:
        fix += call.tell(" That takes another conversation.")
    return Violation("wrong_npc", "finish_npc", message, fix)


def _unmet(call: Call, quest: Quest, way: Way) -> Iterator[Violation]:
    missing = [each for each in way.progress if not each.met]
    for each in missing:
        message, fix = kind_of(each.step.action).unmet(call.world, each.step, each.have)
        if quest.terms.in_order and each is missing[-1]:
            fix += call.tell(" A step counts only after the one before it.")
        yield Violation("objective_unmet", each.step.action, message, fix)


def _not_done(call: Call, faults: Sequence[Violation], ways: Sequence[Way]) -> Refusal:
    next_step = call.tell(
        "Nothing was paid. Tell the player what is missing; their word does not change it."
    )
    missing = [objective_view(call.world, x) for way in ways for x in way.progress if not x.met]
    return refuse_violations(faults, next_step, "rule_violation", missing=missing)
