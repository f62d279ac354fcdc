"""look_up: what the world says of a thing, as far as the player can know it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.replies import Ok, View, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.arguments import Subject
from mcp_npc_tasks.quests.service.written import standing_with
from mcp_npc_tasks.steps.goals import gates_ahead
from mcp_npc_tasks.steps.items import sources_of
from mcp_npc_tasks.steps.reach import Reach, explain_closed, is_unlocked, knows_of
from mcp_npc_tasks.world.model import Item, Npc, Stage, Target, World
from mcp_npc_tasks.world.names import Index, loose, nearest, parts
from mcp_npc_tasks.world.ruleset.model import Place
from mcp_npc_tasks.world.story import Topic

_MOST_LISTED = 20
_LONGEST = 600
_MOST_FACTS = 5


class Article(View):
    name: str
    kind: str
    description: str | None = None
    locked: str | None = None  # what opens a stage that the goal names
    area: str | None = None
    level: int | None = None
    price: int | None = None
    adds: int | None = None  # to an attempt
    sold_by: Sequence[str] | None = None
    dropped_in: Sequence[str] | None = None
    found_in: Sequence[str] | None = None
    min_levels: Mapping[str, int] | None = None  # by difficulty
    approaches: Sequence[str] | None = None  # the skills that help an attempt
    loot: Mapping[str, int] | None = None
    targets: Mapping[str, int] | None = None
    actions: Sequence[str] | None = None
    sells: Sequence[str] | None = None
    stages: Sequence[str] | None = None


class Found(Ok):
    found: Sequence[Article]  # one name may be both a stage's and an NPC's


async def look_up(call: Call, sent: Subject) -> Found:
    player, tell = await calling_player(call), call.tell
    topics = call.world.story.topics if call.world.story else ()
    standing = await standing_with(call, player, "", [topic.condition for topic in topics])
    known = [topic for topic in topics if topic.condition.holds(standing)]
    lore = Lore(call.world, player.reach, player.held, known)
    if found := list(lore.entries(sent.name)) or list(lore.entries(lore.completed(sent.name))):
        return Found(found=found, next=tell("Keep to these facts."))
    # What is locked gets the same answer as what does not exist.
    near = ", ".join(nearest(sent.name, lore.names()))
    message = tell("Nothing is known of {name!r} yet.", name=sent.name)
    fix = tell("Make up no facts about it.")
    if near:
        fix += tell(" The nearest names: {near}.", near=near)
    raise refuse_violations([Violation("unknown_name", "name", message, fix)])


@dataclass(frozen=True)
class Lore:
    """The world as one player knows it. Each entry is None for a thing that is still locked."""

    world: World
    reach: Reach
    held: Collection[str]
    topics: Sequence[Topic] = ()

    def entries(self, name: str) -> Iterator[Article]:
        world = self.world
        item, stage, npc = world.items.find(name), world.stages.find(name), world.npcs.find(name)
        target, place = world.targets.find(name), self._places.find(name)
        if place and stage and stage.name in place.stages:  # a place answers to its stages' names
            place = None
        found = [
            self._item(item) if item else None,
            self._stage(stage) if stage else None,
            self._target(target) if target else None,
            self._npc(npc) if npc else None,
            self._place(place) if place else None,
        ]
        return filter(None, [*found, self._topic(name, exactly=any(found))])

    def names(self) -> Iterator[str]:
        world = self.world
        yield from (item.name for item in world.items.values() if self._knows_item(item))
        yield from (stage.name for stage in world.stages.values() if self._stage(stage))
        yield from (target.name for target in world.targets.values() if self._knows_target(target))
        yield from self._met(world.npcs)
        yield from (topic.names[0] for topic in self.topics)
        yield from (p.name for p in self._places.values() if p.chapter <= self.reach.chapter)

    def _topic(self, asked: str, exactly: bool) -> Article | None:
        """All that is known so far of each topic that the words name."""
        say, words = self.world.translated, parts(loose(asked))

        def is_named(name: str) -> bool:
            own = parts(loose(name))
            return loose(name) == loose(asked) or bool(own and own <= words and not exactly)

        named = [t for t in self.topics if any(is_named(n) or is_named(say(n)) for n in t.names)]
        facts = self.world.language.gap.join(say(topic.text) for topic in named[-_MOST_FACTS:])
        return Article(name=named[0].names[0], kind="topic", description=facts) if named else None

    def completed(self, part: str) -> str:
        """The one known name that holds these words, whatever their punctuation. Else nothing."""
        words = _bare(part)
        names = {name for name in self.names() if words and words in _bare(name)}
        return names.pop() if len(names) == 1 else ""

    @property
    def _places(self) -> Index[Place]:
        return self.world.ruleset.places if self.world.ruleset else Index(())

    def _unlocked(self, stages: Iterable[str]) -> Iterator[str]:
        return (name for name in stages if is_unlocked(self.reach, self.world.stages[name]))

    def _met(self, npcs: Iterable[str]) -> Iterator[str]:
        everyone = (self.world.npcs[name] for name in npcs)
        return (n.name for n in everyone if knows_of(self.world, self.reach, n))

    def _knows_item(self, item: Item) -> bool:
        """Whether it is held or to be had. One with no source may be a reward of its level."""
        sellers, stages = (sources_of(self.world).get((how, item.name), ()) for how in _OF_ITEMS)
        if item.name in self.held or any(self._met(sellers)) or any(self._unlocked(stages)):
            return True
        top_level = self.world.chapter(self.reach.chapter).max_level
        return not sellers and not stages and item.level <= top_level

    def _knows_target(self, target: Target) -> bool:
        stages = sources_of(self.world).get(("found", target.name), ())
        return self.reach.can_meet(target) and (not stages or any(self._unlocked(stages)))

    def _item(self, item: Item) -> Article | None:
        if not self._knows_item(item):
            return None
        world, rules = self.world, self.world.ruleset
        sellers, stages = (sources_of(world).get((how, item.name), ()) for how in _OF_ITEMS)
        bonuses = (rules.bonuses.gear, rules.bonuses.consumables) if rules else ()
        return Article(
            name=item.name,
            kind=world.kinds.label(item.own_kind or item.kind),
            description=_short(self.world, item.description),
            level=item.level or None,
            price=item.price,
            adds=sum(points.get(item.name, 0) for points in bonuses) if any(bonuses) else None,
            sold_by=_some(self._met(sellers)),
            dropped_in=_some(self._unlocked(stages)),
        )

    def _stage(self, stage: Stage) -> Article | None:
        world, reach = self.world, self.reach
        if not is_unlocked(reach, stage):
            if not world.keeps_journal or stage.name not in gates_ahead(world, reach):
                return None
            why = explain_closed(world, reach, stage, next(iter(stage.levels), ""))
            return Article(name=stage.name, kind="stage", locked=why)
        place = world.ruleset.stage_places.get(stage.name) if world.ruleset else None
        return Article(
            name=stage.name,
            kind="stage",
            description=_short(self.world, stage.description),
            area=place or stage.area or None,
            min_levels={world.difficulties.label(k): n for k, n in stage.levels.items()},
            approaches=world.ruleset.bonuses.approaches.get(stage.name) if world.ruleset else None,
            loot={line.item_name: line.count for line in stage.loot[:_MOST_LISTED]} or None,
            targets=dict(islice(stage.targets.items(), _MOST_LISTED)) or None,
        )

    def _target(self, target: Target) -> Article | None:
        if not self._knows_target(target):
            return None
        return Article(
            name=target.name,
            kind="target",
            description=_short(self.world, target.description),
            area=target.area or None,
            level=target.level or None,
            actions=target.actions,
            found_in=_some(self._unlocked(sources_of(self.world).get(("found", target.name), ()))),
        )

    def _npc(self, npc: Npc) -> Article | None:
        if not any(self._met([npc.name])):
            return None
        return Article(
            name=npc.name,
            kind="npc",
            description=_short(
                self.world, self.world.translated(npc.persona).partition("\n")[0] or npc.title
            ),
            area=npc.area or None,
            sells=_some(npc.shop),
        )

    def _place(self, place: Place) -> Article | None:
        if place.chapter > self.reach.chapter:
            return None
        return Article(
            name=place.name,
            kind="place",
            description=_short(self.world, place.description),
            stages=_some(self._unlocked(place.stages)),
        )


_OF_ITEMS = ("sold", "dropped")


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, loose(name)))


def _some(names: Iterable[str]) -> list[str] | None:
    return list(islice(names, _MOST_LISTED)) or None


def _short(world: World, text: str) -> str | None:
    return world.translated(text)[:_LONGEST] or None
