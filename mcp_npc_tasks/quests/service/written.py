"""Offering the quests that a designer wrote, and asking conditions about a player."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import floor

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.clock import minute_now
from mcp_npc_tasks.calls.replies import Rejection, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.relations import load_relation
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.formats import Fields, draft_arguments, load_terms
from mcp_npc_tasks.quests.pay.budget import Budget
from mcp_npc_tasks.quests.records import Draft, Quest, Version
from mcp_npc_tasks.quests.rules.endings import (
    endings_of,
    gold_in,
    goods_of,
    with_gold,
    written_terms,
)
from mcp_npc_tasks.quests.rules.terms import Terms, reward_value
from mcp_npc_tasks.world.conditions import Condition, Standing
from mcp_npc_tasks.world.written import QuestEnding, WrittenQuest

_TALK_QUESTS_PASSED = 200  # in looking back for quests that took work


async def standing_with(
    call: Call,
    player: Player,
    npc: str,
    conditions: Sequence[Condition],
    *,
    timed: bool = False,
) -> Standing:
    """Where the player stands with an NPC. It reads only what these conditions test."""
    tested = {clause.key for own in conditions for clause in (*own.when, *own.unless)}
    needs_clock = (
        timed or "waited" in tested or call.world.changes_with_time
    ) and player.facts.ended
    standing = player.standing(await minute_now(call, player) if needs_clock else 0)
    if "affinity" in tested and (known := call.world.npcs.get(npc)):
        relation = await load_relation(call.tx, player.id, known, call.now)
        standing = replace(standing, affinity=relation.affinity)
    if "quests" in tested:
        most = max(clause.figure for own in conditions for clause in own.clauses("quests"))
        limit = most + _TALK_QUESTS_PASSED
        rows = await call.tx.all(tables.DONE_FOR_NPC, player=player.id, npc=npc, limit=limit)
        done = sum(not load_terms(row["terms"]).is_talk_only for row in rows)
        standing = replace(standing, quests=done)
    return standing


async def on_offer(
    call: Call, player: Player, npc: str, quests: Iterable[Quest]
) -> list[WrittenQuest]:
    """What this NPC can offer, given the player's open quests. Any that was declined is last."""
    written = call.world.written
    if not (own := written.by_giver.get(npc)):
        return []
    is_timed = any(quest.repeat for quest in own)
    standing = await standing_with(call, player, npc, [q.condition for q in own], timed=is_timed)
    offers = written.offers(npc, replace(standing, active=written_among(quests)))
    declined = player.facts.of("declined")
    return sorted(offers, key=lambda quest: declined.get(quest.id, 0))


def written_among(quests: Iterable[Quest]) -> frozenset[str]:
    return frozenset(quest.terms.written_id for quest in quests if quest.terms.is_written)


async def is_on_offer(call: Call, player: Player, draft: Draft, quests: Iterable[Quest]) -> bool:
    """Whether the written quest of a draft is still open: choices made since may have closed it."""
    offers = await on_offer(call, player, draft.npc, quests)
    return any(quest.id == draft.current.terms.written_id for quest in offers)


def reject_unused(call: Call, arguments: Iterable[str]) -> None:
    reason = call.tell("That quest has its own.")
    call.rejected.extend(Rejection(key, "validation_failed", reason) for key in arguments)


async def open_endings(
    call: Call, player: Player, endings: Iterable[QuestEnding]
) -> list[QuestEnding]:
    return [
        ending
        for ending in endings
        if call.world.written.is_open(
            ending, await standing_with(call, player, ending.receiver, [ending.condition])
        )
    ]


async def endings_open_in(call: Call, player: Player, terms: Terms) -> Sequence[QuestEnding]:
    """The one ending of a model's quest is always open, since a promise is always kept."""
    return await open_endings(call, player, terms.endings) if terms.endings else endings_of(terms)


async def first_version(call: Call, player: Player, quest: WrittenQuest) -> Version:
    terms = written_terms(quest, await open_endings(call, player, quest.choices))
    value, room = reward_value(call.world, terms), floor(gold_in(call.world, terms) * quest.haggle)
    return Version(terms, value, Budget(value, value), value + room)


def haggled(call: Call, draft: Draft, asked: Terms) -> Version:
    """The next version of a written quest's draft. Only its gold can change, within its range."""
    world, first = call.world, draft.versions[0]
    least, gold = gold_in(world, first.terms), gold_in(world, asked)
    most = least + first.ceiling - first.reward_value
    within = with_gold(world, first.terms, max(least, min(gold, most))) if least else first.terms
    rest = replace(asked, rewards=within.rewards, endings=within.endings)
    if rest == within and goods_of(asked.rewards) == goods_of(within.rewards):
        return replace(first, terms=within, reward_value=first.reward_value + gold - least)
    message = call.tell("This quest's terms are its designer's.")
    fix = call.tell("Change nothing. Say that the offer stands.")
    suggestion: Fields | None = None
    if most > least:
        name = world.gold.name
        fix = call.tell(
            "Change only the {name} in rewards, from {least} to {most}.",
            name=name,
            least=least,
            most=most,
        )
        rewards = draft_arguments(world, draft.npc, within)["rewards"]
        suggestion = {"draft_id": draft.reference, "modify_fields": {"rewards": rewards}}
    fault = Violation("written_terms", "modify_fields", message, fix)
    raise refuse_violations([fault], suggestion=suggestion)
