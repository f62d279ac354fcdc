"""Publishing quests into the game: give each its id and title, then add it to the agent files.

The two steps are apart so that the caller can store the ids before the game sees them.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.readers.cfn.agent_files import AgentFiles
from mcp_npc_tasks.readers.cfn.figures import read_figures
from mcp_npc_tasks.readers.cfn.folder import DataFolder, string, unreadable, whole
from mcp_npc_tasks.readers.cfn.npcs import npc_progress, player_emotions
from mcp_npc_tasks.readers.cfn.records import (
    OWNER_KEY,
    GameQuest,
    Placement,
    lost_names,
    renumber,
    task_record,
    task_texts,
    unique_title,
)
from mcp_npc_tasks.readers.cfn.saves import taken_by_saves
from mcp_npc_tasks.readers.cfn.stages import read_stage_lists, stage_openings
from mcp_npc_tasks.readers.cfn.tasks import (
    AGENT_IDS,
    AGENT_TASKS,
    AGENT_TEXT,
    Task,
    ids_in_keys,
    main_line,
    read_tasks,
    task_reaching,
    titles_of,
)
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import fold

LOCK_FILE = "npc-tasks.lock"
LOCK_SECONDS = 30


class Publication:
    """One export, under the folder's lock: `place`, then `write`."""

    def __init__(self, world: World, folder: Path) -> None:
        self._world = world
        target = DataFolder(folder)
        # A folder that is no game gets the files as they would be in the world's own.
        self._game = target if target.has("task/list.xml") else DataFolder(world.folder)
        self._require_listed("task", "task", AGENT_TASKS)
        self._require_listed("task/text", "text", AGENT_TEXT)
        self._files = AgentFiles(target, self._game)
        self._figures, _ = read_figures(DataFolder(world.folder))
        self._saves = taken_by_saves(self._game)
        self.placements: dict[str, Placement] = {}
        self.added: list[str] = []
        self.left_out: dict[str, str] = {}  # with the cause

    def place(self, quests: Sequence[GameQuest], settled: Mapping[str, Placement]) -> None:
        """Fill `placements`, by quest key. What is `settled` stands, unless another task has
        taken it since. Nothing is written."""
        published = self._files.published()
        new_ids = self._new_ids(settled)
        most = self._figures.most_tasks_in_a_file
        missing: list[GameQuest] = []
        for quest in quests:
            if game_id := published.get(quest.key):
                if game_id in self._saves.ids:
                    game_id = self._move(quest.key, game_id, next(new_ids))
                self._restore_texts(quest, game_id, settled.get(quest.key))
            elif lost := lost_names(quest, self._world):
                self.left_out[quest.key] = f"the game no longer has {', '.join(lost)}"
            elif len(self._files.records) + len(missing) >= most:
                self.left_out[quest.key] = (
                    f"the game loads at most {most:,} tasks from {AGENT_TASKS}. Delete finished "
                    "ones there, and start a new database (--db) so that they do not come back"
                )
            else:
                missing.append(quest)
        if missing:
            self._add(missing, settled, new_ids)

    def write(self) -> bool:
        """Whether any file had to change."""
        return self._files.save()

    def _require_listed(self, directory: str, tag: str, file: str) -> None:
        if file not in self._game.listed(directory, tag):
            line = f"<{tag}>{file.removeprefix(f'{directory}/')}</{tag}>"
            cause = f"lacks {line}, so the game would not load the quests; add that line"
            raise unreadable(f"{directory}/list.xml", cause)

    def _restore_texts(self, quest: GameQuest, game_id: int, settled: Placement | None) -> None:
        """What is there stays as it is, even where somebody has edited it."""
        title = settled.title if settled else unique_title(quest.title, ())
        texts = self._texts(quest, Placement(game_id, title))
        kept = [self._files.texts.setdefault(key, text) for key, text in texts.items()]
        self.placements[quest.key] = Placement(game_id, string(kept[0]) or title)

    def _new_ids(self, settled: Mapping[str, Placement]) -> Iterator[int]:
        """The ids above every one that is spent."""
        spent = self._live_ids() | ids_in_keys(self._files.texts)
        spent |= {placement.game_id for placement in settled.values()}
        highest = max((n for n in spent if n and n in AGENT_IDS), default=0)
        yield from range(max(highest + 1, self._figures.first_quest_id), AGENT_IDS.stop)
        raise UserError(
            f"The game's ids for published quests end at {AGENT_IDS[-1]}, and that one "
            f"is spent. Give the last tasks in {AGENT_TASKS} lower ids, then export again."
        )

    def _live_ids(self) -> set[int | None]:
        tasks = (*self._game_tasks, *self._files.records)
        return {whole(task.get("id")) for task in tasks} | self._saves.ids

    def _move(self, key: str, old_id: int, new_id: int) -> int:
        """Out from under a save's own task, which hides it."""
        self._files.records = [
            renumber(record, self._files.texts, old_id, new_id)
            if record.get(OWNER_KEY) == key
            else record
            for record in self._files.records
        ]
        self.added.append(key)
        return new_id

    def _add(
        self, quests: Sequence[GameQuest], settled: Mapping[str, Placement], new_ids: Iterator[int]
    ) -> None:
        live_ids, live_titles = self._live_ids(), self._live_titles()
        titles = live_titles | {fold(placement.title) for placement in settled.values()}
        for quest in quests:
            game_id, title = settled.get(quest.key) or (None, None)
            if game_id is None or game_id in live_ids:
                game_id = next(new_ids)
            if title is None or fold(title) in live_titles:
                title = unique_title(quest.title, titles)
            titles.add(fold(title))
            placement = self.placements[quest.key] = Placement(game_id, title)
            self._files.texts.update(self._texts(quest, placement))
            self._files.records.append(task_record(quest, game_id, self._after(quest), self._world))
            self.added.append(quest.key)

    def _live_titles(self) -> set[str]:
        texts: dict[str, Any] = {}
        for file in self._game.listed("task/text", "text"):
            texts |= self._files.texts if file == AGENT_TEXT else self._game.json(file, dict)
        return titles_of([*self._game_tasks, *self._files.records], texts) | self._saves.titles

    def _texts(self, quest: GameQuest, placement: Placement) -> dict[str, Any]:
        return task_texts(quest, placement, self._world, self._player_emotions)

    def _after(self, quest: GameQuest) -> list[int]:
        """The main tasks that open the quest's stages, and the way to whom it is handed in."""
        needed = [self._openings.get(name, 0) for name, _ in quest.clears]
        needed.append(self._met_at.get(fold(quest.finish_npc), 0))
        ids = (task_reaching(progress, self._main_line) for progress in needed)
        return sorted({task_id for task_id in ids if task_id is not None})

    @cached_property
    def _game_tasks(self) -> list[Task]:
        return read_tasks(self._game)

    @cached_property
    def _main_line(self) -> dict[int, int]:
        return main_line(self._game_tasks)

    @cached_property
    def _met_at(self) -> dict[str, int]:
        return npc_progress(DataFolder(self._world.folder), self._figures)

    @cached_property
    def _openings(self) -> dict[str, int]:
        stages = read_stage_lists(self._game).values()
        return stage_openings(stages, self._figures, self._game_tasks, self._met_at)

    @cached_property
    def _player_emotions(self) -> tuple[str, ...]:
        return player_emotions(DataFolder(self._world.folder))


@contextmanager
def publishing(world: World, folder: Path) -> Iterator[Publication]:
    """Waits its turn, and keeps other exports out of the folder."""
    lock = FileLock(folder / LOCK_FILE, timeout=LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        raise UserError(
            f"Another export has held {lock.lock_file} for {LOCK_SECONDS} seconds. "
            "Export again once it has finished."
        ) from error
    except OSError as error:
        raise UserError(f"Cannot write in {folder}: {error.strerror}.") from error
    try:
        yield Publication(world, folder)
    except WorldError as error:
        causes = "; ".join(map(str, error.faults))
        raise UserError(
            f"Nothing was exported to {folder}. {causes}. Mend the file, then export again."
        ) from error
    finally:
        lock.release()
