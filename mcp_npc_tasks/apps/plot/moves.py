"""The rules of written quests, as moves between sets of states.

A hundred quests have too many states to list, so a set of them is a binary decision diagram over
the bits of one state. At the start every bit is false."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import Literal

from oxidd.bcdd import BCDDFunction, BCDDManager, BCDDSubstitution

from mcp_npc_tasks.world.conditions import Clause, Condition, Key
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.written import QuestEnding, WrittenQuest

States = BCDDFunction
Changes = dict[Hashable, States]  # each changed bit, with the states from which it comes out true
Verb = Literal["take", "give up", "end"] | Key  # a key: to make such a clause hold

_MOST_NODES = 4_000_000
_LASTING = ("chapter", "level", "after", "ended")
_FREE_BITS = 42  # enough for any count that a condition may test


@dataclass(frozen=True, eq=False)
class Move:
    verb: Verb
    name: str  # of a quest or a stage
    ending: str
    figure: int
    allowed: States
    changes: Mapping[int, States]  # by the bit's number
    substitution: BCDDSubstitution

    def into(self, states: States) -> States:
        """The states from which it leads into these."""
        return self.allowed & states.substitute(self.substitution)

    def __str__(self) -> str:
        name = f"{self.name}.{self.ending}" if self.ending else self.name
        return {
            "end": name,
            "chapter": f"reach chapter {self.figure}",
            "level": f"reach level {self.figure}",
            "after": f"clear {name}",
            "waited": f"wait {self.figure:,} minutes after {name}",
        }.get(self.verb, f"{self.verb} {name}")


class Plot:
    """Every move that a player can make in a world."""

    def __init__(self, world: World) -> None:
        self.world, self._written = world, world.written
        self._diagrams = BCDDManager(_MOST_NODES, _MOST_NODES // 8, 1)
        self.everywhere, self.nowhere = self._diagrams.true(), self._diagrams.false()
        self.bits: dict[Hashable, int] = {}
        self._free = self.everywhere  # the bits of what can always be had, or lost
        self._milestones: list[Clause] = []  # each is passed once, whenever the player likes
        self._tested = [c for own in world.conditions for c in (*own.when, *own.unless)]
        self._levels = dict.fromkeys(clause for clause in self._tested if clause.key == "level")
        endings = world.story.endings if world.story else ()
        self._closing = {clause for own in world.conditions for clause in own.unless}
        self._closing |= {clause for ending in endings for clause in ending.condition.when}
        self._spans = self._fact_spans()
        self.in_hand: dict[str, States] = {}  # by quest
        self.moves = [move for quest in self._written.quests.values() for move in self._of(quest)]
        self.endings: dict[str, States] = {}  # of the story, each where it can be the one told
        over = self.nowhere
        for ending in endings:
            holds = self._holds(ending.condition)
            self.endings[ending.id] = (holds & ~over).exists(self._free)
            over |= holds
        self.unfinished = ~over.forall(self._free)
        for clause in self._milestones:  # which grows, since one milestone needs another
            allowed = self._all(map(self._test, self._before(clause))) & ~self._bit(clause)
            if clause.key == "waited":
                allowed &= self._ended(clause)
            self.moves.append(self._move(clause.key, clause, allowed, {clause: self.everywhere}))

    def _of(self, quest: WrittenQuest) -> Iterator[Move]:
        named = Clause("ended", quest.id)
        is_started = quest.id in self._written.starters
        offered = self._unspent(quest) & self._all(map(self._present, (quest.giver, *quest.met)))
        offered &= self.any(self._present(ending.receiver) for ending in quest.choices)
        offered &= self._bit(("owed", quest.id)) if is_started else self._holds(quest.condition)
        if self._stays_on_offer(quest):
            in_hand = offered  # since it can be taken at the last moment, which saves a bit
        else:
            in_hand = self._bit(("in hand", quest.id))
            offered &= ~in_hand
            yield self._move("take", named, offered, {("in hand", quest.id): self.everywhere})
        self.in_hand[quest.id] = in_hand.exists(self._free)
        # To give up any other quest is the same as never having taken it, and opens nothing.
        if (is_started or "declined" in quest.endings) and "abandoned" not in quest.endings:
            yield self._move("give up", named, in_hand, {("in hand", quest.id): self.nowhere})
        for ending in quest.endings.values():
            allowed = in_hand
            if ending.is_chosen:
                allowed &= self._present(ending.receiver) & self._holds(ending.condition)
            elif ending.id == "declined":
                allowed = offered
            elif ending.id == "expired" and not quest.deadline_minutes:
                allowed = self.nowhere
            named = Clause("ended", quest.id, ending=ending.id)
            yield self._move("end", named, allowed, self._effects(quest, ending))

    def _unspent(self, quest: WrittenQuest) -> States:
        return ~self._bit(("over", quest.id)) if quest.repeat is None else self.everywhere

    def _stays_on_offer(self, quest: WrittenQuest) -> bool:
        people = {quest.giver, *quest.met, *(ending.receiver for ending in quest.choices)}
        return (
            quest.id not in self._written.starters
            and "declined" not in quest.endings
            and people.isdisjoint(self._written.presence)
            and not quest.condition.unless
            and all(clause.key in _LASTING for clause in quest.condition.when)
        )

    def _effects(self, quest: WrittenQuest, ending: QuestEnding) -> Changes:
        changes: Changes = {
            ("in hand", quest.id): self.nowhere,
            ("owed", quest.id): self.nowhere,
            ("over", quest.id): self.everywhere,
            ("ended", quest.id, ending.id): self.everywhere,
        }
        if quest.repeat is not None:
            waits = (c for c in self._tested if c.key == "waited" and c.name == quest.id)
            changes |= {clause: self.nowhere for clause in waits if clause.means(ending.id)}
        for fact, change in ending.facts.items():
            if fact in self._spans:
                changes |= self._added(fact, change)
        if then := self._written.quests.get(ending.next):
            if then is quest:
                begins = self.nowhere if quest.repeat is None else self.everywhere
            else:
                begins = self._unspent(then)
            changes |= {("in hand", then.id): begins, ("owed", then.id): self.everywhere}
        return changes

    def _move(self, verb: Verb, about: Clause, allowed: States, changes: Changes) -> Move:
        numbered = {self._number(bit): value for bit, value in changes.items()}
        substitution = States.make_substitution(numbered.items())
        allowed = allowed.exists(self._free)
        return Move(verb, about.name, about.ending, about.figure, allowed, numbered, substitution)

    def _present(self, name: str) -> States:
        own = self._written.presence.get(name)
        return self._holds(own.condition) if own else self.everywhere

    def _holds(self, condition: Condition) -> States:
        blocked = self.any(map(self._test, condition.unless))
        return self._all(map(self._test, condition.when)) & ~blocked

    def _test(self, clause: Clause) -> States:
        match clause.key:
            case "facts" | "holds" | "affinity" | "quests":
                return self._at_least(clause.key, clause.name, clause.figure)
            case "facts_below":
                return ~self._at_least("facts", clause.name, clause.figure)
            case "ended":
                return self._ended(clause)
            case "chapter" | "level" if clause.figure <= 1:
                return self.everywhere
        if not self._has_effect(clause):
            return self._ended(clause) if clause.key == "waited" else self.everywhere
        if clause not in self._milestones:
            self._milestones.append(clause)
        return self._bit(clause)

    def _has_effect(self, milestone: Clause) -> bool:
        """Whether getting there can close something or end the story. If not, it is simply had."""
        needed = [milestone]
        for clause in needed:
            needed += [own for own in dict.fromkeys(self._before(clause)) if own not in needed]
        return not self._closing.isdisjoint(needed)

    def _ended(self, clause: Clause) -> States:
        endings = self._written.quests[clause.name].endings
        meant = [ending for ending in endings if clause.means(ending)]
        if len(meant) == len(endings):
            return self._bit(("over", clause.name))
        return self.any(self._bit(("ended", clause.name, ending)) for ending in meant)

    def _before(self, milestone: Clause) -> Iterator[Clause]:
        """What a player must have done to pass it."""
        level, stages = milestone.figure - 1 if milestone.key == "level" else 0, tuple[str, ...]()
        if milestone.key == "chapter" and milestone.figure > 1:
            chapter = self.world.chapter(milestone.figure)
            level, stages = chapter.min_level, chapter.after
            yield Clause("chapter", figure=milestone.figure - 1)
        elif milestone.key == "after":
            stage = self.world.stages[milestone.name]
            level, stages = min(stage.levels.values(), default=0), stage.after
            yield Clause("chapter", figure=stage.chapter or 1)
        yield from (Clause("after", name) for name in stages)
        yield from (clause for clause in self._levels if clause.figure <= level)

    def _fact_spans(self) -> Mapping[str, int]:
        """How far from 0 each tested fact is followed: past every test, by all of its changes.

        Only a quest that repeats can take it further, and there it stays."""
        spans = Counter[str]()
        for clause in self._tested:
            if (
                clause.key in ("facts", "facts_below")
                and clause.name not in self._written.game_facts
            ):
                spans[clause.name] = max(spans[clause.name], abs(clause.figure) + 1)
        for quest in self._written.quests.values():
            most = Counter[str]()
            for ending in quest.endings.values():
                most |= Counter({fact: abs(by) for fact, by in ending.facts.items()})
            spans.update({fact: by for fact, by in most.items() if fact in spans})
        return spans

    def _digits(self, key: str, name: str) -> list[States]:
        """A number's bits, lowest first, counted so that 0 is half of the largest."""
        is_free = key != "facts" or name not in self._spans
        width = _FREE_BITS if is_free else self._spans[name].bit_length() + 1
        sign, *rest = (self._bit((key, name, place)) for place in reversed(range(width)))
        if is_free:
            self._free &= self._all((sign, *rest))
        return [*reversed(rest), ~sign]

    def _at_least(self, key: str, name: str, figure: int) -> States:
        digits, result = self._digits(key, name), self.everywhere
        figure += 1 << (len(digits) - 1)
        for place, digit in enumerate(digits):
            result = digit & result if figure >> place & 1 else digit | result
        return result

    def _added(self, fact: str, change: int) -> Changes:
        sums, carry = [], self.nowhere
        for place, digit in enumerate(self._digits("facts", fact)):
            is_one = change >> place & 1
            sums.append(~digit ^ carry if is_one else digit ^ carry)
            carry = digit | carry if is_one else digit & carry
        *rest, sign = (own & carry if change < 0 else own | carry for own in sums)
        return {("facts", fact, place): own for place, own in enumerate((*rest, ~sign))}

    def _bit(self, name: Hashable) -> States:
        return self._diagrams.var(self._number(name))

    def _number(self, name: Hashable) -> int:
        # In the order of first use, which keeps related bits together, and so diagrams small.
        if name not in self.bits:
            self.bits[name] = self._diagrams.add_vars(1).start
        return self.bits[name]

    def _all(self, sets: Iterable[States]) -> States:
        return reduce(and_, sets, self.everywhere)

    def any(self, sets: Iterable[States]) -> States:
        return reduce(or_, sets, self.nowhere)
