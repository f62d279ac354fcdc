"""The call log: sorted into negotiations, and counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from mcp_npc_tasks.apps.dashboard.quests import follow
from mcp_npc_tasks.apps.dashboard.reading import Page, Reading
from mcp_npc_tasks.engine.call_log import call_log
from mcp_npc_tasks.quests.records import Quest
from mcp_npc_tasks.quests.tables import drafts, quests
from mcp_npc_tasks.quests.tools import TOOLSET
from mcp_npc_tasks.store.database import Row
from mcp_npc_tasks.store.statements import LIMIT, Statement, literal, matching, select

MOST_CALLS_SHOWN = 30
_FIRST_WINDOW = 600
_GREETING, _DRAFTING, _PUBLISHING = "talk_to_npc", "draft_agent_task", "confirm_agent_task"
_NEGOTIATING = [tool.name for tool in TOOLSET.tools if tool.logged]

_log = call_log.c
_is_own = (drafts.c.id == _log.draft_id) & (drafts.c.player == _log.player)
# Only columns that an index holds. A call's text is read if shown.
_outline = (
    sa.select(
        _log.id,
        _log.player,
        _log.npc,
        _log.tool,
        drafts.c.id.label("own"),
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
    key: int = 0  # its first call besides talk_to_npc, if it has one
    is_resumed: bool = False  # its draft was made before the calls that were read


@dataclass(frozen=True)
class Negotiation:
    key: int
    player: str
    npc: str | None
    draft_id: int | None
    outcome: str | None  # its quest's state, or else its draft's status
    quest: Quest | None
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
    size, threads = reading.size, await _newest_threads(reading, _FIRST_WINDOW)
    shown = [await _negotiation(reading, thread) for thread in threads[:size]]
    return Page(shown, threads[size].key if len(threads) > size else None)


async def _newest_threads(reading: Reading, window: int) -> list[_Thread]:
    """More than a page of them, or all, from no more of the log than that takes."""
    query = reading.query
    statement = _CALLS_OF_PLAYER if query.player else _CALLS
    rows = await reading.tx.all(statement, player=query.player, limit=window)
    threads = [thread for thread in _gather(reversed(rows)) if 0 < thread.key <= query.upto]
    if len(rows) == window:
        # The older half is read only for what led up to the newer.
        middle = rows[window // 2]["id"]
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
            current.key = id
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
    calls = await tx.all(_TEXTS, **{f"id{n}": ids[n % len(ids)] for n in range(MOST_CALLS_SHOWN)})
    quest, outcome = None, None
    if rows := await tx.all(_QUEST_OF_DRAFT, draft_id=thread.draft_id):
        [followed] = await follow(reading, rows)
        quest, outcome = followed.quest, followed.state
    elif draft := await tx.first(_DRAFT, id=thread.draft_id):
        outcome = draft["status"]
    return Negotiation(
        key=thread.key,
        player=thread.player,
        npc=thread.npc,
        draft_id=thread.draft_id,
        outcome=outcome,
        quest=quest,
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
