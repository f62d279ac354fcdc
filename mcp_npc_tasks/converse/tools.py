"""The toolset `converse`."""

from functools import partial

from mcp_npc_tasks.calls.tool import Composed, Tool, Toolset
from mcp_npc_tasks.converse import syncing
from mcp_npc_tasks.converse.turn import Answer, Said, Voice, converse
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.readers.lines import read_lines
from mcp_npc_tasks.world.model import World


def _with_sound_lines(world: World) -> bool:
    """True, or raises WorldError: a fault in lines.toml stops the start, not a player's turn."""
    read_lines(world)
    return True


def toolset(voice: Voice | None = None) -> Toolset:
    tool = Tool(
        "converse",
        Told(
            "For the game, not a model: send what the player said or pressed, and get what the "
            "NPC says and does. With neither, the NPC greets."
        ),
        Said,
        Answer,
        Composed(partial(converse, voice)),
        effect="writes",
    )
    return Toolset(
        "converse", [tool], needs=["quests"], host_tools=[syncing.TOOL], offered=_with_sound_lines
    )


TOOLSET = toolset()
