"""Carrying a database over to an edited world, or telling beforehand what that would do."""

import logging
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mcp_npc_tasks.board.rules.task import BOARD
from mcp_npc_tasks.board.service.clock import caught_up
from mcp_npc_tasks.board.service.records import Board
from mcp_npc_tasks.board.service.stranded import stranded_tasks
from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.players.edition import (
    DATABASE_ID,
    EDITION,
    LOCK_OUT_CALLS,
    NAMES,
    edition_of,
    in_world,
    read_about,
    stored_edition,
    write_about,
)
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.naming import tables_of
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.saves.currencies import currency_roles
from mcp_npc_tasks.saves.rows import count_names, rename_everywhere
from mcp_npc_tasks.saves.things import Key, Matching, Thing, match, unrecorded
from mcp_npc_tasks.saves.void import VoidChange, void_changes, void_or_restore
from mcp_npc_tasks.store.database import Database, Transaction
from mcp_npc_tasks.store.schema import codec
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)

_MOST_LOGGED = 8


@dataclass(frozen=True)
class Edit:
    """What opening a world does to a database. It lists only names that stored state uses."""

    matching: Matching
    uses: Counter[Key]
    quests: Sequence[VoidChange]
    board_tasks: Sequence[int]

    @property
    def renamed(self) -> dict[Key, str]:
        changes, missing = self.matching.new_names.items(), self.matching.missing
        return {
            old: new
            for old, new in changes
            # A posting that only follows its NPC's new name has not been renamed itself.
            if self.uses[old] and old not in missing and _own_part(old[1]) != _own_part(new)
        }

    @property
    def stranded(self) -> list[Key]:
        return [key for key in self.matching.missing if self.uses[key]]

    def lines(self, most: int | None = None) -> Iterator[str]:
        """A line for each kind of change, with at most so many examples."""
        sections = {
            "Carried over": [
                f"{kind} {_shown(old)!r} to {_shown(new)!r}"
                for (kind, old), new in self.renamed.items()
            ],
            "Stranded, and kept until the world has it again": [
                f"{kind} {_shown(name)!r} (records: {self.uses[kind, name]:,})"
                for kind, name in self.stranded
            ],
            "Void quests": [
                f"{reference(QUEST, q.id)} of {q.player} (needs {', '.join(q.missing)})"
                for q in self.quests
                if q.missing
            ],
            "Quests active again": [reference(QUEST, q.id) for q in self.quests if not q.missing],
            "Refunded board tasks": [reference(BOARD, number) for number in self.board_tasks],
        }
        for title, entries in sections.items():
            more = f"; and {len(entries) - most:,} more" if most and len(entries) > most else ""
            if entries:
                yield f"{title}: {'; '.join(entries[:most])}{more}."


def _own_part(name: str) -> str:
    return name.split("\n", 1)[-1]


def _shown(name: str) -> str:
    return name.replace("\n", ": ")  # as in a posting's, between the NPC and the title


async def known_things(tx: Transaction) -> list[Thing]:
    """All that the database has met."""
    return codec(list[Thing]).validate_json(await read_about(tx, NAMES) or "[]")


async def remember(tx: Transaction, things: Sequence[Thing]) -> None:
    await write_about(
        tx, NAMES, codec(list[Thing]).dump_json([*things], exclude_defaults=True).decode()
    )


async def foresee(tx: Transaction, world: World) -> Edit:
    """Works out what opening this world would do, and only reads."""
    uses: Counter[Key] = Counter()
    known = await known_things(tx)
    if not await stored_edition(tx):
        uses = await count_names(tx)
        known += await _things_in_use(tx, world, unrecorded(known, uses, world))
    matching = match(known, world)
    if not uses and (matching.new_names or matching.missing):
        uses = await count_names(tx)
    quests = [quest async for quest in void_changes(tx, world, matching.rename)]
    return Edit(matching, uses, quests, await stranded_tasks(tx, world, matching.rename))


async def _things_in_use(tx: Transaction, world: World, uses: list[Key]) -> list[Thing]:
    items = [name for kind, name in uses if kind == "item"]
    roles = await currency_roles(tx, world, items) if items else {}
    return [
        Thing(kind, name, role=roles.get(name, "") if kind == "item" else "") for kind, name in uses
    ]


async def carry_over(database: Database, world: World, now: int) -> None:
    """Brings the stored state to this world's names, in one transaction, and logs what it did."""

    async def is_current(tx: Transaction) -> bool:
        return await read_about(tx, EDITION) == edition_of(world)

    async def work(tx: Transaction) -> Edit | None:
        await tx.run(LOCK_OUT_CALLS)
        if await is_current(tx):
            return None
        edit = await foresee(tx, world)
        await write_about(tx, EDITION, edition_of(world))
        if not await read_about(tx, DATABASE_ID):
            await write_about(tx, DATABASE_ID, secrets.token_hex(8))
        await _apply(await in_world(tx, world), world, edit, now)
        return edit

    if not await database.read(is_current) and (edit := await database.write(work)):
        for line in edit.lines(_MOST_LOGGED):
            logger.warning("The world was edited. %s", line)


async def _apply(tx: Transaction, world: World, edit: Edit, now: int) -> None:
    await remember(tx, edit.matching.things)
    if any(edit.uses[key] for key in edit.matching.new_names):
        await rename_everywhere(tx, edit.matching.rename, now)
    for (kind, old), new in edit.renamed.items():
        id = tables_of(world)[kind][new].id
        names = {"kind": kind, "old_name": _shown(old), "new_name": _shown(new)}
        names |= {"entry_id": id} if id else {}
        await record_event(tx, now, "entry_renamed", None, **names)
    for quest in edit.quests:
        await void_or_restore(tx, world, quest, now)
    board = Board(tx, world)
    for number in edit.board_tasks:
        if stored := await board.load(number, locked=True):
            await caught_up(board, stored, now)
