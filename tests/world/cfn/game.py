"""Loads a data folder's tasks by the game's rules, with none of the package's code."""

import json
from collections import Counter
from xml.etree import ElementTree


class Game:
    def __init__(self, folder):
        self.folder = folder
        self.texts = {}
        for path in self._listed("task/text", "text"):
            self.texts |= _json(path)
        self.tasks = [
            task for path in self._listed("task", "task") for task in _json(path)["tasks"]
        ]
        self.item_types = {
            item.findtext("name").strip(): item.findtext("type")
            for path in self._listed("items", "items")
            for item in ElementTree.parse(path).iter("item")
        }
        self.unlocks = {
            stage.findtext("Name"): int(stage.findtext("UnlockCondition"))
            for path in self._listed("stages", "stages")
            for stage in ElementTree.parse(path / "__list__.xml").iter("StageInfo")
        }
        self.npcs = _json(folder / "rag/npc_state_db.json")
        # One table holds every task under its id and under its title; a later one wins.
        self.index = {}
        for task in self.tasks:
            self.index[str(task["id"])] = self.index[self.text(task["title"])] = task

    def _listed(self, directory, tag):
        entries = ElementTree.parse(self.folder / directory / "list.xml").iter(tag)
        return [self.folder / directory / entry.text for entry in entries]

    @property
    def published(self):
        return [task for task in self.tasks if 200_001 <= task["id"] <= 300_000]

    @property
    def version(self):
        return _json(self.folder / "rag/sync_state.json")["task_publish_version"]

    def text(self, value):
        return self.texts[value] if value.startswith("$") else value

    def pieces(self, entries, demanded=False):
        """How many of each item change hands. Fails on an item that the game lacks."""
        counts = Counter()
        for entry in entries:
            if demanded and "##" in entry:
                name, number = entry.split("##")
                assert self.item_types[name] in ("武器", "防具")
            else:
                name, number = entry.split("#")
                if self.item_types[name] in ("武器", "防具"):
                    assert number == "1", f"{entry} is one piece, enhanced to level {number}"
            counts[name] += int(number)
        return dict(counts)

    def progress_needed(self, task):
        """The main progress at which the task is first offered."""
        chains = [self.index[str(task_id)]["chain"] for task_id in task["get_requirements"]]
        return max((int(chain.removeprefix("主线#")) for chain in chains), default=0)


def _json(path):
    return json.loads(path.read_text(encoding="utf-8-sig"))


def snapshot(folder):
    """Every file's bytes, but for the lock."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
