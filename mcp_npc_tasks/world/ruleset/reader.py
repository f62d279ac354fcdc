"""Reading table.toml."""

from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.ruleset.model import Ruleset


def read_ruleset(world: World) -> Ruleset | None:
    return None
