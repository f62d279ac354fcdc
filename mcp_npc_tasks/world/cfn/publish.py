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
from mcp_npc_tasks.world.cfn.agent_files import AgentFiles
from mcp_npc_tasks.world.cfn.folder import DataFolder, string, unreadable, whole
from mcp_npc_tasks.world.cfn.npcs import player_emotions
from mcp_npc_tasks.world.cfn.records import (
    GameQuest,
    Placement,
    lost_names,
    task_record,
    task_texts,
    unique_title,
)
from mcp_npc_tasks.world.cfn.stages import StageInfo, read_stage_lists
from mcp_npc_tasks.world.cfn.tasks import (
    AGENT_IDS,
    AGENT_TASKS,
    AGENT_TEXT,
    Task,
    main_line,
    read_tasks,
    task_reaching,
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
        self.placements: dict[str, Placement] = {}
        self.added: list[str] = []
        self.left_out: dict[str, list[str]] = {}  # with the names that the game has lost

    def place(self, quests: Sequence[GameQuest], settled: Mapping[str, Placement]) -> None:
        """Fill `placements`, by quest key. What is `settled` stands, unless another task has
        taken it since. Nothing is written."""
        published = self._files.published()
        missing = []
        for quest in quests:
            if game_id := published.get(quest.key):
                self._restore_texts(quest, game_id, settled.get(quest.key))
            elif lost := lost_names(quest, self._world):
                self.left_out[quest.key] = lost
            else:
                missing.append(quest)
        if missing:
            self._add(missing, settled)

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

    def _add(self, quests: Sequence[GameQuest], settled: Mapping[str, Placement]) -> None:
        tasks = [*self._game_tasks, *self._files.records]
        live_ids = {whole(task.get("id")) for task in tasks}
        live_titles = self._titles(tasks)
        titles = live_titles | {fold(placement.title) for placement in settled.values()}
        # Saves remember finished ids, so even one that is left only in a text key stays spent.
        spent = {*live_ids, *(placement.game_id for placement in settled.values())}
        spent |= {whole(key.rpartition("_")[2]) for key in self._files.texts}
        highest = max((n for n in spent if n and n in AGENT_IDS), default=AGENT_IDS.start - 1)
        for quest in quests:
            game_id, title = settled.get(quest.key) or (None, None)
            if game_id is None or game_id in live_ids:
                game_id = highest = highest + 1
            if game_id not in AGENT_IDS:
                raise UserError(
                    f"The game's ids for published quests end at {AGENT_IDS[-1]}, and that one "
                    f"is spent. Give the last tasks in {AGENT_TASKS} lower ids, then export again."
                )
            if title is None or fold(title) in live_titles:
                title = unique_title(quest.title, titles)
            titles.add(fold(title))
            placement = self.placements[quest.key] = Placement(game_id, title)
            self._files.texts.update(self._texts(quest, placement))
            self._files.records.append(task_record(quest, game_id, self._after(quest), self._world))
            self.added.append(quest.key)

    def _titles(self, tasks: Sequence[Task]) -> set[str]:
        texts: dict[str, Any] = {}
        for file in self._game.listed("task/text", "text"):
            texts |= self._files.texts if file == AGENT_TEXT else self._game.json(file, dict)
        titles = (string(task.get("title")) for task in tasks)
        return {fold(string(texts.get(title)) or title) for title in titles}

    def _texts(self, quest: GameQuest, placement: Placement) -> dict[str, Any]:
        return task_texts(quest, placement, self._world, self._player_emotions)

    def _after(self, quest: GameQuest) -> list[int]:
        """The main tasks that open the quest's stages."""
        stages = (self._stages[name] for name, _ in quest.clears if name in self._stages)
        ids = (task_reaching(stage.unlock_condition, self._main_line) for stage in stages)
        return sorted({task_id for task_id in ids if task_id is not None})

    @cached_property
    def _game_tasks(self) -> list[Task]:
        return read_tasks(self._game)

    @cached_property
    def _main_line(self) -> dict[int, int]:
        return main_line(self._game_tasks)

    @cached_property
    def _stages(self) -> dict[str, StageInfo]:
        return read_stage_lists(self._game)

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
