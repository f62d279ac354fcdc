"""Finding quests, drafts and board tasks by their words.

The dashboard may not write to the game's database, so it keeps a full-text index of its own in a
temporary file, and adds what is new before each search.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import anyio
import sqlalchemy as sa

from mcp_npc_tasks.board.rules.task import BOARD
from mcp_npc_tasks.board.tables import tasks
from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.players.events import events
from mcp_npc_tasks.quests.formats import load_terms
from mcp_npc_tasks.quests.records import DRAFT, quest_from
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.tables import draft_versions, drafts, quests
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.statements import Statement, literal, matching, select
from mcp_npc_tasks.world.names import fold, loose

_BATCH = 500
_OVERLAP = 10  # on PostgreSQL a quest can commit after one with a higher id
_UNSPACED = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff]")
_REFERENCE = re.compile(r"\b(quest|draft|board)-(?=\d)")

_after = sa.bindparam("after", type_=sa.BigInteger)
_EVENT = select(events, "id")
_LAST_EVENT = Statement(sa.select(events).order_by(events.c.id.desc()).limit(1))
# A load brings quests back under their old ids, and a rename, which has no player, rewrites them.
_REWRITES = Statement(
    sa.select(events.c.player)
    .where(events.c.id > _after)
    .where(events.c.type.in_([literal("player_loaded"), literal("entry_renamed")]))
    .distinct()
)


@dataclass(frozen=True)
class _Source:
    last_id: Statement
    later: Statement  # a batch of rows past an id
    later_of_player: Statement | None  # for rows that a load brings back
    texts: Callable[[Row], tuple[Iterable[str], str]]  # its words, and the quest that it follows


def _source(
    table: sa.Table, rows: sa.Select[Any], texts: Callable[[Row], tuple[Iterable[str], str]]
) -> _Source:
    later = rows.where(table.c.id > _after).order_by(table.c.id).limit(_BATCH)
    own = Statement(later.where(matching(table, "player"))) if "player" in table.c else None
    last_id = sa.select(sa.func.max(table.c.id).label("id"))
    return _Source(Statement(last_id), Statement(later), own, texts)


def _of_terms(terms: Terms) -> list[str]:
    return [
        *(terms.finish_npc, terms.title, terms.written_id),
        *(step.target for step in terms.steps),
        *(line.item_name for line in (*terms.rewards, *terms.reward_choices)),
        terms.quest_object.name if terms.quest_object else "",
    ]


def _of_quest(row: Row) -> tuple[Iterable[str], str]:
    quest = quest_from(row)
    ids = str(quest.id), quest.reference, reference(DRAFT, row["draft_id"])
    words = quest.script.description, row["get_speech"], row["finish_speech"]
    return [*ids, quest.player, quest.npc, *words, *_of_terms(quest.terms)], quest.terms.follows


def _of_draft(row: Row) -> tuple[Iterable[str], str]:
    return [row["player"], row["npc"], *_of_terms(load_terms(row["terms"]))], ""


def _of_task(row: Row) -> tuple[Iterable[str], str]:
    terms = json.loads(row["record"])["terms"]
    return [reference(BOARD, row["id"]), row["publisher"], terms["title"], terms["brief"]], ""


_unconfirmed = (
    sa.select(drafts, draft_versions.c.terms)
    .join(draft_versions)
    .where(
        draft_versions.c.version == sa.literal_column("0"), drafts.c.status != literal("confirmed")
    )
)
_SOURCES = {
    "quests": _source(quests, sa.select(quests), _of_quest),
    "drafts": _source(drafts, _unconfirmed, _of_draft),
    "tasks": _source(tasks, sa.select(tasks), _of_task),
}


class Search:
    """Each method takes the name of one of `_SOURCES`, which is also that of its index."""

    def __init__(self) -> None:
        self._index = sqlite3.connect("", check_same_thread=False)
        for name in _SOURCES:
            self._index.execute(f"CREATE VIRTUAL TABLE {name} USING fts5(text, follows)")
        self._turn = anyio.Lock()
        self._last_ids = dict.fromkeys(_SOURCES, 0)
        self._last_event: Row | None = None  # while the database has it, it is the same game

    def close(self) -> None:
        self._index.close()

    async def find(self, tx: Transaction, name: str, text: str, upto: int, limit: int) -> list[int]:
        """The newest that have all these words or, failing that, words that begin so."""
        await self.catch_up(tx)
        words = text.split()
        # An id is whole: draft-7 does not begin draft-70.
        starts = (_phrase(word) + "*" * (not _REFERENCE.match(fold(word))) for word in words)
        whole = self._matching(name, " ".join(map(_phrase, words)), upto, limit)
        return whole or self._matching(name, " ".join(starts), upto, limit)

    async def sequels(self, tx: Transaction, task_id: str, upto: int, limit: int) -> list[int]:
        """The quests that follow this one."""
        await self.catch_up(tx)
        return self._matching("quests", f"follows: {_phrase(task_id)}", upto, limit)

    async def catch_up(self, tx: Transaction) -> None:
        async with self._turn:
            seen, rewritten = self._last_event, [None]
            if seen and _is_same(seen, await tx.first(_EVENT, id=seen["id"])):
                rewritten = [row["player"] for row in await tx.all(_REWRITES, after=seen["id"])]
            for name, source in _SOURCES.items():
                if None in rewritten:
                    self._index.execute(f"DELETE FROM {name}")
                    self._last_ids[name] = 0
                elif source.later_of_player:
                    for player in rewritten:
                        await self._add(tx, name, source.later_of_player, 0, player)
                # The table's last id and not the last one indexed, or each search would look
                # again through all the confirmed drafts since.
                last_id = (await tx.one(source.last_id))["id"] or 0
                await self._add(tx, name, source.later, self._last_ids[name] - _OVERLAP)
                self._last_ids[name] = last_id
            self._last_event = await tx.first(_LAST_EVENT)

    async def _add(
        self, tx: Transaction, name: str, query: Statement, after: int, player: str | None = None
    ) -> None:
        """Indexes the rows past an id."""
        while rows := await tx.all(query, after=after, player=player):
            texts = ((row["id"], *_SOURCES[name].texts(row)) for row in rows)
            with self._index:
                self._index.executemany(
                    f"REPLACE INTO {name} (rowid, text, follows) VALUES (?, ?, ?)",
                    ((id, _words(" ".join(own)), _words(follows)) for id, own, follows in texts),
                )
            after = rows[-1]["id"]

    def _matching(self, name: str, expression: str, upto: int, limit: int) -> list[int]:
        query = f"SELECT rowid FROM {name}(?) WHERE rowid <= ? ORDER BY rowid DESC LIMIT ?"
        return [id for [id] in self._index.execute(query, (expression, upto, limit))]


def _is_same(event: Row, other: Row | None) -> bool:
    return other is not None and all(event[c] == other[c] for c in ("at", "type", "player", "data"))


def _words(text: str) -> str:
    """The text with each Chinese character as a word, and each id such as quest-7 as one."""
    return _UNSPACED.sub(r" \g<0> ", _REFERENCE.sub(r"\1", loose(text)))


def _phrase(word: str) -> str:
    return '"' + _words(word).replace('"', '""') + '"'
