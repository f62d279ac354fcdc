"""The quest prompts and references."""

from mcp_npc_tasks.calls.skills import Skill

SKILLS: list[Skill] = []
