"""The two things that a task can ask for or give."""

from dataclasses import dataclass

from mcp_npc_tasks.world.kinds import Difficulty


@dataclass(frozen=True, slots=True)
class ItemLine:
    item_name: str
    count: int


@dataclass(frozen=True, slots=True)
class Requirement:
    stage_name: str
    difficulty: Difficulty
