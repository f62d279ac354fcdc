"""From what the user typed after --world to a world."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.cfn.folder import find_data_folder
from mcp_npc_tasks.readers.cfn.reader import read_cfn
from mcp_npc_tasks.readers.guild.reader import read_guilds
from mcp_npc_tasks.readers.pack import BUILTIN
from mcp_npc_tasks.readers.pack.reader import read_pack
from mcp_npc_tasks.readers.ruleset.reader import read_ruleset
from mcp_npc_tasks.readers.story import read_story
from mcp_npc_tasks.readers.translations import with_translations
from mcp_npc_tasks.readers.unread import unread_files
from mcp_npc_tasks.readers.wants import read_wants
from mcp_npc_tasks.readers.written import read_written
from mcp_npc_tasks.world.faults import Fault, WorldError
from mcp_npc_tasks.world.model import World

T = TypeVar("T")


def load_world(path: Path | None = None, language: str | None = None) -> World:
    """Read a world of any format, or raise WorldError. `language` is that of replies."""
    content = _content(
        (path or BUILTIN).expanduser().absolute(), Language(language) if language else None
    )
    world, faults = with_guilds_and_ruleset(content)
    if faults:
        raise WorldError(faults)
    return world


def with_guilds_and_ruleset(world: World) -> tuple[World, list[Fault]]:
    faults: list[Fault] = []

    def part(read: Callable[[World], T | None]) -> T | None:
        try:
            return read(world)
        except WorldError as error:
            faults.extend(error.faults)
            return None

    guilds, ruleset, written = part(read_guilds), part(read_ruleset), part(read_written)
    world = replace(
        world,
        guilds=guilds,
        ruleset=ruleset,
        story=part(lambda world: read_story(world, written)),
        written=written or world.written,
        wants=part(lambda world: read_wants(world, written)) or world.wants,
        warnings=(*world.warnings, *unread_files(world)),
    )
    return with_translations(world), faults


def _content(folder: Path, language: Language | None) -> World:
    if folder.name == "world.toml":
        folder = folder.parent
    if not (folder / "world.toml").is_file() and (data := find_data_folder(folder)):
        return read_cfn(data, language)
    return read_pack(folder, language)
