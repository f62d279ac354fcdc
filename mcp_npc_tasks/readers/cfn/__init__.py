"""Crazy Flash Night: its data folder read as a world, and quests written back into it."""

from mcp_npc_tasks.readers.cfn.folder import find_data_folder
from mcp_npc_tasks.readers.cfn.reader import read_cfn

__all__ = ["find_data_folder", "read_cfn"]
