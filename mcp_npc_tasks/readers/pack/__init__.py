"""Packs: a folder with `world.toml` and tables of items, stages and NPCs."""

from pathlib import Path

from mcp_npc_tasks.readers.pack.reader import inspect_pack, is_pack, read_pack
from mcp_npc_tasks.readers.pack.starter import TEMPLATE

BUILTIN = Path(__file__).parents[2] / "world" / "builtin"

__all__ = ["BUILTIN", "TEMPLATE", "inspect_pack", "is_pack", "read_pack"]
