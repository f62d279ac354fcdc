"""The toolset `board`."""

from mcp_npc_tasks.calls.tool import Toolset

TOOLSET = Toolset(name="board", tools=[])
