"""Packs: a folder with `world.toml` and tables of items, stages and NPCs."""

from pathlib import Path

BUILTIN = Path(__file__).parents[2] / "world" / "builtin"
TEMPLATE = BUILTIN.with_name("template")
