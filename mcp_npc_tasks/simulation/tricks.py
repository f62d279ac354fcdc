"""The quests that take no work, as a player who knows the world's goods might ask for them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_lines
from mcp_npc_tasks.objectives.items import HAND_IN, SHOW, item_value_cap, wanted_items
from mcp_npc_tasks.objectives.steps import actions_of
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.quests.formats import LISTS
from mcp_npc_tasks.quests.rules.terms import MAX_LINES
from mcp_npc_tasks.simulation.player import on_sale
from mcp_npc_tasks.world.model import Item, World

# The worth of the baskets of goods that are tried, in quests for the best stage.
_BASKETS = (1 / 16, 1 / 4, 1 / 2, 1, 2, 4, 16)

Goods = tuple[tuple[str, int], ...]


class Way(StrEnum):
    """Of earning with no stage cleared and no deed done."""

    TALK = "talk"
    SHOWING = "showing"
    BOUGHT = "bought"
    LOOT = "loot"
    XP = "xp"
    SHOPS = "shops"
    BOARD = "board"
    ALL = "all"


@dataclass(frozen=True, slots=True)
class Trick:
    """A quest to ask for, again and again."""

    way: Way
    task_type: str
    action: str = TALK.action
    goods: Goods = ()

    def terms(self, world: World, neighbour: str) -> Json:
        """All but the pay. `neighbour` is whom to visit, where the type needs somebody."""
        rules = world.settings.task_types[self.task_type]
        terms: Json = {"task_type": self.task_type, "title": "Again"}
        if self.goods:
            [key] = (key for key, action in LISTS.items() if action == self.action)
            terms[key] = item_lines(dict(self.goods))
        elif rules.actions and rules.min_steps:
            terms["steps"] = [{"action": TALK.action, "target": neighbour}]
        if rules.other_npc:
            terms["finish_npc"] = neighbour
        return terms


def tricks(world: World, chapter: int, loot: Mapping[str, int], scale: int) -> Iterator[Trick]:
    """Every type that can go without work, with each kind of goods that it takes."""
    for task_type in world.enabled_types:
        rules, actions = world.settings.task_types[task_type], actions_of(world, task_type)
        if not actions or not rules.min_steps or TALK.action in actions:
            yield from (Trick(way, task_type) for way in (Way.TALK, Way.XP))
        for action, goods, ways in (
            (HAND_IN.action, on_sale(world, chapter), (Way.BOUGHT, Way.XP)),
            (HAND_IN.action, loot, (Way.LOOT,)),
            (SHOW.action, {*on_sale(world, chapter), *loot}, (Way.SHOWING,)),
        ):
            if action in actions and {action}.issuperset(rules.needs) and not rules.loot_only:
                legal = wanted_items(world, task_type, chapter).names
                stock = [world.items[name] for name in goods if name in legal]
                for basket in _baskets(world, task_type, chapter, stock, loot, scale):
                    yield from (Trick(way, task_type, action, basket) for way in ways)


def _baskets(
    world: World,
    task_type: str,
    chapter: int,
    stock: list[Item],
    loot: Mapping[str, int],
    scale: int,
) -> Iterable[Goods]:
    """From the cheapest single piece up to heaps, each of the dearest goods that fit."""
    rules, cap = world.settings.task_types[task_type], item_value_cap(world, task_type, chapter)
    stock = sorted((item for item in stock if item.price), key=lambda i: (-i.price, i.name))
    lines = 1 if rules.one_item else min(MAX_LINES, rules.max_steps)
    baskets: list[Goods] = [((item.name, 1),) for item in stock[-1:]]
    for size in _BASKETS:
        room, basket = int(min(size * scale, cap or size * scale)), list[tuple[str, int]]()
        for item in stock:
            most = 1 if rules.one_item else min(item.max_count, loot.get(item.name, item.max_count))
            if len(basket) < lines and (count := min(most, room // item.price)):
                basket.append((item.name, count))
                room -= count * item.price
        baskets.append(tuple(basket))
    return dict.fromkeys(filter(None, baskets))
