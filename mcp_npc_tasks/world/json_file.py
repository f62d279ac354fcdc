"""Writing a file that a running game may read at any moment."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from mcp_npc_tasks.errors import UserError


def write_json(path: Path, document: object) -> None:
    """Replace the file in one step: a reader sees the old content or the new."""
    text = json.dumps(document, ensure_ascii=False, indent=2) + "\n"
    temporary = path.with_name(f".{path.name}.{uuid4().hex[:8]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            # Half a surrogate pair goes back as the JSON escape that it was read from.
            file.write(text.encode("utf-8", "backslashreplace"))
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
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
    finally:
        with suppress(OSError):
            temporary.unlink()
