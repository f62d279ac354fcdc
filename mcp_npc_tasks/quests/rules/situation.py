"""Who offers a quest to whom, and what each rule makes of one stage, item or NPC there."""

from dataclasses import dataclass

from mcp_npc_tasks.players.rules import Reach, stage_barrier
from mcp_npc_tasks.quests.rules.budget import Budget, FirstOffer, budget, ceiling
from mcp_npc_tasks.quests.rules.terms import Terms, value_of
from mcp_npc_tasks.world.kinds import Difficulty, TaskType
from mcp_npc_tasks.world.model import Item, Npc, Stage, World


@dataclass(frozen=True, slots=True)
class Allowance:
    """What the world's limits still leave. None is no limit."""

    active_quests: int | None = None
    talk_quests: int | None = None
    value: int | None = None


@dataclass(frozen=True, slots=True)
class Situation:
    world: World
    giver: Npc
    reach: Reach
    affinity: int
    seed: int = 0  # varies the suggestions from quest to quest
    allowance: Allowance = Allowance()
    first_offer: FirstOffer | None = None  # set while a draft is being bargained over

    def plain_budget(self, task_type: TaskType) -> Budget:
        return budget(self.world, task_type, self.reach.chapter, self.affinity, 0, 0)

    def budget_for(self, terms: Terms) -> Budget:
        handed_in = value_of(self.world, terms.finish_submit_items)
        shown = value_of(self.world, terms.finish_contain_items)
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
        return min(value, self.allowance.value + value_of(self.world, terms.finish_submit_items))

    def value_range(self, terms: Terms) -> range:
        """Every reward value that passes with these requirements."""
        most = self.within_allowance(terms, self.ceiling_for(terms))
        return range(self.budget_for(terms).final_min, most + 1)


def open_difficulties(
    world: World, reach: Reach, task_type: TaskType, stage: Stage
) -> tuple[Difficulty, ...]:
    suited = world.settings.task_types[task_type].difficulties
    return tuple(d for d in suited if stage_barrier(reach, stage, d) is None)


def may_involve(world: World, giver: Npc, npc: Npc) -> bool:
    hidden = world.settings.npcs.hidden_factions
    return npc.faction not in hidden or giver.faction in hidden


def reward_barrier(world: World, shop: frozenset[str], chapter: int, item: Item) -> str | None:
    """The code of the first rule that keeps this item from being a reward."""
    rules, reward_type = world.settings.rewards, item.kind.reward_type
    if reward_type is None:
        return "not_a_reward"
    if item.price < (1 if item.is_currency else rules.min_price):
        return "rare_item"
    if chapter < rules.from_chapter.get(reward_type, 1):
        return "reward_too_early"
    if reward_type in rules.shop_only:
        if item.name not in shop:
            return "not_in_shop"
        if item.level > world.chapter(chapter).max_level:
            return "item_level_too_high"
    return None
