"""Having items at the end: to hand them in, or only to show them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import floor

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.steps.kind import Asking, Candidate, StepKind, choose_from, count_violations
from mcp_npc_tasks.steps.reach import Reach, knows_of, playable_stages
from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.keywords import KeywordIndex, Pool
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item, ItemLine, World, per_world
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.settings import TaskType
from mcp_npc_tasks.world.step import Evidence, Step, Steps, phrase


@dataclass(frozen=True)
class Bring(StepKind):
    noun = "item"
    keeps: bool  # whether the player keeps them

    def among(self, world: World) -> Index[Item]:
        return world.items

    def resolved(self, world: World, step: Step) -> Step:
        """A sum in the world's coins is so much gold."""
        if not world.items.find(step.target):
            gold = world.in_gold(step.target, step.count)
            step = step if gold is None else replace(step, target=world.gold.name, count=gold)
        return super().resolved(world, step)

    def have(self, world: World, step: Step, evidence: Evidence, since: int) -> int:
        return evidence.held.get(step.target, 0)

    def words(self, world: World, step: Step) -> str:
        return world.say(phrase(self.action), target=world.goods(step.target, step.count))

    def unmet(self, world: World, step: Step, have: int) -> tuple[str, str]:
        name, need = step.target, step.count
        return (
            world.tell("The player has {have} of {need} {name}.", have=have, need=need, name=name),
            world.tell("Get {count} more.", count=need - have),
        )

    def worth(self, world: World, step: Step) -> Fraction:
        rules = world.settings.effort
        share = Fraction(1) if step.target in sold_in_shops(world) else rules.found_goods
        return self.goods_value(world, step) * (rules.shown if self.keeps else share)

    @property
    def pays_once(self) -> bool:
        return self.keeps

    def goods_value(self, world: World, step: Step) -> int:
        return value_of(world, _lines([step]))

    def consumes(self, step: Step) -> tuple[ItemLine, ...]:
        return () if self.keeps else _lines([step])

    def pool(self, ask: Asking, others: Steps) -> Pool:
        """Never what the giver sells."""
        legal = wanted_items(ask.world, ask.task_type, ask.reach.chapter)
        if not ask.rules.loot_only:
            found = _wanted_within_reach(ask.world, ask.task_type, ask.reach).without(
                ask.giver.shop
            )
            if found.names:
                return found
        names = _loot(ask.world, others) if ask.rules.loot_only else ask.held
        return legal.only(name for name in names if name not in ask.giver.shop)

    def tolerates(self, ask: Asking, step: Step, others: Steps) -> bool:
        legal = wanted_items(ask.world, ask.task_type, ask.reach.chapter).names
        is_findable = not ask.only_at_the_table or _is_obtainable(ask, step, others)
        is_in_place = not ask.rules.loot_only or step.target in _loot(ask.world, others)
        return step.target in legal and is_findable and is_in_place

    def warning(self, ask: Asking, step: Step, others: Steps) -> str | None:
        if _is_obtainable(ask, step, others):
            return None
        return ask.world.tell(
            "No open shop or stage is known to have {target}.", target=step.target
        )

    def attempts_needed(self, ask: Asking, step: Step) -> int:
        missing = step.count - ask.held.get(step.target, 0)
        # One is all that is sure: a harder difficulty may yield more.
        return int(missing > 0 and not _sources(ask.world, ask.reach).get(step.target, True))

    def violations(self, ask: Asking, step: Step, others: Steps) -> Iterator[Violation]:
        world, item = ask.world, ask.world.items[step.target]
        if item.is_currency:
            message = world.tell(
                "{item} is a currency, and a quest cannot ask the player for one.", item=item.name
            )
            fix = choose_from(world, self.pool(ask, others).ranked([], ask.seed))
            yield Violation("wrong_item_kind", "target", message, fix)
            return
        suits = _suits(ask.rules, item)
        if not suits or (ask.rules.loot_only and item.name not in _loot(world, others)):
            yield Violation(
                "not_loot_of_stage" if suits else "wrong_item_kind",
                "target",
                world.tell("{item} does not qualify: ", item=item.name) + ask.meaning,
                choose_from(world, self.pool(ask, others).ranked([item.name], ask.seed)),
            )
        elif ask.only_at_the_table and (doubt := self.warning(ask, step, others)):
            fix = choose_from(world, self.pool(ask, others).ranked([item.name], ask.seed))
            yield Violation("item_not_obtainable", "target", doubt, fix)
        yield from count_violations(world, item.name, step.count, item.count_limit)

    def joint_violations(self, ask: Asking, steps: Steps) -> Iterator[Violation]:
        tell, cap = ask.world.tell, item_value_cap(ask.world, ask.task_type, ask.reach.chapter)
        if ask.rules.one_item and (len(steps) > 1 or any(step.count > 1 for step in steps)):
            fix = tell("Send one line, with a count of 1.")
            yield Violation("one_item_only", "", ask.meaning, fix)
        if cap is not None and (value := value_of(ask.world, _lines(steps))) > cap:
            yield Violation(
                "items_worth_too_much",
                "",
                tell("The items are worth {value}.", value=value),
                tell("Ask for at most {cap} in value.", cap=cap),
            )

    def suggest(self, ask: Asking, target: str, others: Steps, keywords: Sequence[str]) -> Step:
        """One clear's loot, or else enough to be worth the errand."""
        item, level = ask.world.items[target], ask.world.chapter(ask.reach.chapter).min_level
        ample_value = floor(ask.world.worth_at(level)) // 3
        ample = 1 if item.kind is Kind.INTEL else ample_value // max(1, item.price)
        count = _loot(ask.world, others).get(target) or min(ample, 3 + ask.seed % 8)
        return Step(self.action, target, max(1, min(count, _most(ask, target))))

    def jointly_mended(self, ask: Asking, steps: Steps) -> Steps:
        kept = _lines(steps[:1] if ask.rules.one_item else steps)
        if (cap := item_value_cap(ask.world, ask.task_type, ask.reach.chapter)) is not None:
            kept = trimmed(ask.world, kept, cap)
        return tuple(Step(self.action, line.item_name, line.count) for line in kept)

    def candidate(self, ask: Asking, target: str) -> Candidate:
        item = ask.world.items[target]
        return Candidate(
            self.action, target, _most(ask, target), item.price, description=item.description
        )


