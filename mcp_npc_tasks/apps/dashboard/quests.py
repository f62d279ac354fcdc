"""Quests as the journal has them, and the offers that are still open."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from mcp_npc_tasks.apps.dashboard.reading import NEWEST, Page, Reading, newest
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.records import Draft, Quest, drafts_from, quest_from
from mcp_npc_tasks.quests.rules.endings import BETRAYED
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.quests.rules.tracking import holds_object
from mcp_npc_tasks.quests.service.following import evidence_for, minutes_left, outlook_of
from mcp_npc_tasks.quests.tables import drafts, quests
from mcp_npc_tasks.store.database import Row
from mcp_npc_tasks.store.statements import Statement, literal, matching, select
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.step import Progress

_MOST_LINKS = 20  # of a chain, each way

_of_player, _in_state = matching(quests, "player"), quests.c.status == sa.bindparam("state")
# By whether a player, and a state, is asked for.
_QUESTS = {
    (False, False): Statement(newest(quests.c.id)),
    (False, True): Statement(newest(quests.c.id, _in_state)),
    (True, False): Statement(newest(quests.c.id, _of_player)),
    (True, True): Statement(newest(quests.c.id, _of_player, _in_state)),
}
_QUEST = select(quests, "id")
_is_pending = drafts.c.status == literal("pending")
_PENDING = Statement(newest(drafts.c.id, _is_pending))
_PENDING_OF_PLAYER = Statement(newest(drafts.c.id, _is_pending, matching(drafts, "player")))


@dataclass(frozen=True)
class Followed:
    """A quest, and how far it has come."""

    quest: Quest
    draft_id: int
    confirmed_at: int
    closed_at: int | None
    state: str  # its status, or "ready"
    steps: Sequence[Progress]
    is_counted: bool  # false where it ended with no record of its progress
    minutes_left: int | None = None

    @property
    def holds_object(self) -> bool:
        return holds_object(self.quest.terms, [step.have for step in self.steps])

    @property
    def payout(self) -> list[ItemLine]:
        """What was paid, or is promised besides a choice."""
        chosen = json.loads(self.quest.outcome or "{}").get("chosen", ())
        return [*self.quest.terms.rewards, *(ItemLine(**line) for line in chosen)]


@dataclass(frozen=True)
class QuestHistory:
    """One quest, with the draft that it came from and its chain, oldest first."""

    followed: Followed
    draft: Draft
    chain: Sequence[Followed]


async def read_quests(reading: Reading) -> Page[Followed]:
    query = reading.query
    if query.q:
        found = await reading.found("quests")
        page = Page(await _rows(reading, found.rows), found.following)
    else:
        page = await reading.page(_QUESTS[bool(query.player), bool(query.state)])
    return Page(await follow(reading, page.rows), page.following)


async def read_story(reading: Reading, id: int) -> QuestHistory | None:
    if (row := await reading.tx.first(_QUEST, id=id)) is None:
        return None
    chain = [row]
    while len(chain) <= _MOST_LINKS and (
        earlier := await _rows(reading, [number_of(QUEST, quest_from(chain[0]).terms.follows) or 0])
    ):
        chain = [*earlier, *chain]
    place = len(chain) - 1
    sequels = await reading.search.sequels(
        reading.tx, quest_from(row).reference, NEWEST, _MOST_LINKS
    )
    followed = await follow(reading, [*chain, *await _rows(reading, reversed(sequels))])
    return QuestHistory(
        followed[place], await read_draft(reading, row["player"], row["draft_id"]), followed
    )


async def read_drafts(reading: Reading) -> Page[tuple[str, Draft]]:
    """The pending drafts, each with its player."""
    page = await reading.page(_PENDING_OF_PLAYER if reading.query.player else _PENDING)
    found = [
        (row["player"], await read_draft(reading, row["player"], row["id"])) for row in page.rows
    ]
    return Page(found, page.following)


async def read_draft(reading: Reading, player: str, id: int) -> Draft:
    return drafts_from(await reading.tx.all(tables.DRAFT, id=id, player=player))[0]


async def _rows(reading: Reading, ids: Iterable[int]) -> list[Row]:
    return [row for id in ids if (row := await reading.tx.first(_QUEST, id=id))]


async def follow(reading: Reading, rows: Sequence[Row]) -> list[Followed]:
    found = [_as_stored(row) for row in rows]
    return [await _as_it_stands(reading, f) if f.closed_at is None else f for f in found]


def _as_stored(row: Row) -> Followed:
    quest = quest_from(row)
    steps, counts = quest.terms.steps, quest.tracking.have or None
    if quest.status in ("completed", BETRAYED):
        counts = tuple(step.count for step in steps)
    progress = [Progress(*pair) for pair in zip(steps, counts or [0] * len(steps), strict=False)]
    closed_at = None if quest.status in ("active", "void") else row["closed_at"] or 0
    times = row["confirmed_at"], closed_at
    return Followed(quest, row["draft_id"], *times, quest.status, progress, counts is not None)


async def _as_it_stands(reading: Reading, stored: Followed) -> Followed:
    """An open quest, by the functions that get_journal uses."""
    quest, call = stored.quest, reading.call_as(stored.quest.player)
    player = await calling_player(call)
    evidence, state = await evidence_for(call, player, [quest]), quest.status
    left = await minutes_left(call, player, quest)
    outlook = await outlook_of(call, player, quest, evidence)
    # The server stores an expiry only at the player's next call.
    if state == "active" and left is not None and left < 0:
        state, left = "expired", None
    elif outlook.is_ready:
        state = "ready"
    return replace(stored, state=state, steps=outlook.progress, is_counted=True, minutes_left=left)
