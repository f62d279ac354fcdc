"""The ways in which a quest can end. A model's quest has one, and a written quest its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import floor

from mcp_npc_tasks.quests.rules.terms import Lines, Source, Terms
from mcp_npc_tasks.quests.words.dialogue import Dialogue, Script, Utterance
from mcp_npc_tasks.steps.items import HAND_IN, value_of
from mcp_npc_tasks.world.model import ItemLine, World
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.step import Progress, Step, Steps
from mcp_npc_tasks.world.written import LONE_ENDING, Goods, QuestEnding, WrittenQuest

BETRAYED = "betrayed"
_WRITTEN_TYPE = "story"  # the one that allows any step


@dataclass(frozen=True, slots=True)
class Way:
    """An ending that is open to the player, and how far they are from it."""

    ending: QuestEnding
    progress: Sequence[Progress]  # the quest's own steps, then the ending's steps and cost

    @property
    def is_ready(self) -> bool:
        return all(each.met for each in self.progress)


@dataclass(frozen=True, slots=True)
class Outlook:
    """Where an active quest stands."""

    own: Sequence[Progress]  # of the quest's own steps
    ways: Sequence[Way]

    @property
    def progress(self) -> Sequence[Progress]:
        """All that must be done, whichever way the player goes."""
        return self.ways[0].progress if len(self.ways) == 1 else self.own

    @property
    def is_ready(self) -> bool:
        return any(way.is_ready for way in self.ways)


def lines_of(goods: Goods) -> Lines:
    return tuple(ItemLine(*line) for line in goods.items())


def goods_of(lines: Iterable[ItemLine]) -> dict[str, int]:
    """An edit of the world may have merged two items, whose lines then add up."""
    goods: dict[str, int] = {}
    for line in lines:
        goods[line.item_name] = goods.get(line.item_name, 0) + line.count
    return goods


def endings_of(terms: Terms) -> tuple[QuestEnding, ...]:
    choices = tuple(goods_of([line]) for line in terms.reward_choices)
    return terms.endings or (
        QuestEnding(
            LONE_ENDING, terms.finish_npc, rewards=goods_of(terms.rewards), reward_choices=choices
        ),
    )


def ending_named(terms: Terms, id: str) -> QuestEnding | None:
    return next((own for own in endings_of(terms) if fold(own.id) == fold(id)), None)


def further_steps(ending: QuestEnding) -> Steps:
    """What an ending asks beyond the quest's own steps. Its cost is goods to hand in."""
    return (*ending.steps, *(Step(HAND_IN.action, *line) for line in ending.cost.items()))


def _paying(terms: Terms, ending: QuestEnding) -> Terms:
    are_single = all(len(choice) == 1 for choice in ending.reward_choices)
    choices = (line for choice in ending.reward_choices for line in lines_of(choice))
    return replace(
        terms,
        finish_npc=ending.receiver,
        rewards=lines_of(ending.rewards),
        reward_choices=tuple(choices) if are_single else (),
    )


def as_ended(terms: Terms, ending: QuestEnding) -> Terms:
    """The terms of a quest that has only this ending, with all that it asks among its steps."""
    if not terms.endings and ending.id == LONE_ENDING:
        return terms
    own = () if ending.id == BETRAYED and not terms.is_written else terms.steps
    return replace(
        _paying(terms, ending),
        steps=(*own, *further_steps(ending)),
        endings=(replace(ending, steps=(), cost={}),),
        source=terms.source and replace(terms.source, lead=ending.id),
    )


def as_offered(terms: Terms) -> Terms:
    """The terms as the giver states them."""
    lead = ending_named(terms, terms.source.lead) if terms.source else None
    return as_ended(terms, lead) if lead else terms


def led_by(terms: Terms, open_endings: Sequence[QuestEnding]) -> Terms:
    """A written quest names the receiver and pay of one open ending, the giver's if possible."""
    if not (terms.source and terms.endings):
        return terms
    if not open_endings:
        return replace(terms, finish_npc=terms.get_npc, rewards=(), reward_choices=())
    lead = min(open_endings, key=lambda own: own.receiver != terms.get_npc)
    return replace(_paying(terms, lead), source=replace(terms.source, lead=lead.id))


def written_terms(quest: WrittenQuest, open_endings: Sequence[QuestEnding]) -> Terms:
    terms = Terms(
        _WRITTEN_TYPE,
        quest.title,
        steps=quest.steps,
        get_npc=quest.giver,
        in_order=quest.in_order,
        quest_object=quest.quest_object,
        deadline_minutes=quest.deadline_minutes,
        source=Source(quest.id, quest.offer, quest.reminder, quest.declined),
        endings=tuple(quest.endings.values()),
    )
    return led_by(terms, open_endings)


def gold_in(world: World, terms: Terms) -> int:
    return goods_of(terms.rewards).get(world.gold.name, 0)


def with_gold(world: World, first: Terms, gold: int) -> Terms:
    """A written quest's first offer, haggled. Each ending that the same NPC pays rises alike."""
    name, before = world.gold.name, gold_in(world, first)

    def raised(ending: QuestEnding) -> QuestEnding:
        if (
            ending.receiver != first.finish_npc
            or not ending.is_chosen
            or name not in ending.rewards
        ):
            return ending
        return replace(
            ending, rewards={**ending.rewards, name: ending.rewards[name] * gold // before}
        )

    rewards = lines_of({**goods_of(first.rewards), name: gold})
    return replace(first, rewards=rewards, endings=tuple(map(raised, first.endings)))


def chosen_reward(world: World, ending: QuestEnding, choice: str) -> Goods | None:
    """The one of the ending's choices that has this number, or else this item."""
    options = ending.reward_choices
    if choice in (numbers := [str(number) for number in range(1, len(options) + 1)]):
        return options[numbers.index(choice)]
    item = world.items.find(choice)
    name = item.name if item else world.gold.name if world.in_gold(choice, 1) else choice
    found = [option for option in options if fold(name) in map(fold, option)]
    # An edit of the world may have merged two choices into one item.
    is_clear = all(option.keys() == found[0].keys() for option in found)
    return max(found, key=lambda option: sum(option.values())) if found and is_clear else None


def betrayal(world: World, terms: Terms, giver: str, taker: str, is_done: bool) -> QuestEnding:
    """The ending in which the quest's object goes to another NPC. Only an outsider pays for it."""
    rules, own = world.settings.betrayal, world.npcs.get(giver)
    faction = [n.name for n in world.npcs.values() if own and n.faction == own.faction != ""]
    for_work = gold_in(world, terms) - value_of(world, terms.handed_in)
    gold = floor(for_work * rules.pay) if is_done and taker not in (giver, *faction) else 0
    losses = dict.fromkeys(faction, -rules.faction_loses) | {giver: -rules.giver_loses}
    return QuestEnding(
        BETRAYED,
        taker,
        rewards={world.gold.name: gold} if gold > 0 else {},
        affinity={name: loss for name, loss in losses.items() if name != taker},
    )


def said_at(world: World, ending: QuestEnding) -> Dialogue:
    return _spoken(world, ending.receiver, ending.says)


def written_script(world: World, terms: Terms) -> Script:
    """The designer's own words. What is said at the end depends on the ending, and comes then."""
    offer = terms.source.reason if terms.source else ""
    return Script(offer, _spoken(world, terms.get_npc, offer), ())


def _spoken(world: World, name: str, text: str) -> Dialogue:
    npc = world.npcs.get(name)
    return (Utterance(name, npc.title if npc else "", text, ""),) if text else ()
