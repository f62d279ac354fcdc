"""Finding quests by their words.

The dashboard may not write to the game's database, so it keeps a full-text index of its own in a
temporary file, and adds what is new before each search.
"""

import re
import sqlite3

import anyio
import sqlalchemy as sa

from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.players.events import events
from mcp_npc_tasks.quests.records import DRAFT, quest_from
from mcp_npc_tasks.quests.tables import quests
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.statements import Statement, literal, matching, select
from mcp_npc_tasks.world.names import fold

_BATCH = 500
_OVERLAP = 10  # on PostgreSQL a quest can commit after one with a higher id
_UNSPACED = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff]")
_REFERENCE = re.compile(r"\b(quest|draft)-(?=\d)")

_after = sa.bindparam("after", type_=sa.BigInteger)
_later = sa.select(quests).where(quests.c.id > _after).order_by(quests.c.id).limit(_BATCH)
_LATER = Statement(_later)
_LATER_OF_PLAYER = Statement(_later.where(matching(quests, "player")))
_EVENT = select(events, "id")
_LAST_EVENT = Statement(sa.select(events).order_by(events.c.id.desc()).limit(1))
# A load brings quests back under their old ids, and a rename, which has no player, rewrites them.
_REWRITES = Statement(
    sa.select(events.c.player)
    .where(events.c.id > _after)
    .where(events.c.type.in_([literal("player_loaded"), literal("entry_renamed")]))
    .distinct()
)


class QuestSearch:
    def __init__(self) -> None:
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE words USING fts5(text, follows)")
        self._turn = anyio.Lock()
        self._last_quest = 0
        self._last_event: Row | None = None  # while the database has it, it is the same game

    def close(self) -> None:
        self._index.close()

    async def find(self, tx: Transaction, text: str, upto: int, limit: int) -> list[int]:
        """The newest quests that have all these words or, failing that, words that begin so."""
        await self.catch_up(tx)
        phrases = [_phrase(word) for word in text.split()]
        whole = self._matching(" ".join(phrases), upto, limit)
        return whole or self._matching(" ".join(f"{each}*" for each in phrases), upto, limit)

    async def sequels(self, tx: Transaction, task_id: str, upto: int, limit: int) -> list[int]:
        """The quests that follow this one."""
        await self.catch_up(tx)
        return self._matching(f"follows: {_phrase(task_id)}", upto, limit)

    async def catch_up(self, tx: Transaction) -> None:
        async with self._turn:
            seen, rewritten = self._last_event, [None]
            if seen and _is_same(seen, await tx.first(_EVENT, id=seen["id"])):
                rewritten = [row["player"] for row in await tx.all(_REWRITES, after=seen["id"])]
            if None in rewritten:
                self._index.execute("DELETE FROM words")
                self._last_quest, rewritten = 0, []
            for player in rewritten:
                await self._add(tx, _LATER_OF_PLAYER, 0, player)
            self._last_quest = await self._add(tx, _LATER, self._last_quest - _OVERLAP)
            self._last_event = await tx.first(_LAST_EVENT)

    async def _add(
        self, tx: Transaction, statement: Statement, after: int, player: str | None = None
    ) -> int:
        """Indexes the quests past an id, and returns the last."""
        while rows := await tx.all(statement, after=after, player=player):
            with self._index:
                self._index.executemany(
                    "REPLACE INTO words (rowid, text, follows) VALUES (?, ?, ?)", map(_entry, rows)
                )
            after = rows[-1]["id"]
        return after

    def _matching(self, expression: str, upto: int, limit: int) -> list[int]:
        query = "SELECT rowid FROM words(?) WHERE rowid <= ? ORDER BY rowid DESC LIMIT ?"
        return [id for [id] in self._index.execute(query, (expression, upto, limit))]


def _is_same(event: Row, other: Row | None) -> bool:
    return other is not None and all(event[c] == other[c] for c in ("at", "type", "player", "data"))


def _entry(row: Row) -> tuple[int, str, str]:
    quest = quest_from(row)
    terms = quest.terms
    texts = [
        *(str(quest.id), quest.reference, reference(DRAFT, row["draft_id"])),
        *(quest.player, quest.npc, terms.finish_npc, terms.title, quest.script.description),
        *(row["get_speech"], row["finish_speech"]),
        *(step.target for step in terms.steps),
        *(line.item_name for line in (*terms.rewards, *terms.reward_choices)),
        terms.quest_object.name if terms.quest_object else "",
    ]
    return quest.id, _words(" ".join(texts)), _words(terms.follows)


def _words(text: str) -> str:
    """The text with each Chinese character as a word, and each id such as quest-7 as one."""
    return _UNSPACED.sub(r" \g<0> ", _REFERENCE.sub(r"\1", fold(text)))


def _phrase(word: str) -> str:
    return '"' + _words(word).replace('"', '""') + '"'
