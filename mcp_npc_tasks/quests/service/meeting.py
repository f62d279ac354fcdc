"""Where a player and an NPC stand, and the draft that lies between them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.clock import clock_of
from mcp_npc_tasks.calls.lookups import calling_player, npc_in_conversation
from mcp_npc_tasks.calls.pay import earnings_of, other_promises
from mcp_npc_tasks.calls.progress import walks
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.calls.replies import Refusal, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.relations import Relation, load_relation
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.offers.available import possible_types, win_promised
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.effort import Claims, after_promise, gain_of, room_beside
from mcp_npc_tasks.quests.pay.limits import allowance
from mcp_npc_tasks.quests.records import DRAFT, Draft, Quest, drafts_from
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.seals import seal_of
from mcp_npc_tasks.quests.service.active import open_quests
from mcp_npc_tasks.quests.service.following import quests_with_status
from mcp_npc_tasks.quests.service.wanting import past_with
from mcp_npc_tasks.quests.views import draft_view
from mcp_npc_tasks.world.model import ItemLine, Npc, World
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.ruleset.model import MINUTES_A_DAY
from mcp_npc_tasks.world.step import Promise


@dataclass(frozen=True, slots=True)
class Meeting:
    player: Player
    relation: Relation
    situation: Situation
    recently_refused: bool
    quests: Sequence[Quest]  # the player's open ones


async def meet(call: Call, player: Player, npc: Npc) -> Meeting:
    """Enough to judge terms. To choose a want, go on with `with_past`."""
    quests = await open_quests(call, player)
    relation = await load_relation(call.tx, player.id, npc, call.now)
    priced = [quest for quest in quests if not quest.terms.is_written]
    active = [quest for quest in quests if quest.is_active]
    left = allowance(call.world, player.reach.chapter, relation.today, len(active))
    seed = zlib.crc32(f"{relation.drafts_made}/{player.id}/{npc.name}".encode())
    situation = Situation(
        call.world,
        npc,
        player.reach,
        relation.affinity,
        seed,
        left,
        held=player.held,
        hosted=player.hosted,
        claims=await _claims(call, player, priced),
        objects=frozenset(fold(q.terms.quest_object.name) for q in quests if q.terms.quest_object),
        clock=clock_of(call, player),
        walks=walks(call),
    )
    sulk = 60 * call.world.settings.bargaining.refusal_minutes
    refused = relation.refused_at is not None and call.now < relation.refused_at + sulk
    return Meeting(player, relation, situation, refused, quests)


async def with_past(call: Call, meeting: Meeting) -> Meeting:
    situation = meeting.situation
    past = await past_with(call, meeting.player, situation.giver, meeting.quests, meeting.relation)
    return replace(meeting, situation=replace(situation, past=past))


async def _claims(call: Call, player: Player, quests: Sequence[Quest]) -> Claims:
    world = call.world
    # Where the game has never reported a quest done, each is taken to be done after a day.
    recent = [quest for quest in quests if call.now < quest.confirmed_at + 60 * MINUTES_A_DAY]
    is_in_doubt = not world.keeps_journal and len(recent) < len(quests)
    if is_in_doubt and not await quests_with_status(call, "completed", 1):
        quests = recent
    postings = (_as_terms(world, promise) for promise in await other_promises(call, player))
    claims = Claims(earnings_of(call, player), tuple(postings))
    for quest in quests:
        claims = after_promise(world, claims, quest.terms)
    return claims


def _as_terms(world: World, promise: Promise) -> Terms:
    rewards = (ItemLine(world.gold.name, promise.gold),)
    return Terms(world.settings.limits.daily_value_of, rewards=rewards, steps=promise.steps)


async def judge_promise(call: Call, player: Player, promise: Promise) -> Violation | None:
    """Refuses a posting whose reward, on top of other promises, would pay for a win twice."""
    situation = (await meet(call, player, giver_of(call.world, promise.npc))).situation
    terms = _as_terms(call.world, promise)
    room = room_beside(call.world, player.reach, situation.affinity, situation.claims, terms)
    if room is None or gain_of(call.world, terms) <= room[0]:
        return None
    return win_promised(call.world, room[1])


async def meet_current_npc(call: Call) -> Meeting:
    player = await calling_player(call)
    return await with_past(call, await meet(call, player, npc_in_conversation(call, player)))


def refuse_type(situation: Situation, reason: Violation, *others: Violation) -> Refusal:
    world = situation.world
    possible = world.task_types.label_all(possible_types(situation))
    if possible:
        next_step = world.tell("Call prepare_task_context with one of possible_types.")
    else:
        next_step = world.tell(
            "Offer no quest now; tell the player why. list_tasks shows what they hold."
        )
    return refuse_violations([reason, *others], next_step, possible_types=possible)


async def named_draft(call: Call, draft_id: str, *, or_already: str = "pending") -> Draft:
    """The pending draft with this id. Another player's is refused like one that never existed."""
    number = number_of(DRAFT, draft_id)
    rows = await call.tx.all(tables.DRAFT, id=number or 0, player=call.caller.player)
    for draft in drafts_from(rows):
        if draft.status in ("pending", or_already):
            require_npc(call, draft.npc)
            return draft
    raise await _no_pending_draft(call, draft_id)


