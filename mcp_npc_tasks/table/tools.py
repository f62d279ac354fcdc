"""The toolset `table`."""

from mcp_npc_tasks.calls.tool import Toolset

TOOLSET = Toolset(name="table", tools=[])
