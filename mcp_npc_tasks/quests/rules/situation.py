"""Who offers a quest to whom, and what it may then be worth."""

from dataclasses import dataclass, field

from mcp_npc_tasks.objectives.items import value_of
from mcp_npc_tasks.objectives.kind import Asking
from mcp_npc_tasks.objectives.reach import Reach
from mcp_npc_tasks.objectives.steps import goods_value
from mcp_npc_tasks.quests.rules.budget import Budget, FirstOffer, budget, ceiling
from mcp_npc_tasks.quests.rules.limits import Allowance
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import Npc, World


@dataclass(frozen=True, slots=True)
class Situation:
    world: World
    giver: Npc
    reach: Reach
    affinity: int
    seed: int = 0  # varies the suggestions from quest to quest
    allowance: Allowance = field(default_factory=Allowance)
    first_offer: FirstOffer | None = None  # set while a draft is being bargained over

    def asking(self, task_type: str) -> Asking:
        return Asking(self.world, self.giver, self.reach, task_type, self.seed)

    def plain_budget(self, task_type: str) -> Budget:
        return budget(self.world, task_type, self.reach.chapter, self.affinity, 0, 0)

    def budget_for(self, terms: Terms) -> Budget:
        handed_in = value_of(self.world, terms.handed_in)
        shown = goods_value(self.world, terms.steps) - handed_in
        chapter = self.reach.chapter
        return budget(self.world, terms.task_type, chapter, self.affinity, handed_in, shown)

    def ceiling_for(self, terms: Terms) -> int:
        """The most that these terms may pay now, daily limit aside."""
        limits = self.budget_for(terms)
        if self.first_offer is None:
            return limits.final_max
        return ceiling(self.world, self.affinity, self.first_offer, limits)

    def within_allowance(self, terms: Terms, value: int) -> int:
        """The value, cut to what the giver may still grant today for these terms."""
        if self.allowance.value is None:
            return value
        return min(value, self.allowance.value + value_of(self.world, terms.handed_in))

    def value_range(self, terms: Terms) -> range:
        """Every reward value that passes with these requirements."""
        most = self.within_allowance(terms, self.ceiling_for(terms))
        return range(self.budget_for(terms).final_min, most + 1)
