"""Negotiations: each draft with the calls that the log still has. And the log's refusals."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import sqlalchemy as sa

from mcp_npc_tasks.apps.dashboard.quests import follow, read_draft
from mcp_npc_tasks.apps.dashboard.reading import Page, Reading, newest
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.engine.call_log import MOST_ROWS, call_log
from mcp_npc_tasks.quests.records import DRAFT, Draft, Quest
from mcp_npc_tasks.quests.tables import drafts, quests
from mcp_npc_tasks.quests.tools import TOOLSET
from mcp_npc_tasks.store.database import Row
from mcp_npc_tasks.store.statements import LIMIT, Statement, literal, matching, select
from mcp_npc_tasks.world.names import fold

MOST_CALLS_SHOWN = 30
_FIRST_WINDOW = 600
# Keys above this are calls in the log. Those below are drafts whose calls have all left it.
_LOGGED = 10**14
_GREETING, _DRAFTING, _PUBLISHING = "talk_to_npc", "draft_agent_task", "confirm_agent_task"
_NEGOTIATING = [tool.name for tool in TOOLSET.tools if tool.logged]

_log = call_log.c
_is_own = (drafts.c.id == _log.draft_id) & (drafts.c.player == _log.player)
# A call's text is read only if it is shown.
_outline = (
    sa.select(
        _log.id,
        _log.player,
        _log.npc,
        _log.tool,
        # A call that passed named the player's own draft, even if a load has since removed it.
        sa.case((drafts.c.id.is_not(None) | _log.causes.is_(None), _log.draft_id)).label("own"),
        drafts.c.npc.label("giver"),
    )
    .outerjoin_from(call_log, drafts, _is_own)
    # As an expression, or SQLite would go by the index of tools and then sort the whole log.
    .where(_log.tool.concat(literal("")).in_([literal(name) for name in _NEGOTIATING]))
    .order_by(_log.at_ms.desc(), _log.id.desc())
    .limit(LIMIT)
)
_CALLS = Statement(_outline)
_CALLS_OF_PLAYER = Statement(_outline.where(matching(call_log, "player")))
_is_unlogged = drafts.c.id.not_in(
    sa.select(_log.draft_id).where(_log.draft_id.is_not(None), _log.causes.is_(None))
)
_UNLOGGED = Statement(newest(drafts.c.id, _is_unlogged))
_UNLOGGED_OF_PLAYER = Statement(newest(drafts.c.id, _is_unlogged, matching(drafts, "player")))
_CALL = select(call_log, "id")
_TEXTS = Statement(
    sa.select(call_log)
    .where(_log.id.in_([sa.bindparam(f"id{n}") for n in range(MOST_CALLS_SHOWN)]))
    .order_by(_log.at_ms, _log.id)
)
_DRAFT, _QUEST_OF_DRAFT = select(drafts, "id"), select(quests, "draft_id")
_TALLY = Statement(
    sa.select(
        _log.tool,
        _log.causes,
        sa.func.count().label("calls"),
        sa.func.max(_log.id).label("latest"),
    ).group_by(_log.tool, _log.causes)
)
_PUBLISHED = Statement(
    sa.select(sa.func.count(sa.distinct(_log.draft_id)).label("quests")).where(
        _log.tool == literal(_PUBLISHING), _log.causes.is_(None)
    )
)


@dataclass
class _Thread:
    player: str
    npc: str | None = None
    draft_id: int | None = None
    calls: list[int] = field(default_factory=list)
    key: int = 0  # from its first call besides talk_to_npc, if it has one
    is_resumed: bool = False  # its draft was made before the calls that were read


@dataclass(frozen=True)
class Negotiation:
    key: int
    player: str
    npc: str | None
    draft_id: int | None
    outcome: str | None  # its quest's state, its draft's status, or "undone" by a load
    quest: Quest | None
    draft: Draft | None
    calls: Sequence[Row]
    left_out: int


@dataclass(frozen=True)
class Cause:
    tool: str
    cause: str
    calls: int
    example: str


@dataclass(frozen=True)
class Tally:
    causes: Page[Cause]
    calls: int  # of the tools that negotiate
    refused: int  # among those
    published: int


async def read_negotiations(reading: Reading) -> Page[Negotiation]:
    """Newest first, by the call that began each, so that none moves while it goes on."""
    query, size = reading.query, reading.size
    if query.q:
        return await _found(reading)
    threads = await _newest_threads(reading, _FIRST_WINDOW) if query.upto > _LOGGED else []
    following = None
    if len(threads) <= size:
        older = await reading.page(_UNLOGGED_OF_PLAYER if query.player else _UNLOGGED)
        logged, following = {thread.draft_id for thread in threads}, older.following
        threads += [_thread_of(row) for row in older.rows if row["id"] not in logged]
    shown = [await _negotiation(reading, thread) for thread in threads[:size]]
    return Page(shown, threads[size].key if len(threads) > size else following)


def _thread_of(draft: Row) -> _Thread:
    return _Thread(draft["player"], draft["npc"], draft["id"], key=draft["id"])


async def _found(reading: Reading) -> Page[Negotiation]:
    """That of the draft whose id is searched for, or of unconfirmed drafts with these words."""
    number = fold(reading.query.q).startswith(DRAFT) and number_of(DRAFT, reading.query.q)
    page, shown = Page([number]) if number else await reading.found("drafts"), []
    for row in filter(None, [await reading.tx.first(_DRAFT, id=id) for id in page.rows]):
        calls = await reading.tx.all(_CALLS_OF_PLAYER, player=row["player"], limit=MOST_ROWS)
        own = (thread for thread in _gather(reversed(calls)) if thread.draft_id == row["id"])
        shown.append(await _negotiation(reading, next(own, _thread_of(row))))
    return Page(shown, page.following)


async def _newest_threads(reading: Reading, window: int) -> list[_Thread]:
    """More than a page of them, or all, from no more of the log than that takes."""
    query = reading.query
    statement = _CALLS_OF_PLAYER if query.player else _CALLS
    rows = await reading.tx.all(statement, player=query.player, limit=window)
    threads = [thread for thread in _gather(reversed(rows)) if 0 < thread.key <= query.upto]
    if len(rows) == window:
        # The older half is read only for what led up to the newer.
        middle = _LOGGED + rows[window // 2]["id"]
        threads = [thread for thread in threads if thread.key > middle and not thread.is_resumed]
        if len(threads) <= reading.size:
            return await _newest_threads(reading, 4 * window)
    return sorted(threads, key=lambda thread: thread.key, reverse=True)


def _gather(calls: Iterable[Any]) -> list[_Thread]:
    """A call that names no draft of its player's leads up to the next one that does."""
    of_draft: dict[int, _Thread] = {}
    leading_up: dict[str, _Thread] = {}
    npcs: dict[str, str] = {}
    draftless = []
    for id, player, named, tool, draft_id, giver in calls:
        npc = giver or named or npcs.get(player)
        if named:
            npcs[player] = named
        current = leading_up.pop(player, None) or _Thread(player)
        if current.npc not in (None, npc):
            draftless.append(current)
            current = _Thread(player)
        current.npc = npc
        current.calls.append(id)
        if not current.key and tool != _GREETING:
            current.key = _LOGGED + id
        if draft_id is None:
            leading_up[player] = current
        elif draft_id in of_draft:
            of_draft[draft_id].calls += current.calls
            of_draft[draft_id].key = of_draft[draft_id].key or current.key
        else:
            current.draft_id, current.is_resumed = draft_id, tool != _DRAFTING
            of_draft[draft_id] = current
    return [*of_draft.values(), *draftless, *leading_up.values()]


