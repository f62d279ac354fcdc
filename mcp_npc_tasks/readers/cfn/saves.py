"""The quests that the game's own AI terminal keeps for each save. They are only read."""

from typing import NamedTuple

from mcp_npc_tasks.readers.cfn.folder import DataFolder, entries, string, whole
from mcp_npc_tasks.readers.cfn.records import OWNER_KEY
from mcp_npc_tasks.readers.cfn.tasks import ids_in_keys, titles_of

_SAVES = "rag/agent_saves"


class Taken(NamedTuple):
    ids: set[int]
    titles: set[str]  # folded


def taken_by_saves(folder: DataFolder) -> Taken:
    """A save's task replaces a shared one of the same id, and its text one of the same key."""
    taken = Taken(set(), set())
    for slot in sorted((folder.root / _SAVES).glob("*/")):
        files = (f"{_SAVES}/{slot.name}/agent_{part}.json" for part in ("tasks", "text"))
        document, texts = (folder.json(file, dict) if folder.has(file) else {} for file in files)
        tasks = [task for task in entries(document.get("tasks")) if isinstance(task, dict)]
        ids = {whole(task.get("id")) for task in tasks} | ids_in_keys(texts)
        # A copy of one of our quests is that quest, and takes nothing from it.
        copies = {whole(task.get("id")) for task in tasks if string(task.get(OWNER_KEY))}
        taken.ids.update(filter(None, ids - copies))
        taken.titles.update(titles_of(tasks, texts))
    return taken
