"""Who offers a quest to whom, and what it may then be worth."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mcp_npc_tasks.objectives.items import value_of
from mcp_npc_tasks.objectives.kind import Asking
from mcp_npc_tasks.objectives.reach import Reach
from mcp_npc_tasks.objectives.steps import goods_value
from mcp_npc_tasks.quests.rules.budget import Budget, FirstOffer, budget, ceiling, xp_range
from mcp_npc_tasks.quests.rules.effort import (
    Earnings,
    effort_budget,
    errand_room,
    has_work,
    outlay,
    parts,
)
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
    held: Mapping[str, int] = field(default_factory=dict)
    hosted: bool = False  # whether a game has ever reported for this player
    clock: str | None = None  # the one that a deadline would run on
    walks: bool = False  # whether going to an NPC takes time on the table's clock
    finished: frozenset[str] = frozenset()  # of the quests that the terms say they follow
    pricing: str | None = None  # of a draft, which keeps the one that it was made with
    earnings: Earnings = field(default_factory=Earnings)  # with every active quest counted as paid
    # One call asks many times what the same terms are worth.
    _priced: dict[Terms, tuple[Budget, int, int]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def asking(self, task_type: str) -> Asking:
        return Asking(
            self.world, self.giver, self.reach, task_type, self.seed, self.held, self.hosted
        )

    @property
    def by_effort(self) -> bool:
        return (self.pricing or self.world.settings.budget.pricing) == "effort"

    def plain_budget(self, terms: Terms) -> Budget:
        """The budget to show before drafting: of the type alone, where pay follows the type."""
        return self.budget_for(terms if self.by_effort else Terms(terms.task_type))

    def budget_for(self, terms: Terms) -> Budget:
        if self.by_effort:
            return self._effort(terms)[0]
        handed_in = value_of(self.world, terms.handed_in)
        shown = goods_value(self.world, terms.steps) - handed_in
        chapter = self.reach.chapter
        return budget(self.world, terms.task_type, chapter, self.affinity, handed_in, shown)

    def ceiling_for(self, terms: Terms) -> int:
        """The most that these terms may pay now, daily limit aside."""
        limits = self.budget_for(terms)
        if self.first_offer is None:
            return limits.final_max
        most = ceiling(self.world, self.affinity, self.first_offer, limits)
        return min(most, self._effort(terms)[1]) if self.by_effort else most

    def xp_range(self, terms: Terms, value: int) -> tuple[int, int]:
        """The least and most experience in a reward of this value. By effort, work earns it."""
        earned = min(value, self._effort(terms)[2]) if self.by_effort else value
        return xp_range(self.world, terms.task_type, earned)

    def within_allowance(self, terms: Terms, value: int) -> int:
        """The value, cut to what may still be granted today for these terms."""
        if self.allowance.value is not None:
            value = min(value, self.allowance.value + value_of(self.world, terms.handed_in))
        if (room := self.errand_room(terms)) is not None:
            value = min(value, room + outlay(self.world, terms))
        return value

    def errand_room(self, terms: Terms) -> int | None:
        """What is left of today's earnings from errands, for terms that are one."""
        if self.by_effort and not has_work(terms):
            return errand_room(self.world, self.reach.chapter, self.earnings)
        return None

    def _effort(self, terms: Terms) -> tuple[Budget, int, int]:
        if terms not in self._priced:
            priced = parts(self.world, terms, self.earnings)
            self._priced[terms] = effort_budget(self.world, priced, self.affinity)
        return self._priced[terms]

    def is_out_of_talk(self, terms: Terms) -> bool:
        """Whether a type that allows work asks only for talk, when today's are all given."""
        allows_work = bool(self.asking(terms.task_type).rules.actions)
        return allows_work and terms.is_talk_only and self.allowance.talk_quests == 0

    def value_range(self, terms: Terms) -> range:
        """Every reward value that passes with these requirements."""
        if self.is_out_of_talk(terms):
            return range(0)
        most = self.within_allowance(terms, self.ceiling_for(terms))
        return range(self.budget_for(terms).final_min, most + 1)
