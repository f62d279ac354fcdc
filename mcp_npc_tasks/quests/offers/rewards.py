"""What an NPC may give as a reward."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.items import item_keywords
from mcp_npc_tasks.world.keywords import Pool
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item, Npc, World, per_world


def why_no_reward(world: World, shop: frozenset[str], chapter: int, item: Item) -> str | None:
    """The code of the first rule that keeps this item from being a reward."""
    rules, reward_type = world.settings.rewards, item.reward_type
    if reward_type is None:
        return "not_a_reward"
    if item.price < (1 if item.is_currency else rules.min_price):
        return "rare_item"
    if chapter < first_chapter(world, reward_type):
        return "reward_too_early"
    if reward_type in rules.shop_only:
        if item.name not in shop:
            return "not_in_shop"
        if item.level > world.chapter(chapter).max_level:
            return "item_level_too_high"
    return None


def first_chapter(world: World, reward_type: str | None) -> int:
    """The chapter from which a type of reward may be given."""
    limits = world.settings.rewards.from_chapter.items()
    return next((chapter for kind, chapter in limits if kind == reward_type), 1)


def _pool(world: World, giver: Npc, chapter: int, reward_type: str) -> Pool:
    rules = world.settings.rewards
    if reward_type in rules.shop_only:
        return _legal_rewards(world, giver.shop, chapter, reward_type)
    # Outside a shop, one pool serves every chapter from the type's first on.
    return _legal_rewards(world, None, min(chapter, first_chapter(world, reward_type)), reward_type)


@per_world
def _legal_rewards(
    world: World, shop: tuple[str, ...] | None, chapter: int, reward_type: str
) -> Pool:
    items = world.items.values() if shop is None else [world.items[name] for name in shop]
    stock, typed = frozenset(shop or ()), (x for x in items if x.reward_type == reward_type)
    legal = (item.name for item in typed if not why_no_reward(world, stock, chapter, item))
    return Pool(partial(item_keywords, world), legal)


@per_world
def shop_reward_types(world: World, shop: tuple[str, ...], chapter: int) -> list[str]:
    """The types of reward that this shop can supply."""
    return [
        kind for kind in world.optional_rewards if _legal_rewards(world, shop, chapter, kind).names
    ]


def room_for_goods(situation: Situation, terms: Terms, value: int) -> int:
    return value - situation.xp_range(terms, value)[0]


def most_given(situation: Situation, terms: Terms, item: Item) -> int:
    """The highest count of this reward that fits a first offer."""
    top = situation.within_allowance(terms, situation.budget_for(terms).final_max)
    if item.kind is Kind.XP:
        return situation.xp_range(terms, top)[1]
    affordable = max(1, room_for_goods(situation, terms, top) // item.price)
    return affordable if item.is_currency else min(affordable, item.max_count)


def reward_names(
    situation: Situation, terms: Terms, reward_type: str, keywords: Sequence[str], limit: int
) -> list[str]:
    """The best legal rewards of one type that a first offer on these terms can afford."""
    world = situation.world
    plain = situation.budget_for(terms).final_max
    pool = _pool(world, situation.giver, situation.reach.chapter, reward_type)
    dearest = room_for_goods(situation, terms, situation.within_allowance(terms, plain))
    handed_in = {line.item_name for line in terms.handed_in}
    ranked = pool.ranked(keywords, situation.seed)
    legal = (n for n in ranked if n not in handed_in and world.items[n].price <= dearest)
    return list(islice(legal, limit))
