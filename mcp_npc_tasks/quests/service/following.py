"""Following active quests as the player plays: progress, readiness and deadlines."""

import json
from collections.abc import Iterable, Sequence
from itertools import accumulate

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.progress import clock_of, game_minutes
from mcp_npc_tasks.calls.replies import QuestProgress
from mcp_npc_tasks.objectives.step import Evidence, Progress, Step
from mcp_npc_tasks.players.events import record_event, tell
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.service import Player, load_evidence
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.records import TRACKING, Quest, quest_from
from mcp_npc_tasks.quests.rules.tracking import Tracking, as_asked, holds_object, tracked
from mcp_npc_tasks.quests.views import objective_view
from mcp_npc_tasks.store.schema import LARGEST_INTEGER


async def quests_with_status(call: Call, status: str, limit: int = LARGEST_INTEGER) -> list[Quest]:
    """Newest first."""
    player = call.caller.player
    rows = await call.tx.all(
        tables.QUESTS_WITH_STATUS, player=player, status=status, before=LARGEST_INTEGER, limit=limit
    )
    return [quest_from(row) for row in rows]


async def active_quests(call: Call, player: Player, limit: int = LARGEST_INTEGER) -> list[Quest]:
    """The player's active quests, after expiring any whose time has run out."""
    kept = []
    for quest in await quests_with_status(call, "active", limit):
        if (left := await minutes_left(call, player, quest)) is None or left >= 0:
            kept.append(quest)
            continue
        await close(call, quest, "expired")
        await _announce(call, "task_expired", quest)
        title = json.dumps(quest.terms.title, ensure_ascii=False)
        text = call.say(f"Time ran out for {title}.", f"任务 {title} 已超时。")
        await tell(call.tx, call.now, player_account(player.id), quest.reference, text)
    return kept


async def minutes_left(call: Call, player: Player, quest: Quest) -> int | None:
    tracking = quest.tracking
    if tracking is None or tracking.clock is None:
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
    if not call.world.has_stories:
        return
    minutes, evidence = quest.terms.deadline_minutes, await evidence_for(call, player, [quest])
    tracking = Tracking(clock=clock_of(call, player), left=minutes) if minutes else Tracking()
    await _track(call, player, quest, tracking, [evidence])


async def follow(
    call: Call, player: Player, done: Sequence[Step], at_once: bool
) -> list[QuestProgress]:
    """Counts clears and deeds that are about to be stored toward every active quest."""
    if not call.world.has_stories or not (quests := await active_quests(call, player)):
        return []
    before = await evidence_for(call, player, quests)
    history = list(accumulate(done, Evidence.after, initial=before))
    moved = []
    for quest in reversed(quests):
        tracking = quest.tracking or Tracking((quest.clear_mark,) * len(quest.terms.steps))
        if at_once:
            ordered = as_asked(quest.terms, tracking, done)
            history = list(accumulate(ordered, Evidence.after, initial=before))
        if progress := await _track(call, player, quest, tracking, history):
            moved.append(progress)
    return moved


async def _track(
    call: Call, player: Player, quest: Quest, old: Tracking, history: Sequence[Evidence]
) -> QuestProgress | None:
    """Stores the quest's new tracking. If a step has moved, announces and returns that."""
    terms, new = quest.terms, tracked(call.world, quest.terms, old, history)
    if new.clock and (now := await game_minutes(call, player, new.clock)) is not None:
        new = new.at(*now)
    if new == quest.tracking:
        return None
    await call.tx.run(tables.SET_TRACKING, id=quest.id, tracking=TRACKING.dump_json(new).decode())
    if new.have == (old.have or (0,) * len(terms.steps)):
        return None
    progress = [Progress(step, have) for step, have in zip(terms.steps, new.have, strict=True)]
    objectives = [objective_view(call.world, each) for each in progress]
    is_found = holds_object(terms, new.have) and not holds_object(terms, old.have)
    await _announce(
        call,
        "task_progressed",
        quest,
        objectives=objectives,
        **{"found": terms.quest_object.name} if is_found and terms.quest_object else {},
    )
    if ready := all(each.met for each in progress):
        await _announce(call, "task_ready", quest, finish_npc=terms.finish_npc)
    return QuestProgress(task_id=quest.reference, objectives=objectives, ready=ready)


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