HAND_IN = Bring("hand_in", keeps=False)
SHOW = Bring("show", keeps=True)


def value_of(world: World, lines: Iterable[ItemLine]) -> int:
    """The sum of count × price. A line that is unknown or not positive is worth nothing."""
    known = (line for line in lines if line.item_name in world.items and line.count > 0)
    return sum(world.items[line.item_name].price * line.count for line in known)


def trimmed(world: World, lines: Sequence[ItemLine], room: int) -> tuple[ItemLine, ...]:
    """Keeps one of as many items as fit in this value, then as much of each count as it can."""
    kept = []
    for line in lines:
        if world.items[line.item_name].price <= room:
            room -= world.items[line.item_name].price
            kept.append(line)
    surplus = value_of(world, (replace(x, count=x.count - 1) for x in kept))
    if surplus <= room:
        return tuple(kept)
    return tuple(replace(x, count=1 + (x.count - 1) * room // surplus) for x in kept)


@per_world
def sources_of(world: World) -> Mapping[tuple[str, str], Sequence[str]]:
    """The NPCs or stages where each thing is sold, dropped or found."""
    sources = defaultdict(list)
    for npc in world.npcs.values():
        for name in npc.shop:
            sources["sold", name].append(npc.name)
    for stage in world.stages.values():
        for line in stage.loot:
            sources["dropped", line.item_name].append(stage.name)
        for name in stage.targets:
            sources["found", name].append(stage.name)
    return dict(sources)


@per_world
def sold_in_shops(world: World) -> frozenset[str]:
    return frozenset(name for npc in world.npcs.values() for name in npc.shop)


def item_value_cap(world: World, task_type: str, chapter: int) -> int | None:
    """The most that the items of such a quest may be worth."""
    cap = world.settings.task_types[task_type].value_cap
    return None if cap is None else floor(cap * world.band(task_type, chapter)[1])


@per_world
def wanted_items(world: World, task_type: str, chapter: int) -> Pool:
    """The items that such a quest may ask for."""
    rules, cap = world.settings.task_types[task_type], item_value_cap(world, task_type, chapter)
    top_level, (_, high) = world.chapter(chapter).max_level, world.band(task_type, chapter)
    low = world.settings.rewards.min_price
    # Intel is for showing: a game may let the player keep it even when it is handed in.
    unsuited = Kind.INTEL if HAND_IN.action in rules.actions else None

    def is_fair(name: str) -> bool:
        item = world.items[name]
        is_modest = low <= item.price <= high and item.level <= top_level
        return is_modest and item.kind is not unsuited

    items = (item for item in world.items.values() if _suits(rules, item))
    legal = (item.name for item in items if cap is None or item.price <= cap)
    return Pool(partial(item_keywords, world), legal, is_fair)


@per_world
def item_keywords(world: World) -> KeywordIndex:
    words = {kind: f"{kind} {chinese.KINDS[kind]} {world.kinds.label(kind)}" for kind in Kind}
    return KeywordIndex(
        (item.name, item.aliases, f"{item.tags} {words[item.kind]} {item.own_kind}")
        for item in world.items.values()
    )


@per_world
def _wanted_within_reach(world: World, task_type: str, reach: Reach) -> Pool:
    return wanted_items(world, task_type, reach.chapter).where(_sources(world, reach).__contains__)


@per_world
def _sources(world: World, reach: Reach) -> Mapping[str, bool]:
    """The items that this player can get now, and whether that takes no stage."""
    npcs, stages = world.npcs.values(), world.stages.values()
    if world.ruleset is None and not any(n.shop for n in npcs) and not any(s.loot for s in stages):
        return dict.fromkeys(world.items, True)  # the world does not say where anything is found
    found = {line.item_name: False for s in playable_stages(world, reach) for line in s.loot}
    keepers = (npc for npc in npcs if knows_of(world, reach, npc))
    found |= {name: True for npc in keepers for name in npc.shop}
    if not world.keeps_journal:  # only a game has a workbench
        _add_crafted(world, found)
    return found


def _add_crafted(world: World, found: dict[str, bool]) -> None:
    """Adds what can be made from the items found, and what can be made from that."""
    waiting = [item for item in world.items.values() if item.crafted]
    while made := {
        item.name: any(all(found[name] for name in recipe) for recipe in within_reach)
        for item in waiting
        if (within_reach := [r for r in item.recipes or [()] if found.keys() >= set(r)])
    }:
        found |= {name: is_easy or found.get(name, False) for name, is_easy in made.items()}
        waiting = [item for item in waiting if item.name not in made]


def _is_obtainable(ask: Asking, step: Step, others: Steps) -> bool:
    name, world = step.target, ask.world
    is_found = name in _sources(world, ask.reach) or name in _loot(world, others)
    return is_found or ask.held.get(name, 0) > 0


def _lines(steps: Iterable[Step]) -> tuple[ItemLine, ...]:
    return tuple(ItemLine(step.target, step.count) for step in steps)


def _suits(rules: TaskType, item: Item) -> bool:
    kinds = rules.item_kinds
    is_listed = kinds is None or item.kind in kinds or item.own_kind in kinds
    is_wanted = is_listed or (rules.or_crafted and item.crafted)
    return is_wanted and item.kind not in rules.except_kinds and not item.is_currency


def _loot(world: World, steps: Steps) -> dict[str, int]:
    stages = (world.stages.get(step.target) for step in steps if step.action == "clear")
    return {line.item_name: line.count for stage in stages if stage for line in stage.loot}


def _most(ask: Asking, name: str) -> int:
    """The highest count that a quest may ask for of this item alone."""
    item, cap = ask.world.items[name], item_value_cap(ask.world, ask.task_type, ask.reach.chapter)
    affordable = item.max_count if cap is None or not item.price else cap // item.price
    return min(affordable, 1 if ask.rules.one_item else item.max_count)
