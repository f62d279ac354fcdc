"""What the journal holds beside the active quests, so that one call resumes a game."""

from collections.abc import Sequence
from typing import Any

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.players.events import Notice, latest_notices
from mcp_npc_tasks.players.rules import EVERYONE, OPERATORS, iso_time, player_account
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.records import drafts_from
from mcp_npc_tasks.quests.replies import FinishedQuest, OfferEntry
from mcp_npc_tasks.quests.service.following import quests_with_status
from mcp_npc_tasks.quests.views import summary
from mcp_npc_tasks.steps.goals import goal, last_told
from mcp_npc_tasks.world.guild import DAY

_MOST_OFFERS, _MOST_FINISHED, _NOTICES_EACH = 4, 6, 5
_NEWS_LASTS = 7 * DAY


async def recap(call: Call, player: Player) -> dict[str, Any]:
    """Fields of the journal."""
    world = call.world
    audiences = [player_account(player.id), *[OPERATORS] * ("operator" in call.caller.roles)]
    told = await latest_notices(call.tx, [*audiences, EVERYONE], _NOTICES_EACH)
    public = [notice for audience, notice in told if audience == EVERYONE]
    announced = _last_words(public)
    parts = [await toolset.recap(call, announced) for toolset in call.toolsets if toolset.recap]
    if call.tx.writable:  # a toolset may just have settled something that had fallen due
        told = await latest_notices(call.tx, [*audiences, EVERYONE], _NOTICES_EACH)
    overtaken = set(public).difference(*(part.news for part in parts))
    standing = [notice for _, notice in told if notice not in overtaken]
    work = [task for part in parts for task in part.work]
    return {
        "goal": goal(world, player.reach),
        "story_so_far": last_told(world, player.reach),
        "ending": player.reach.ending or None,
        "pending_offers": await _offers(call, player) or None,
        "board_work": work or None,
        "finished_quests": await _finished(call) or None,
        "notices": _fresh(standing, call.now, {task.task_id for task in work}) or None,
    }


def _last_words(notices: Sequence[Notice]) -> list[Notice]:
    """The first notice about each matter, given the newest first."""
    last: dict[str, Notice] = {}
    for notice in notices:
        last.setdefault(notice.about, notice)
    return list(last.values())


def _fresh(notices: Sequence[Notice], now: int, unfinished: set[str]) -> list[Notice]:
    since = iso_time(max(now - _NEWS_LASTS, 0))
    return [n for n in _last_words(notices) if n.at >= since or n.about in unfinished]


async def _offers(call: Call, player: Player) -> list[OfferEntry]:
    drafts = drafts_from(await call.tx.all(tables.PENDING_DRAFTS, player=player.id))
    return [
        OfferEntry(
            draft_id=draft.reference,
            npc=draft.npc,
            draft_summary=summary(call.world, draft.current.terms),
        )
        for draft in reversed(drafts[-_MOST_OFFERS:])
    ]


async def _finished(call: Call) -> list[FinishedQuest]:
    return [
        FinishedQuest(task_id=quest.reference, title=quest.terms.title, giver=quest.npc)
        for quest in await quests_with_status(call, "completed", _MOST_FINISHED)
    ]
