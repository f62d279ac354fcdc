"""The three files that publishing changes: loaded whole, and saved in an order that survives
a crash."""

import copy
import hashlib
import json
from typing import Any

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.readers.cfn.folder import DataFolder, string, unreadable, whole
from mcp_npc_tasks.readers.cfn.records import OWNER_KEY
from mcp_npc_tasks.readers.cfn.tasks import AGENT_TASKS, AGENT_TEXT
from mcp_npc_tasks.readers.json_file import write_json

SYNC_STATE = "rag/sync_state.json"
_VERSION = "task_publish_version"
# Saved with the version: a digest of the quests that the game has been told to load.
_ANNOUNCED = "npc_tasks_announced"


class AgentFiles:
    """Change `texts` and `records`, then `save`. A damaged file raises WorldError on loading."""

    def __init__(self, target: DataFolder, game: DataFolder) -> None:
        """A file that the target lacks starts as the game's, so copying it back loses nothing."""
        self._target, self._game = target, game
        self._loaded = {file: self._load(file) for file in (AGENT_TEXT, AGENT_TASKS, SYNC_STATE)}
        self.texts, self._tasks, self._state = map(copy.copy, self._loaded.values())
        records = self._tasks.get("tasks", [])
        if not isinstance(records, list) or not all(isinstance(r, dict) for r in records):
            raise unreadable(AGENT_TASKS, 'has a "tasks" that is not an array of objects')
        self.records: list[dict[str, Any]] = list(records)
        version = whole(self._state.get(_VERSION) or 0)
        if version is None:
            raise unreadable(SYNC_STATE, f"has a {_VERSION} that is not a whole number")
        self._version = version

    def _load(self, file: str) -> dict[str, Any]:
        holder = next((f for f in (self._target, self._game) if f.has(file)), None)
        return holder.json(file, dict) if holder else {}

    def published(self) -> dict[str, int]:
        """The game id of each quest that this program has published here, by its key."""
        pairs = ((string(r.get(OWNER_KEY)), whole(r.get("id"))) for r in self.records)
        return {key: game_id for key, game_id in pairs if key and game_id is not None}

    def save(self) -> bool:
        """Whether anything had to be written.

        Text goes first, so that no task is ever without it, and the version last.
        """
        if not (published := self.published()):
            return False
        documents = {AGENT_TEXT: self.texts, AGENT_TASKS: self._tasks | {"tasks": self.records}}
        changed = {
            file: document
            for file, document in documents.items()
            if document != self._loaded[file] or not self._target.has(file)
        }
        digest = hashlib.sha256(json.dumps(published, sort_keys=True).encode()).hexdigest()[:16]
        announced = self._state.get(_ANNOUNCED) == digest and self._target.has(SYNC_STATE)
        if announced and not changed:
            return False
        self._check_unchanged()
        if announced:
            # Quests are being put back. If that is cut short, the version must still be owed.
            write_json(self._target.root / SYNC_STATE, self._state | {_ANNOUNCED: ""})
        changed[SYNC_STATE] = self._state | {_VERSION: self._version + 1, _ANNOUNCED: digest}
        for file, document in changed.items():
            write_json(self._target.root / file, document)
        return True

    def _check_unchanged(self) -> None:
        """Refuse to overwrite what another publisher wrote: they do not take our lock."""
        for file, document in self._loaded.items():
            if self._load(file) != document:
                raise UserError(
                    f"Another program changed {file} during the export, so nothing was written. "
                    "Export again."
                )
