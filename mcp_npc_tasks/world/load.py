"""From what the user typed after --world to a world."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers import lines, story, wants, written
from mcp_npc_tasks.readers.cfn.folder import find_data_folder
from mcp_npc_tasks.readers.cfn.reader import read_cfn
from mcp_npc_tasks.readers.guild import reader as guild
from mcp_npc_tasks.readers.pack import BUILTIN, manifest
from mcp_npc_tasks.readers.pack.reader import inspect_pack
from mcp_npc_tasks.readers.ruleset import reader as ruleset
from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.readers.translations import with_translations
from mcp_npc_tasks.world.faults import Fault, Report, WorldError
from mcp_npc_tasks.world.model import World

T = TypeVar("T")

_TOML_FILES = [own.FILE for own in (manifest, written, story, wants, lines, guild, ruleset)]


def load_world(path: Path | None = None, language: str | None = None) -> World:
    """Read a world of any format, or raise WorldError. `language` is that of replies."""
    world, faults = inspect_world(path or BUILTIN, Language(language) if language else None)
    if faults:
        raise WorldError(faults)
    return world


def inspect_world(path: Path, language: Language | None = None) -> tuple[World, list[Fault]]:
    """As much of a world as can be read, and its faults. Raises WorldError if that is nothing."""
    folder = path.expanduser().absolute()
    folder = folder.parent if folder.name.lower() == manifest.FILE else folder
    data = None if find_file(folder, manifest.FILE) else find_data_folder(folder)
    world, faults = (read_cfn(data, language), []) if data else inspect_pack(folder, language)

    def part(read: Callable[..., T], *more: object) -> T | None:
        try:
            return read(world, *more)
        except WorldError as error:
            faults.extend(error.faults)
            return None

    guilds, rules = part(guild.read_guilds), part(ruleset.read_ruleset)
    quests = part(written.read_written)
    world = replace(
        world,
        guilds=guilds,
        ruleset=rules,
        story=part(story.read_story, quests),
        written=quests or world.written,
        wants=part(wants.read_wants, quests) or world.wants,
        warnings=(*world.warnings, *_unread_files(world)),
    )
    return with_translations(world), faults


def _unread_files(world: World) -> Iterator[Fault]:
    """A warning for each TOML file that no reader opens, since its writer thinks it is in use."""
    for path in sorted(world.folder.glob("*")) if world.format == "pack" else ():
        name = path.name.lower()
        # Notepad adds .txt, and Windows then hides it.
        if name.endswith((".toml", ".toml.txt")) and name not in _TOML_FILES and name[0] != ".":
            near = Report().nearest(name.partition(".")[0], (own[:-5] for own in _TOML_FILES))
            cause = f"this file is not read{near}; a pack's TOML files are {', '.join(_TOML_FILES)}"
            yield Fault(path.name, "", cause)