async def _negotiation(reading: Reading, thread: _Thread) -> Negotiation:
    tx, ids = reading.tx, thread.calls[-MOST_CALLS_SHOWN:]
    each = {f"id{n}": id for n, id in zip(range(MOST_CALLS_SHOWN), cycle(ids))}
    calls = await tx.all(_TEXTS, **each) if ids else []
    quest, draft, outcome = None, None, "undone" if thread.draft_id else None
    if await tx.first(_DRAFT, id=thread.draft_id):
        draft = await read_draft(reading, thread.player, thread.draft_id or 0)
        outcome = draft.status
    if rows := await tx.all(_QUEST_OF_DRAFT, draft_id=thread.draft_id):
        [followed] = await follow(reading, rows)
        quest, outcome = followed.quest, followed.state
    return Negotiation(
        key=thread.key,
        player=thread.player,
        npc=thread.npc,
        draft_id=thread.draft_id,
        outcome=outcome,
        quest=quest,
        draft=draft,
        calls=calls,
        left_out=len(thread.calls) - len(calls),
    )


async def read_tally(reading: Reading) -> Tally:
    """Counts the whole log. A refusal counts once for each of its causes."""
    tx, size = reading.tx, reading.size
    counts: Counter[tuple[str, str]] = Counter()
    latest = {}
    groups = sorted(await tx.all(_TALLY), key=lambda row: row["latest"])
    for row in groups:
        for cause in (row["causes"] or "").split():
            counts[row["tool"], cause] += row["calls"]
            latest[row["tool"], cause] = row["latest"]
    # Here `upto` counts from the rarest cause, so that the list begins at its top by default.
    ranked = counts.most_common()[-reading.query.upto :]
    causes = [
        Cause(*key, calls, _line_on(key[1], await tx.one(_CALL, id=latest[key])))
        for key, calls in ranked[:size]
    ]
    negotiating = [row for row in groups if row["tool"] in _NEGOTIATING]
    return Tally(
        Page(causes, len(ranked) - size if len(ranked) > size else None),
        sum(row["calls"] for row in negotiating),
        sum(row["calls"] for row in negotiating if row["causes"]),
        (await tx.one(_PUBLISHED))["quests"],
    )


def _line_on(cause: str, call: Row) -> str:
    lines: list[str] = call["answer"].splitlines() or [""]
    own = (line for line in lines if line.startswith(f"{cause}: "))
    return next(own, lines[0]).removeprefix(f"{cause}: ")
