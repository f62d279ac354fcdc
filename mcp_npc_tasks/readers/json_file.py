"""Writing a file that a running game may read at any moment."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from mcp_npc_tasks.errors import UserError


def replace_file(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replace the file in one step: a reader sees the old content or the new.

    A `private` one can be read only by its owner; any other keeps the mode that it had."""
    temporary = path.with_name(f".{path.name}.{uuid4().hex[:8]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(0o600 if private else 0o666)
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and not private:
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_json(path: Path, document: object) -> None:
    text = json.dumps(document, ensure_ascii=False, indent=2) + "\n"
    try:
        # Half a surrogate pair goes back as the JSON escape that it was read from.
        replace_file(path, text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        advice = "Put that right"
        if isinstance(error, PermissionError):
            advice = (
                "It may be read-only; on Windows, a file also cannot be replaced while the game "
                "or an editor has it open. Close that program or wait a moment"
            )
        raise UserError(
            f"Cannot write {path}: {error.strerror}. {advice}, then export again; "
            "the quests are safe in the database."
        ) from error
