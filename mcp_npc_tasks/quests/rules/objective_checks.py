"""Checks on what a quest asks of the player: people, stages and items."""

from collections.abc import Iterable, Iterator
from itertools import islice

from mcp_npc_tasks.calls.lookups import unknown_name
from mcp_npc_tasks.calls.replies import Violation
from mcp_npc_tasks.players.objectives import ItemLine, Requirement
from mcp_npc_tasks.players.rules import explain_barrier, stage_barrier
from mcp_npc_tasks.quests.rules.budget import item_value_cap
from mcp_npc_tasks.quests.rules.catalog import catalog_of
from mcp_npc_tasks.quests.rules.line_checks import count_violations
from mcp_npc_tasks.quests.rules.pool import Pool
from mcp_npc_tasks.quests.rules.shapes import CONTAIN, SHAPES, SUBMIT, ItemField
from mcp_npc_tasks.quests.rules.situation import Situation, may_involve, open_difficulties
from mcp_npc_tasks.quests.rules.terms import Terms, summed, value_of
from mcp_npc_tasks.world.kinds import TaskType
from mcp_npc_tasks.world.model import World

_STAGES = "finish_requirements"
_CHOICES_NAMED = 5


def objective_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    shape = SHAPES[terms.task_type]
    yield from _npc_violations(situation, terms)
    for field in (_STAGES, SUBMIT, CONTAIN):
        needed = shape.stage if field == _STAGES else field == shape.items
        if needed != bool(getattr(terms, field)):
            yield _wrong_shape(situation, terms, field, needed)
    for index, requirement in enumerate(terms.finish_requirements if shape.stage else ()):
        yield from _stage_violations(situation, terms.task_type, requirement, f"{_STAGES}.{index}")
    if shape.items:
        yield from _item_violations(situation, terms, shape.items)


def _choose(world: World, names: Iterable[str]) -> str:
    if listed := ", ".join(islice(names, _CHOICES_NAMED)):
        return world.say(f"Choose from: {listed}.", f"可选：{listed}。")
    return world.say("Nothing here qualifies: choose another.", "这里没有符合条件的，请另选。")


def _asks(world: World, task_type: TaskType) -> str:
    label, asks = world.task_types.label(task_type), SHAPES[task_type].asks
    return world.say(f"{label} means {asks[0]}.", f"{label}任务要求：{asks[1]}。")


def _stage_pool(situation: Situation, task_type: TaskType) -> Pool:
    return catalog_of(situation.world).stage_pool(situation.giver, situation.reach, task_type)


def _item_choices(situation: Situation, terms: Terms, like: list[str]) -> Iterable[str]:
    catalog, chapter = catalog_of(situation.world), situation.reach.chapter
    if not SHAPES[terms.task_type].wants_loot:
        return catalog.wanted_items(terms.task_type, chapter).ranked(like, situation.seed)
    stages = (situation.world.stages.find(r.stage_name) for r in terms.finish_requirements)
    return [n for s in stages if s for n in catalog.wanted_loot(terms.task_type, chapter, s)]


def _wrong_shape(situation: Situation, terms: Terms, field: str, needed: bool) -> Violation:
    world, message = situation.world, _asks(situation.world, terms.task_type)
    if not needed:
        fix = world.say(f"Leave {field} empty.", f"请将 {field} 留空。")
        return Violation("not_for_this_type", field, message, fix)
    if field == _STAGES:
        choices: Iterable[str] = _stage_pool(situation, terms.task_type).ranked((), situation.seed)
    else:
        choices = _item_choices(situation, terms, [])
    return Violation("missing_requirement", field, message, _choose(world, choices))


