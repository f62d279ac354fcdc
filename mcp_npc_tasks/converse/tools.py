"""The toolset `converse`."""

from functools import partial

from mcp_npc_tasks.calls.tool import Composed, Tool, Toolset
from mcp_npc_tasks.converse.turn import Answer, Said, Voice, converse
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.world.lines import read_lines
from mcp_npc_tasks.world.model import World


def _with_sound_lines(world: World) -> bool:
    """True, or raises WorldError: a fault in lines.toml stops the start, not a player's turn."""
    read_lines(world)
    return True


def toolset(voice: Voice | None = None) -> Toolset:
    tool = Tool(
        "converse",
        Text(
            "For the game, not a model: send what the player said or pressed, and get what "
            "the NPC says and does. With neither, the NPC greets.",
            "供游戏而非模型调用：发送玩家说的话或按的选项，得到 NPC 的言行。都不填则 NPC 打招呼。",
        ),
        Said,
        Answer,
        Composed(partial(converse, voice)),
        effect="writes",
    )
    return Toolset("converse", [tool], needs=["quests"], offered=_with_sound_lines)


TOOLSET = toolset()
