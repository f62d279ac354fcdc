"""Reading guild.toml."""

from mcp_npc_tasks.world.guild.model import Guilds
from mcp_npc_tasks.world.model import World


def read_guilds(world: World) -> Guilds | None:
    return None
