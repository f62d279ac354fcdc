"""Who offers a quest to whom, and what it may then be worth."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mcp_npc_tasks.quests.pay.budget import Budget, FirstOffer, ceiling, xp_range
from mcp_npc_tasks.quests.pay.effort import Claims, Pay, pay_for
from mcp_npc_tasks.quests.pay.limits import Allowance
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.items import value_of
from mcp_npc_tasks.steps.kind import Asking
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.model import Npc, World


@dataclass(frozen=True, slots=True)
class Past:
    """What has gone before, as far as it bears on which want an NPC speaks of."""

    offered: Mapping[str, int] = field(default_factory=dict)  # times, by want
    closed: frozenset[str] = frozenset()  # wants that are in hand, resting, or not yet open
    declined: frozenset[int] = frozenset()  # the marks of the last offer that was turned down
    cleared: frozenset[str] = frozenset()
    turn: int = 0  # how many offers this NPC has made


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
    objects: frozenset[str] = frozenset()  # the folded names of those that open quests have
    claims: Claims = field(default_factory=Claims)
    past: Past = field(default_factory=Past)
    # One call asks many times what the same terms are worth.
    _priced: dict[Terms, Pay] = field(default_factory=dict, init=False, repr=False, compare=False)

    def asking(self, task_type: str) -> Asking:
        return Asking(
            self.world,
            self.giver,
            self.reach,
            task_type,
            self.seed,
            self.held,
            self.hosted,
            self.objects,
        )

    def pay(self, terms: Terms) -> Pay:
        """What the steps of these terms may pay now, the world's daily limits aside."""
        if (pay := self._priced.get(asked := terms.asked)) is None:
            pay = pay_for(self.world, self.reach, self.affinity, self.claims, asked)
            self._priced[asked] = pay
        return pay

    def budget_for(self, terms: Terms) -> Budget:
        return self.pay(terms).budget

    def ceiling_for(self, terms: Terms) -> int:
        """The most that these terms may pay in this draft."""
        pay = self.pay(terms)
        if self.first_offer is None:
            return pay.budget.final_max
        return min(pay.most, ceiling(self.world, self.affinity, self.first_offer, pay.budget))

    def xp_range(self, terms: Terms, value: int) -> tuple[int, int]:
        """The least and most experience in a reward of this value. Only work earns it."""
        pay = self.pay(terms)
        least, most = xp_range(self.world, terms.task_type, min(value, pay.for_work))
        if pay.most_xp is None:
            return least, most
        return min(least, pay.most_xp), min(most, pay.most_xp)

    def within_allowance(self, terms: Terms, value: int) -> int:
        """The value, cut to what this NPC may still grant today for these terms."""
        if self.allowance.value is None:
            return value
        return min(value, self.allowance.value + value_of(self.world, terms.handed_in))

    def is_out_of_talk(self, terms: Terms) -> bool:
        """Whether a type that allows work asks only for talk, when today's are all given."""
        is_spent = self.allowance.talk_quests == 0 and terms.is_talk_only
        return is_spent and bool(self.asking(terms.task_type).rules.actions)

    def value_range(self, terms: Terms) -> range:
        """Every reward value that passes with these requirements."""
        if self.is_out_of_talk(terms) or not (pay := self.pay(terms)).is_enough:
            return range(0)
        most = self.within_allowance(terms, self.ceiling_for(terms))
        return range(pay.budget.final_min, most + 1)
