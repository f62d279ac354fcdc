"""How far a player has come with a quest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mcp_npc_tasks.players.objectives import Clears, ItemLine
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World


@dataclass(frozen=True, slots=True)
class Objective:
    kind: Literal["clear", "hand_in", "show"]
    name: str
    have: int
    need: int
    met: bool
    difficulty: str | None = None


def objectives(
    world: World, terms: Terms, clears: Clears, since_mark: int, held: Mapping[str, int]
) -> list[Objective]:
    def holding(kind: Literal["hand_in", "show"], line: ItemLine) -> Objective:
        have = min(held.get(line.item_name, 0), line.count)
        return Objective(kind, line.item_name, have, line.count, have == line.count)

    stages = [
        Objective("clear", r.stage_name, int(met), 1, met, world.difficulties.label(r.difficulty))
        for r in terms.finish_requirements
        for met in [clears.meets(r, since_mark)]
    ]
    handed_in = [holding("hand_in", line) for line in terms.finish_submit_items]
    return stages + handed_in + [holding("show", line) for line in terms.finish_contain_items]
