"""Reading any of a pack's TOML files, and saying where in one a fault lies."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic_core import ErrorDetails

from mcp_npc_tasks.world.faults import Fault, WorldError
from mcp_npc_tasks.world.pack.report import Unreadable
from mcp_npc_tasks.world.pack.text import DEFAULT_ENCODING, read_text


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, DEFAULT_ENCODING, "save it as UTF-8"))
    except Unreadable as error:
        cause = str(error)
    except OSError as error:
        cause = f"the file cannot be opened: {error.strerror}"
    except (ValueError, RecursionError) as error:
        cause = f'this is not TOML: {error}; write key = "text in straight quotes", one a line'
    raise WorldError([Fault(path.name.lower(), "", cause)])


def key_path(problem: ErrorDetails) -> str:
    """Entries of a list are counted from 1, as their writer counts them."""
    parts = (part + 1 if isinstance(part, int) else part for part in problem["loc"])
    return ".".join(str(part) for part in parts if part != "[key]")
