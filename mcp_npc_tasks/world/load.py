"""From what the user typed after --world to a world."""

from pathlib import Path

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.cfn import find_data_folder, read_cfn
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.pack import BUILTIN, read_pack


def load_world(path: Path | None = None, language: Language | None = None) -> World:
    """Raises WorldError. `language` overrides the world's own as the language of replies."""
    folder = (path or BUILTIN).expanduser().absolute()
    if folder.name == "world.toml":
        folder = folder.parent
    if not (folder / "world.toml").is_file() and (data := find_data_folder(folder)):
        return read_cfn(data, language)
    return read_pack(folder, language)