def _npc_violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    world, giver = situation.world, situation.giver
    for field, name in (("get_npc", terms.get_npc), ("finish_npc", terms.finish_npc)):
        npc = world.npcs.find(name) if name.strip() else giver
        if npc is None:
            yield unknown_name(world, "npc", world.npcs, field, name)
            continue
        if not may_involve(world, giver, npc):
            code = "npc_not_available"
            message = world.say(f"{npc.name} takes no part in quests.", f"{npc.name}不参与任务。")
        elif npc is giver and field == "finish_npc" and terms.task_type is TaskType.DELIVER_MESSAGE:
            code, message = "needs_another_npc", _asks(world, terms.task_type)
        else:
            continue
        others = catalog_of(world).npcs(giver).ranked((), situation.seed)
        yield Violation(code, field, message, _choose(world, others))


def _stage_violations(
    situation: Situation, task_type: TaskType, asked: Requirement, field: str
) -> Iterator[Violation]:
    world, reach = situation.world, situation.reach
    stage = world.stages.find(asked.stage_name)
    if stage is None:
        yield unknown_name(world, "stage", world.stages, f"{field}.stage_name", asked.stage_name)
        return
    allowed = open_difficulties(world, reach, task_type, stage)
    is_foreign = task_type is TaskType.SPAR and stage.name != situation.giver.spar_stage
    if asked.difficulty in allowed and not is_foreign:
        return
    if allowed and not is_foreign:
        field, fix = f"{field}.difficulty", _choose(world, world.difficulties.label_all(allowed))
    else:
        others = _stage_pool(situation, task_type).ranked([stage.area], situation.seed)
        field, fix = f"{field}.stage_name", _choose(world, others)
    if is_foreign:
        yield Violation("not_the_sparring_stage", field, _asks(world, task_type), fix)
    if asked.difficulty not in (suited := world.settings.task_types[task_type].difficulties):
        label = world.task_types.label(task_type)
        names = ", ".join(world.difficulties.label_all(suited))
        message = world.say(
            f"{label} is played on: {names}.", f"{label}任务的难度只能是：{names}。"
        )
        yield Violation("wrong_difficulty", field, message, fix)
    if barrier := stage_barrier(reach, stage, asked.difficulty):
        yield Violation(barrier, field, explain_barrier(world, reach, stage, asked.difficulty), fix)


def _item_violations(situation: Situation, terms: Terms, field: ItemField) -> Iterator[Violation]:
    world, task_type = situation.world, terms.task_type
    lines = summed(world, getattr(terms, field))
    for index, line in lines.items():
        yield from _line_violations(situation, terms, line, f"{field}.{index}")
    if SHAPES[task_type].single and (len(lines) > 1 or any(x.count > 1 for x in lines.values())):
        fix = world.say("Send one line, with a count of 1.", "只填一行，数量为 1。")
        yield Violation("one_item_only", field, _asks(world, task_type), fix)
    cap = item_value_cap(world, task_type, situation.reach.chapter)
    if cap is not None and (value := value_of(world, lines.values())) > cap:
        yield Violation(
            "items_worth_too_much",
            field,
            world.say(f"The items are worth {value}.", f"物品总价值为 {value}。"),
            world.say(f"Ask for at most {cap} in value.", f"总价值不能超过 {cap}。"),
        )


def _line_violations(
    situation: Situation, terms: Terms, line: ItemLine, field: str
) -> Iterator[Violation]:
    world, shape = situation.world, SHAPES[terms.task_type]
    item = world.items.get(line.item_name)
    if item is None:
        yield unknown_name(world, "item", world.items, f"{field}.item_name", line.item_name)
        return
    stages = (world.stages.find(r.stage_name) for r in terms.finish_requirements)
    is_loot = any(x.item_name == item.name for stage in stages if stage for x in stage.loot)
    if not shape.accepts(item) or (shape.wants_loot and not is_loot):
        yield Violation(
            "not_loot_of_stage" if shape.accepts(item) else "wrong_item_kind",
            f"{field}.item_name",
            world.say(f"{item.name} does not qualify: ", f"{item.name}不符合条件。")
            + _asks(world, terms.task_type),
            _choose(world, _item_choices(situation, terms, [item.name])),
        )
    yield from count_violations(world, item, line.count, field)