def require_shown(call: Call, draft: Draft, seal: str, version: int | None = None) -> None:
    """Refuses to act on terms other than those that the caller has seen, where it names them."""
    if fold(seal) not in ("", seal_of(draft)) or version not in (None, 0, len(draft.versions)):
        raise Refusal(
            "state_conflict",
            call.tell(
                "The terms of {draft} are not the ones that were shown.", draft=draft.reference
            ),
            call.tell(
                "Nothing changed. Tell the player the present terms, and wait for a new answer."
            ),
            pending_draft=draft_view(call.world, draft) if draft.status == "pending" else None,
        )


def situation_of(meeting: Meeting, draft: Draft) -> Situation:
    """Today's situation, with the chapter, affinity and first offer of the draft."""
    today = meeting.situation
    reach = replace(today.reach, chapter=draft.chapter)
    return replace(today, reach=reach, affinity=draft.affinity, first_offer=draft.first_offer)


def giver_of(world: World, name: str) -> Npc:
    """The NPC of this name, or a stand-in for one who has since left the world."""
    return world.npcs.get(name) or Npc(name)


async def _no_pending_draft(call: Call, draft_id: str) -> Refusal:
    message = call.tell("{draft_id!r} is not a pending draft.", draft_id=draft_id)
    drafts = drafts_from(await call.tx.all(tables.PENDING_DRAFTS, player=call.caller.player))
    pending = [draft for draft in drafts if call.caller.npc in (None, draft.npc)]
    if not pending:
        next_step = call.tell(
            "No offer is open. To make one, call prepare_task_context, then draft_agent_task."
        )
        return Refusal("no_pending_draft", message, next_step)
    npc = call.caller.npc or (await calling_player(call)).npc
    draft = max(pending, key=lambda draft: (draft.npc == npc, draft.id))
    next_step = call.tell(
        "The pending draft is {draft}, from {npc}. Use it if you meant it.",
        draft=draft.reference,
        npc=draft.npc,
    )
    return Refusal(
        "no_pending_draft", message, next_step, pending_draft=draft_view(call.world, draft)
    )


def require_npc(call: Call, name: str) -> None:
    """Refuses to act as this NPC in a conversation that is fixed to another."""
    if (fixed := call.caller.npc) not in (None, name):
        raise Refusal(
            "forbidden",
            call.tell("This conversation is with {fixed}.", fixed=fixed),
            call.tell("Call talk_to_npc without npc."),
        )


def require_type(call: Call, terms: Terms) -> None:
    """Refuses a stored draft whose type has since left the world."""
    if (name := terms.task_type) not in call.world.settings.task_types:
        message = call.tell("This world has no {name} quests.", name=name)
        fix = call.tell("Call draft_agent_task anew.")
        raise refuse_violations([Violation("impossible_type", "task_type", message, fix)])
