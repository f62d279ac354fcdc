"""The game's own tasks, and what they reveal about items, dungeons and the main line."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from mcp_npc_tasks.readers.cfn.folder import DataFolder, entries, string, strings, unreadable, whole
from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import MAX_LEVEL
from mcp_npc_tasks.world.names import fold

AGENT_TASKS = "task/agent_tasks.json"
AGENT_TEXT = "task/text/agent_text.json"
AGENT_IDS = range(200_001, 300_001)

_DIFFICULTIES = {name: difficulty for difficulty, name in chinese.DIFFICULTIES.items()}

Task = Mapping[str, Any]


def read_tasks(folder: DataFolder) -> list[Task]:
    """Every live task outside the file that quests are published to."""
    tasks: list[Task] = []
    for file in folder.listed("task", "task"):
        if file == AGENT_TASKS:
            continue
        records = folder.json(file, dict).get("tasks", [])
        if not isinstance(records, list):
            raise unreadable(file, 'has a "tasks" that is not an array')
        for number, record in enumerate(records, start=1):
            if isinstance(record, dict):
                tasks.append(record)
            else:
                folder.warn(file, f"task {number}", "is not an object; skipped")
    return tasks


def titles_of(tasks: Iterable[Task], texts: Mapping[str, Any]) -> set[str]:
    """The tasks' titles, folded."""
    titles = (string(task.get("title")) for task in tasks)
    return {fold(string(texts.get(title)) or title) for title in titles}


def ids_in_keys(texts: Iterable[str]) -> set[int | None]:
    """Saves remember finished ids, so even one that is left only in a text key stays spent."""
    return {whole(key.rpartition("_")[2]) for key in texts}


def most_used(tasks: Iterable[Task], equipment: Collection[str]) -> Counter[str]:
    """The most of each item that one task gives or asks for."""
    most: Counter[str] = Counter()
    for task in tasks:
        for lines in _item_lists(task):
            used: Counter[str] = Counter()
            for line in entries(lines):
                name, count = _counted(string(line), equipment)
                used[name] += count
            for name, count in used.items():
                most[name] = max(most[name], count)
    return most


def _item_lists(task: Task) -> Iterator[object]:
    yield from map(task.get, ("rewards", "finish_submit_items", "finish_contain_items"))
    yield _challenge(task).get("rewards")


def _counted(line: str, equipment: Collection[str]) -> tuple[str, int]:
    name, number, pieces, *_ = (*(part.strip() for part in line.split("#")), "", "")
    if not number:
        return name, whole(pieces) or 1
    return name, 1 if name in equipment else whole(number) or 1


class Commission(NamedTuple):
    """A task by which the player enters a dungeon. A level of 0 was not given."""

    giver: str
    difficulty: Difficulty
    level: int
    challenge: Difficulty | None
    challenge_level: int


def commissions(tasks: Iterable[Task]) -> dict[str, list[Commission]]:
    """The commissions of each stage that has any."""
    found: dict[str, list[Commission]] = {}
    for task in tasks:
        if "recommended_level" not in task and -1 not in entries(task.get("get_requirements")):
            continue
        challenge = _challenge(task)
        for requirement in strings(task.get("finish_requirements")):
            stage, _, difficulty = (part.strip() for part in requirement.partition("#"))
            commission = Commission(
                string(task.get("get_npc")),
                _DIFFICULTIES.get(difficulty, Difficulty.EASY),
                max(_lowest(task.get("recommended_level")), _lowest(task.get("restricted_level"))),
                _DIFFICULTIES.get(string(challenge.get("difficulty"))),
                _lowest(challenge.get("recommended_level")),
            )
            found.setdefault(stage, []).append(commission)
    return found


def _challenge(task: Task) -> Task:
    challenge = task.get("challenge")
    return challenge if isinstance(challenge, dict) else {}


def _lowest(level_or_range: object) -> int:
    text = str(level_or_range).strip()
    digits = text[: len(text) - len(text.lstrip("0123456789"))]
    return min(whole(digits) or 0, MAX_LEVEL)


def main_line(tasks: Iterable[Task]) -> dict[int, int]:
    """For each step of main progress, the id of the task that reaches it."""
    steps = {}
    for task in tasks:
        chain, _, number = string(task.get("chain")).partition("#")
        step, task_id = whole(number), whole(task.get("id"))
        if chain == "主线" and step is not None and task_id is not None and task_id >= 0:
            steps[step] = task_id
    return steps


def task_reaching(progress: int, steps: Mapping[int, int]) -> int | None:
    """The first main task after which progress is at least this; the last, if none is."""
    if progress <= 0 or not steps:
        return None
    return steps[min((step for step in steps if step >= progress), default=max(steps))]
