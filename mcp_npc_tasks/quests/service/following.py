"""Following active quests as the player plays: progress, readiness and deadlines."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, zip_longest

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.progress import clock_of, game_minutes
from mcp_npc_tasks.calls.replies import QuestProgress
from mcp_npc_tasks.objectives.step import Evidence, Progress, Step
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event, tell
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.service import Player, load_evidence
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.records import TRACKING, Quest, quest_from
from mcp_npc_tasks.quests.rules.tracking import Tracking, as_asked, holds_object, tracked
from mcp_npc_tasks.quests.views import objective_view
from mcp_npc_tasks.store.schema import LARGEST_INTEGER
from mcp_npc_tasks.world.model import World


async def quests_with_status(call: Call, status: str, limit: int = LARGEST_INTEGER) -> list[Quest]:
    """Newest first."""
    player = call.caller.player
    rows = await call.tx.all(
        tables.QUESTS_WITH_STATUS, player=player, status=status, before=LARGEST_INTEGER, limit=limit
    )
    return [quest_from(row) for row in rows]


async def open_quests(call: Call, player: Player) -> list[Quest]:
    """The player's active and void quests, newest first. Any whose time has run out expires."""
    kept = []
    for quest in map(quest_from, await call.tx.all(tables.OPEN_QUESTS, player=player.id)):
        if not await is_late(call, player, quest):
            kept.append(quest)
            continue
        await close(call, quest, "expired")
        await _announce(call, "task_expired", quest)
        title = json.dumps(quest.terms.title, ensure_ascii=False)
        text = call.say(f"Time ran out for {title}.", f"任务 {title} 已超时。")
        await tell(call.tx, call.now, player_account(player.id), quest.reference, text)
    return kept


async def is_late(call: Call, player: Player, quest: Quest) -> bool:
    return quest.is_active and (await minutes_left(call, player, quest) or 0) < 0


async def minutes_left(call: Call, player: Player, quest: Quest) -> int | None:
    tracking = quest.tracking
    if tracking.clock is None:
        return None
    now = await game_minutes(call, player, tracking.clock)
    return None if now is None else tracking.at(*now).left


async def close(call: Call, quest: Quest, status: str, outcome: str | None = None) -> None:
    await call.tx.run(
        tables.CLOSE_QUEST, id=quest.id, status=status, closed_at=call.now, outcome=outcome
    )


async def evidence_for(call: Call, player: Player, quests: Iterable[Quest]) -> Evidence:
    return await load_evidence(call.tx, player, (s for q in quests for s in q.terms.steps))


async def begin(call: Call, player: Player, quest: Quest) -> None:
    """Starts following a quest that has just been confirmed."""
    minutes, evidence = quest.terms.deadline_minutes, await evidence_for(call, player, [quest])
    tracking = Tracking(clock=clock_of(call, player), left=minutes) if minutes else Tracking()
    quest = await _track(call, player, replace(quest, tracking=tracking), [evidence], is_new=True)
    if not quest.terms.steps:
        await _announce_progress(call, quest, had=())


async def follow(
    call: Call, player: Player, done: Sequence[Step], at_once: bool
) -> list[QuestProgress]:
    """Counts clears and deeds that are about to be stored. Returns the quests that moved."""
    if not (quests := await open_quests(call, player)):
        return []
    player = replace(player, held=await ledger.holdings(call.tx, player_account(player.id)))
    evidence = await evidence_for(call, player, quests)
    counted = await count_toward(call, player, quests, evidence, done, at_once=at_once)
    pairs = reversed([*zip(quests, counted, strict=True)])
    return [_progress(call.world, new) for old, new in pairs if _has_moved(new, old.tracking.have)]


async def count_toward(
    call: Call,
    player: Player,
    quests: Sequence[Quest],
    evidence: Evidence,
    done: Sequence[Step],
    *,
    at_once: bool = False,
) -> list[Quest]:
    """The same quests, once these clears and deeds are counted toward those that are active."""
    history = list(accumulate(done, Evidence.after, initial=evidence))
    counted = []
    for quest in reversed(quests):
        if at_once:
            ordered = as_asked(quest.terms, quest.tracking, done)
            history = list(accumulate(ordered, Evidence.after, initial=evidence))
        counted.append(await _track(call, player, quest, history) if quest.is_active else quest)
    return counted[::-1]


async def _track(
    call: Call, player: Player, quest: Quest, history: Sequence[Evidence], *, is_new: bool = False
) -> Quest:
    """Stores the quest's new tracking, and announces it if a step has moved."""
    old, new = quest.tracking, tracked(call.world, quest.terms, quest.tracking, history)
    if new.clock and (now := await game_minutes(call, player, new.clock)) is not None:
        new = new.at(*now)
    if new == old and not is_new:
        return quest
    await call.tx.run(tables.SET_TRACKING, id=quest.id, tracking=TRACKING.dump_json(new).decode())
    quest = replace(quest, tracking=new)
    if _has_moved(quest, old.have):
        await _announce_progress(call, quest, old.have)
    return quest


def _has_moved(quest: Quest, had: Sequence[int]) -> bool:
    return any(n != before for n, before in zip_longest(quest.tracking.have, had, fillvalue=0))


def _progress(world: World, quest: Quest) -> QuestProgress:
    progress = [
        Progress(*pair) for pair in zip(quest.terms.steps, quest.tracking.have, strict=True)
    ]
    return QuestProgress(
        task_id=quest.reference,
        objectives=[objective_view(world, each) for each in progress],
        ready=all(each.met for each in progress),
    )


async def _announce_progress(call: Call, quest: Quest, had: Sequence[int]) -> None:
    terms, progress = quest.terms, _progress(call.world, quest)
    is_found = holds_object(terms, quest.tracking.have) and not holds_object(terms, had)
    await _announce(
        call,
        "task_progressed",
        quest,
        objectives=progress.objectives,
        **{"found": terms.quest_object.name} if is_found and terms.quest_object else {},
    )
    if progress.ready:
        await _announce(call, "task_ready", quest, finish_npc=terms.finish_npc)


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
