"""The TOML files in a pack that no reader opens."""

from collections.abc import Iterator

from mcp_npc_tasks.readers import lines, wants
from mcp_npc_tasks.readers import story as story_reader
from mcp_npc_tasks.readers import written as written_reader
from mcp_npc_tasks.readers.guild import reader as guild_reader
from mcp_npc_tasks.readers.pack import manifest
from mcp_npc_tasks.readers.ruleset import reader as ruleset_reader
from mcp_npc_tasks.world.faults import Fault, Report
from mcp_npc_tasks.world.model import World

_READERS = (manifest, written_reader, story_reader, wants, lines, guild_reader, ruleset_reader)


def unread_files(world: World) -> Iterator[Fault]:
    """A warning for each, since its writer believes that it is in use."""
    known = [reader.FILE for reader in _READERS]
    for path in sorted(world.folder.glob("*")) if world.format == "pack" else ():
        name = path.name.lower()
        # Notepad adds .txt, and Windows then hides it.
        if name.endswith((".toml", ".toml.txt")) and name not in known and name[0] != ".":
            near = Report().nearest(name.partition(".")[0], (own[:-5] for own in known))
            cause = f"this file is not read{near}; a pack's TOML files are {', '.join(known)}"
            yield Fault(path.name, "", cause)
