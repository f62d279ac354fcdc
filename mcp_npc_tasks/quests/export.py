"""Confirmed quests, written out for a game: in Crazy Flash Night's own files, or as JSON."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import anyio
import sqlalchemy as sa
from pydantic_core import to_jsonable_python

from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.records import Quest, quest_from
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.quests.tables import game_exports, quests
from mcp_npc_tasks.quests.views import quest_view
from mcp_npc_tasks.quests.words.dialogue import Dialogue
from mcp_npc_tasks.readers.cfn.agent_files import AgentFiles
from mcp_npc_tasks.readers.cfn.folder import DataFolder, find_data_folder
from mcp_npc_tasks.readers.cfn.publish import publishing
from mcp_npc_tasks.readers.cfn.records import Clear, GameQuest, Placement, Speech
from mcp_npc_tasks.readers.json_file import write_json
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import SHOW
from mcp_npc_tasks.store.database import Database, Row, Transaction
from mcp_npc_tasks.store.statements import Statement, upsert
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import ItemLine, World

_QUESTS = Statement(sa.select(quests).order_by(quests.c.id))
_PLACEMENTS = Statement(sa.select(game_exports))
_PLACE = upsert(game_exports, "game_id", "title")


@dataclass(frozen=True, slots=True)
class Added:
    task_id: str
    game_id: int
    title: str


@dataclass(frozen=True, slots=True)
class LeftOut:
    task_id: str
    title: str
    cause: str

    def __str__(self) -> str:
        return f"{self.task_id} ({self.title}) was left out: {self.cause}."


@dataclass(frozen=True, slots=True)
class ExportReport:
    path: Path  # the game's data folder, or the JSON file
    exported: int  # quests that are there now, from this export or an earlier one
    changed: bool
    added: Sequence[Added] = ()  # to the game's files, by this export
    left_out: Sequence[LeftOut] = ()


async def export_quests(database: Database, world: World, to: Path | None = None) -> ExportReport:
    """Raises UserError. Safe to repeat, and to run from several tasks or processes at once.

    Call it outside any transaction: it opens its own.
    """
    export = _into_the_game if world.format == "cfn" else _as_json
    # One thread from start to end, so that the holder of the lock never waits for a free one.
    return await anyio.to_thread.run_sync(export, database, world, to)


async def is_in_the_game(database: Database, world: World, player: str, task_id: str) -> bool:
    """Whether Crazy Flash Night's files hold this quest. Raises WorldError if one is damaged."""
    number, folder = number_of(QUEST, task_id), DataFolder(world.folder)
    row = await database.read(lambda tx: tx.one(tables.QUEST, id=number, player=player))
    files = await anyio.to_thread.run_sync(AgentFiles, folder, folder)
    return _key(row) in files.published()


def _as_json(database: Database, world: World, to: Path | None) -> ExportReport:
    if to is None:
        raise UserError(f"{world.name} has no game files to write to. Give --to a folder.")
    rows, _ = anyio.from_thread.run(database.read, _stored)
    entries = [
        quest_view(world, quest).model_dump(exclude_none=True)
        | {
            "player": quest.player,
            "get_dialogue": quest.script.get_dialogue,
            "finish_dialogue": quest.script.finish_dialogue,
        }
        for quest in map(quest_from, rows)
    ]
    path = to / f"{world.id}-quests.json"
    write_json(path, {"world": world.id, "quests": to_jsonable_python(entries, exclude_none=True)})
    return ExportReport(path, len(entries), changed=True)


def _into_the_game(database: Database, world: World, to: Path | None) -> ExportReport:
    folder = (find_data_folder(to) or to) if to else world.folder
    with publishing(world, folder) as publication:
        rows, settled = anyio.from_thread.run(database.read, _stored)
        keys = {row["id"]: _key(row) for row in rows}
        active = {keys[row["id"]]: quest_from(row) for row in rows if row["status"] == "active"}
        publication.place(
            [_game_quest(key, quest) for key, quest in active.items()],
            {keys[quest_id]: placement for quest_id, placement in settled.items()},
        )
        placed, added = publication.placements, set(publication.added)
        # A quest found in the files with no id stored means a database restored from a backup.
        spent = {placement.game_id for placement in settled.values()}
        news = {
            active[key].id: placement
            for key, placement in placed.items()
            if key in added or (active[key].id not in settled and placement.game_id not in spent)
        }
        if news:
            anyio.from_thread.run(database.write, partial(_settle, settled, news))
        changed = publication.write()
    return ExportReport(
        folder,
        len(placed),
        changed,
        [Added(active[key].reference, *placed[key]) for key in publication.added],
        [
            LeftOut(active[key].reference, active[key].terms.title, cause)
            for key, cause in publication.left_out.items()
        ],
    )


async def _stored(tx: Transaction) -> tuple[Sequence[Row], dict[int, Placement]]:
    return await tx.all(_QUESTS), await _placements(tx)


async def _placements(tx: Transaction) -> dict[int, Placement]:
    rows = await tx.all(_PLACEMENTS)
    return {row["quest_id"]: Placement(row["game_id"], row["title"]) for row in rows}


async def _settle(
    before: Mapping[int, Placement], news: Mapping[int, Placement], tx: Transaction
) -> None:
    await tx.lock("game_exports")
    if await _placements(tx) != before:
        raise UserError("This database was being exported to another folder too. Export again.")
    for quest_id, placement in news.items():
        await tx.run(_PLACE, quest_id=quest_id, **placement._asdict())


def _key(row: Row) -> str:
    """Ids repeat from one database to the next; with the moment and the words, they do not."""
    fixed = ("id", "player", "confirmed_at", "get_speech", "finish_speech")
    facts = "\n".join(str(row[column]) for column in fixed)
    return hashlib.sha256(facts.encode()).hexdigest()[:16]


def _game_quest(key: str, quest: Quest) -> GameQuest:
    terms, script = quest.terms, quest.script
    return GameQuest(
        key=key,
        title=terms.title,
        description=script.description,
        get_npc=terms.get_npc,
        finish_npc=terms.finish_npc,
        clears=[
            Clear(s.target, Difficulty(str(s.difficulty))) for s in terms.steps_to(CLEAR.action)
        ],
        submit=terms.handed_in,
        contain=[ItemLine(step.target, step.count) for step in terms.steps_to(SHOW.action)],
        rewards=terms.rewards,
        get_dialogue=_speeches(script.get_dialogue),
        finish_dialogue=_speeches(script.finish_dialogue),
    )


def _speeches(dialogue: Dialogue) -> list[Speech]:
    return [Speech(line.name, line.title, line.emotion, line.text) for line in dialogue]
