"""Following active quests as the player plays: progress, readiness and deadlines."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, zip_longest

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.clock import clock_of, game_minutes
from mcp_npc_tasks.calls.replies import QuestProgress
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.service import Player, load_evidence
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.records import TRACKING, Quest, quest_from
from mcp_npc_tasks.quests.rules.endings import Outlook
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.rules.tracking import Tracking, as_asked, holds_object, tracked, way_to
from mcp_npc_tasks.quests.service.written import endings_open_in
from mcp_npc_tasks.quests.views import objective_view
from mcp_npc_tasks.store.database import Transaction, read_once
from mcp_npc_tasks.store.schema import LARGEST_INTEGER
from mcp_npc_tasks.world.step import Evidence, Step


async def quests_with_status(call: Call, status: str, limit: int = LARGEST_INTEGER) -> list[Quest]:
    """Newest first."""
    player = call.caller.player
    rows = await call.tx.all(
        tables.QUESTS_WITH_STATUS, player=player, status=status, before=LARGEST_INTEGER, limit=limit
    )
    return [quest_from(row) for row in rows]


@read_once(tables.quests)
async def stored_open_quests(tx: Transaction, player: str) -> Sequence[Quest]:
    """Newest first, and some may be late."""
    return [*map(quest_from, await tx.all(tables.OPEN_QUESTS, player=player))]


async def is_late(call: Call, player: Player, quest: Quest) -> bool:
    return quest.is_active and (await minutes_left(call, player, quest) or 0) < 0


async def minutes_left(call: Call, player: Player, quest: Quest) -> int | None:
    tracking = quest.tracking
    if tracking.clock is None:
        return None
    now = await game_minutes(call, player, tracking.clock)
    return None if now is None else tracking.at(*now).left


async def evidence_for(call: Call, player: Player, quests: Sequence[Quest]) -> Evidence:
    steps = [step for quest in quests for step in quest.terms.steps]
    steps += [step for quest in quests for own in quest.terms.endings for step in own.steps]
    return await load_evidence(call.tx, player, steps)


async def outlook_of(call: Call, player: Player, quest: Quest, evidence: Evidence) -> Outlook:
    world, terms = call.world, quest.terms
    endings = await endings_open_in(call, player, terms) if quest.is_active else ()
    ways = [way_to(world, terms, quest.tracking, evidence, ending) for ending in endings]
    return Outlook(quest.progress(world, evidence), ways)


async def begin(call: Call, player: Player, quest: Quest) -> None:
    """Starts following a quest that has just been confirmed."""
    minutes, evidence = quest.terms.deadline_minutes, await evidence_for(call, player, [quest])
    tracking = Tracking(clock=clock_of(call, player), left=minutes) if minutes else Tracking()
    await _track(call, player, replace(quest, tracking=tracking), [evidence], is_new=True)


async def count_toward(
    call: Call,
    player: Player,
    quests: Sequence[Quest],
    evidence: Evidence,
    done: Sequence[Step],
    *,
    at_once: bool = False,
) -> list[QuestProgress]:
    """Counts these clears and deeds. Returns where each quest that moved stands."""
    history = list(accumulate(done, Evidence.after, initial=evidence))
    moved = []
    for quest in reversed(quests):
        if at_once:
            ordered = as_asked(quest.terms, quest.tracking, done)
            history = list(accumulate(ordered, Evidence.after, initial=evidence))
        if quest.is_active and (progress := await _track(call, player, quest, history)):
            moved.append(progress)
    return moved


async def _track(
    call: Call, player: Player, quest: Quest, history: Sequence[Evidence], *, is_new: bool = False
) -> QuestProgress | None:
    """Stores the quest's new tracking, and announces it if it has moved."""
    world, terms, old = call.world, quest.terms, quest.tracking
    quest = replace(quest, tracking=tracked(world, terms, old, history))
    outlook = await outlook_of(call, player, quest, history[-1])
    new = replace(quest.tracking, have=_figures(terms, outlook))
    if new.clock and (now := await game_minutes(call, player, new.clock)) is not None:
        new = new.at(*now)
    if new != old or is_new:
        await call.tx.run(
            tables.SET_TRACKING, id=quest.id, tracking=TRACKING.dump_json(new).decode()
        )
    if is_new:
        has_moved = outlook.is_ready or any(each.have for each in outlook.progress)
    else:
        has_moved = any(n != had for n, had in zip_longest(new.have, old.have, fillvalue=0))
    if not has_moved:
        return None
    moved = QuestProgress(
        task_id=quest.reference,
        objectives=[objective_view(world, each) for each in outlook.progress],
        ready=outlook.is_ready,
    )
    thing = terms.quest_object
    is_found = holds_object(terms, new.have) and not holds_object(terms, old.have)
    found = {"found": thing.name} if thing and is_found else {}
    await _announce(call, "task_progressed", quest, objectives=moved.objectives, **found)
    if ready := [way.ending for way in outlook.ways if way.is_ready]:
        endings = {"endings": [ending.id for ending in ready]} if terms.endings else {}
        await _announce(call, "task_ready", quest, finish_npc=ready[0].receiver, **endings)
    return moved


def _figures(terms: Terms, outlook: Outlook) -> tuple[int, ...]:
    """They change whenever a step moves or an ending opens."""
    ways = outlook.ways if terms.endings else ()
    further = ((1, *(each.have for each in way.progress[len(terms.steps) :])) for way in ways)
    return (*(each.have for each in outlook.own), *chain.from_iterable(further))


async def _announce(call: Call, event: str, quest: Quest, **data: object) -> None:
    await record_event(
        call.tx,
        call.now,
        event,
        quest.player,
        task_id=quest.reference,
        title=quest.terms.title,
        **data,
    )
