"""Packs: a folder with `world.toml` and tables of items, stages and NPCs."""

from pathlib import Path

from mcp_npc_tasks.world.pack.reader import inspect_pack, is_pack, read_pack
from mcp_npc_tasks.world.pack.starter import TEMPLATE

BUILTIN = Path(__file__).parent.parent / "builtin"

__all__ = ["BUILTIN", "TEMPLATE", "inspect_pack", "is_pack", "read_pack"]
