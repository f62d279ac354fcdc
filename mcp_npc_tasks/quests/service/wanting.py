"""What a player's past means for an NPC's wants, and what the NPC has heard of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.clock import minute_now
from mcp_npc_tasks.players.facts import load_want_facts
from mcp_npc_tasks.players.relations import Relation
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.formats import load_terms
from mcp_npc_tasks.quests.offers.casting import mark, want_behind, wants_of
from mcp_npc_tasks.quests.offers.situation import Past, Situation
from mcp_npc_tasks.quests.records import Quest, Version
from mcp_npc_tasks.quests.rules.endings import BETRAYED
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.service.written import standing_with
from mcp_npc_tasks.quests.words.speech import plain_name, spoken
from mcp_npc_tasks.world.conditions import ALWAYS, Condition
from mcp_npc_tasks.world.model import Npc, World, per_world
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.written import WrittenQuest

_DEEDS_KNOWN = 12  # the player's latest quests, of which there is still talk
_DEEDS_HEARD = 2


async def past_with(
    call: Call, player: Player, npc: Npc, quests: Sequence[Quest], relation: Relation
) -> Past:
    """It reads the clock only while a want may be resting, and else what conditions test."""
    world, wants = call.world, wants_of(call.world, npc)
    facts = await load_want_facts(call.tx, player.id, npc.name)
    closed = {q.terms.want_id for q in quests if q.is_active and q.npc == npc.name}
    if done := facts.under("want met", npc.name):
        now = await minute_now(call, player)
        closed |= {id for id in done.keys() & wants if 0 <= now - done[id] < wants[id].repeat}
    if tests := _conditions(world, npc):
        standing = await standing_with(call, player, npc.name, [*tests.values()])
        closed |= {id for id, condition in tests.items() if not condition.holds(standing)}
    return Past(
        facts.of("want offered"),
        frozenset(id for id in closed & wants.keys() if wants[id].types),
        frozenset(facts.under("want declined", npc.name).values()),
        frozenset(stage for stage, _ in player.clears),
        relation.drafts_made,
    )


@per_world
def _conditions(world: World, npc: Npc) -> Mapping[str, Condition]:
    """Of the wants that have one."""
    return {id: own for id in wants_of(world, npc) if (own := world.wants.condition(id)) != ALWAYS}


def name_of_want(terms: Terms, offers: Sequence[WrittenQuest]) -> str:
    """What drafts it: its id, or its title where a written quest on offer answers to that id."""
    taken = {fold(name) for quest in offers for name in (quest.id, quest.title)}
    return terms.title if fold(terms.want_id) in taken else terms.want_id


def with_reason(situation: Situation, version: Version) -> Version:
    found = want_behind(situation, version.terms)
    return replace(version, terms=replace(version.terms, source=found[1] if found else None))


async def note_declined(call: Call, player: Player, npc: str, terms: Terms) -> None:
    await player.facts.set(call.tx, "want declined", npc, mark(terms.want_id), "want")
    await player.facts.set(call.tx, "want declined", npc, mark(terms), "work")


async def note_met(call: Call, player: Player, npc: str, terms: Terms) -> None:
    if id := terms.want_id:
        await player.facts.set(call.tx, "want met", npc, await minute_now(call, player), id)


async def news_for(call: Call, player: Player, npc: Npc) -> list[str]:
    """What this NPC knows of the player's latest quests, as they would say it. Betrayals first."""
    rows = await call.tx.all(tables.LATEST_DEEDS, player=player.id, limit=_DEEDS_KNOWN)
    deeds = sorted(rows, key=lambda row: row["status"] != BETRAYED)
    news = (_news(call.world, npc, r["npc"], r["status"], load_terms(r["terms"])) for r in deeds)
    return [*dict.fromkeys(sentence for each in news for sentence in each)][:_DEEDS_HEARD]


def _news(world: World, npc: Npc, giver: str, status: str, terms: Terms) -> Iterator[str]:
    say, opinion = world.say, world.wants.person(npc.name)
    if terms.is_written and status == "completed":  # it may have ended behind the giver's back
        giver = terms.finish_npc
    names = {"npc": plain_name(world, giver)}
    if status == BETRAYED and terms.quest_object:
        names["thing"] = spoken(world, terms.quest_object.name, "object")
        names["taker"] = plain_name(world, terms.finish_npc)
    if giver == npc.name:
        if "thing" in names:
            yield say("I know that you gave {thing} to {taker}. I trusted you with it.", **names)
        elif status == "completed" and terms.source and terms.source.afterwards:
            yield terms.source.afterwards
        return
    other, is_taker = world.npcs.get(giver), "thing" in names and terms.finish_npc == npc.name
    is_close = giver in opinion.likes or npc.name in world.wants.person(giver).likes
    if is_taker or not (
        opinion.gossip or is_close or (other and other.faction == npc.faction != "")
    ):
        return
    if "thing" in names:
        yield say("I hear that {npc} trusted you with {thing}, and {taker} got it.", **names)
    elif status == "completed" and giver in opinion.dislikes:
        yield say("I hear you've been working for {npc}. Watch yourself there.", **names)
    elif status == "completed":
        yield say("I hear you did {npc} a good turn.", **names)
    elif status in ("abandoned", "expired", "failed"):
        yield say("I hear you left a job for {npc} undone.", **names)
