"""The legal stages, items and NPCs for each purpose.

Each pool is worked out once and remembered, so that a call costs the same in a world of any size.
"""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from mcp_npc_tasks.players.rules import Reach, is_unlocked
from mcp_npc_tasks.quests.rules.budget import base, item_value_cap
from mcp_npc_tasks.quests.rules.pool import Pool
from mcp_npc_tasks.quests.rules.shapes import SHAPES, SUBMIT, Shape
from mcp_npc_tasks.quests.rules.situation import may_involve, open_difficulties, reward_barrier
from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.keywords import KeywordIndex
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS, Kind, TaskType
from mcp_npc_tasks.world.model import Item, Npc, Stage, World


class Catalog:
    def __init__(self, world: World) -> None:
        self.world = world
        remember = lru_cache(maxsize=512)
        self.stages = remember(self._stages)
        self.wanted_items = remember(self._wanted_items)
        self.npcs = remember(self._npcs)
        self.shop_reward_types = remember(self._shop_reward_types)
        self._accepted = remember(self._accepted_by)
        self._open_rewards = remember(self._rewards)

    def rewards(self, giver: Npc, chapter: int, reward_type: Kind) -> Pool:
        rules = self.world.settings.rewards
        if reward_type in rules.shop_only:
            return self._open_rewards(giver.shop, chapter, reward_type)
        # Outside a shop, one pool serves every chapter from the type's first on.
        return self._open_rewards(
            None, min(chapter, rules.from_chapter.get(reward_type, 1)), reward_type
        )

    def wanted_loot(self, task_type: TaskType, chapter: int, stage: Stage) -> list[str]:
        wanted = self.wanted_items(task_type, chapter).names
        return [loot.item_name for loot in stage.loot if loot.item_name in wanted]

    def stage_pool(self, giver: Npc, reach: Reach, task_type: TaskType) -> Pool:
        if task_type is not TaskType.SPAR:
            return self.stages(reach, task_type)
        stage = self.world.stages.get(giver.spar_stage or "")
        is_open = stage and open_difficulties(self.world, reach, task_type, stage)
        return Pool(lambda: self.stage_index, [stage.name] if stage and is_open else [])

    def _stages(self, reach: Reach, task_type: TaskType) -> Pool:
        world = self.world

        def is_legal(stage: Stage) -> bool:
            return (
                is_unlocked(reach, stage)
                and bool(open_difficulties(world, reach, task_type, stage))
                and (
                    not SHAPES[task_type].wants_loot
                    or bool(self.wanted_loot(task_type, reach.chapter, stage))
                )
            )

        def is_fitting(name: str) -> bool:
            is_recent = (world.stages[name].chapter or reach.chapter) >= reach.chapter - 1
            return is_recent and name not in self._sparring_stages

        legal = (stage.name for stage in world.stages.values() if is_legal(stage))
        return Pool(lambda: self.stage_index, legal, is_fitting)

    def _wanted_items(self, task_type: TaskType, chapter: int) -> Pool:
        world, shape = self.world, SHAPES[task_type]
        cap = item_value_cap(world, task_type, chapter)
        top_level, (_, high) = world.chapter(chapter).max_level, base(world, task_type, chapter)
        low = world.settings.rewards.min_price
        # Intel is for showing: a game may let the player keep it even when it is handed in.
        unsuited = Kind.INTEL if shape.items == SUBMIT else None

        def is_fair(name: str) -> bool:
            if self._first_chapter.get(name, chapter + 1) > chapter:
                return False
            item = world.items[name]
            return (
                low <= item.price <= high and item.level <= top_level and item.kind is not unsuited
            )

        legal = (item.name for item in self._accepted(shape) if cap is None or item.price <= cap)
        return Pool(lambda: self.item_index, legal, is_fair)

    def _accepted_by(self, shape: Shape) -> list[Item]:
        return list(filter(shape.accepts, self.world.items.values()))

    def _rewards(self, shop: tuple[str, ...] | None, chapter: int, reward_type: Kind) -> Pool:
        world, stock = self.world, frozenset(shop or ())
        items = (
            self._by_reward_type[reward_type] if shop is None else [world.items[n] for n in shop]
        )
        legal = (
            item.name
            for item in items
            if item.kind.reward_type is reward_type
            and not reward_barrier(world, stock, chapter, item)
        )
        return Pool(lambda: self.item_index, legal)

    def _shop_reward_types(self, giver: Npc, chapter: int) -> list[Kind]:
        stock = frozenset(giver.shop)
        items = (self.world.items[name] for name in stock)
        legal = {
            i.kind.reward_type for i in items if not reward_barrier(self.world, stock, chapter, i)
        }
        return [kind for kind in OPTIONAL_REWARDS if kind in legal]

    def _npcs(self, giver: Npc) -> Pool:
        """Those, other than the giver, whom a quest may send the player to."""
        npcs = self.world.npcs
        legal = (
            n.name for n in npcs.values() if n is not giver and may_involve(self.world, giver, n)
        )
        return Pool(lambda: self.npc_index, legal, lambda name: npcs[name].faction == giver.faction)

    @cached_property
    def item_index(self) -> KeywordIndex:
        words = {k: f"{k} {chinese.KINDS[k]} {self.world.kinds.label(k)}" for k in Kind}
        return KeywordIndex(
            (item.name, item.aliases, f"{item.tags} {words[item.kind]}")
            for item in self.world.items.values()
        )

    @cached_property
    def stage_index(self) -> KeywordIndex:
        return KeywordIndex(
            (stage.name, stage.aliases, " ".join([stage.area, *(x.item_name for x in stage.loot)]))
            for stage in self.world.stages.values()
        )

    @cached_property
    def npc_index(self) -> KeywordIndex:
        return KeywordIndex(
            (npc.name, npc.aliases, " ".join((npc.faction, *npc.titles)))
            for npc in self.world.npcs.values()
        )

    @cached_property
    def _by_reward_type(self) -> Mapping[Kind | None, list[Item]]:
        groups: dict[Kind | None, list[Item]] = {kind.reward_type: [] for kind in Kind}
        for item in self.world.items.values():
            groups[item.kind.reward_type].append(item)
        return groups

    @cached_property
    def _sparring_stages(self) -> frozenset[str | None]:
        return frozenset(npc.spar_stage for npc in self.world.npcs.values())

    @cached_property
    def _first_chapter(self) -> Mapping[str, int]:
        """When a player can first buy, craft or find each item that has a known source."""
        first = {name: 1 for npc in self.world.npcs.values() for name in npc.shop}
        for stage in self.world.stages.values():
            for loot in stage.loot if stage.chapter else ():
                chapter = stage.chapter or 1
                first[loot.item_name] = min(chapter, first.get(loot.item_name, chapter))
        if not self.world.keeps_journal:  # only a game has a workbench
            first |= {item.name: 1 for item in self.world.items.values() if item.crafted}
        return first


@lru_cache(maxsize=8)
def catalog_of(world: World) -> Catalog:
    return Catalog(world)
