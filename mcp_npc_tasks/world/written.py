"""The quests that a designer wrote, and the rules of when they open. Every name is exact."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from mcp_npc_tasks.world.conditions import ALWAYS, UNCHOSEN, Condition, Standing
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.step import LISTED_ACTIONS, Steps

LONE_ENDING = "done"
MAX_FACT = 10**9  # either side of 0

Goods = Mapping[str, int]  # items and currencies, with their counts


@dataclass(frozen=True, slots=True)
class QuestObject:
    """A thing that exists for one quest alone, and is worth nothing."""

    name: str
    description: str = ""
    found_at: str = ""  # the target of the step that finds it; otherwise it is given at the start


@dataclass(frozen=True, slots=True)
class QuestEnding:
    id: str
    receiver: str
    label: str = ""  # the player's button; a lone ending may have none
    says: str = ""
    steps: Steps = ()  # beyond the quest's own
    condition: Condition = ALWAYS  # its affinity and quests are with the receiver
    cost: Goods = field(default_factory=dict)
    rewards: Goods = field(default_factory=dict)
    reward_choices: tuple[Goods, ...] = ()
    facts: Mapping[str, int] = field(default_factory=dict)  # added, as is the affinity
    affinity: Mapping[str, int] = field(default_factory=dict)  # by NPC
    signal: str = ""
    next: str = ""

    @property
    def is_chosen(self) -> bool:
        """Whether it is reached at a turn-in, and not by losing the quest."""
        return self.id not in UNCHOSEN

    def facts_after(self, facts: Mapping[str, int]) -> dict[str, int]:
        """The new value of each fact that it changes."""
        return {
            name: max(-MAX_FACT, min(facts.get(name, 0) + change, MAX_FACT))
            for name, change in self.facts.items()
        }


@dataclass(frozen=True, slots=True)
class WrittenQuest:
    id: str
    giver: str
    title: str
    offer: str
    endings: Mapping[str, QuestEnding]  # by id, in the file's order; at least one is chosen
    reminder: str = ""
    declined: str = ""
    steps: Steps = ()
    in_order: bool = False
    quest_object: QuestObject | None = None
    deadline_minutes: int = 0
    condition: Condition = ALWAYS  # its affinity and quests are with the giver
    repeat: int | None = None  # game minutes; None: once for a player
    haggle: Fraction = Fraction(0)

    @property
    def choices(self) -> list[QuestEnding]:
        """The endings that are reached at a turn-in."""
        return [ending for ending in self.endings.values() if ending.is_chosen]

    @property
    def met(self) -> list[str]:
        """The NPCs and targets that its own steps send the player to."""
        return [step.target for step in self.steps if step.action not in LISTED_ACTIONS]


@dataclass(frozen=True, slots=True)
class Presence:
    """When an NPC or a target is in the world. It tests no affinity and no count of quests."""

    condition: Condition
    absent: str = ""  # what a player who looks for them is told


@dataclass(frozen=True)
class Written:
    """What quests.toml declares."""

    quests: Mapping[str, WrittenQuest] = field(default_factory=dict)  # by id, in the file's order
    presence: Mapping[str, Presence] = field(default_factory=dict)  # by NPC or target
    game_facts: tuple[str, ...] = ()  # which the game sets

    def is_present(self, name: str, standing: Standing) -> bool:
        """Whether this NPC or target is in the world for this player."""
        own = self.presence.get(name)
        return name not in standing.gone and (own is None or own.condition.holds(standing))

    def offers(self, npc: str, standing: Standing) -> list[WrittenQuest]:
        """What this NPC can offer now, in the file's order."""
        return [quest for quest in self.by_giver.get(npc, ()) if self.can_offer(quest, standing)]

    def can_offer(self, quest: WrittenQuest, standing: Standing) -> bool:
        """Whether it is due, and everyone whom it needs is there."""
        return (
            quest.id not in standing.active
            and self._is_due(quest, standing)
            and all(self.is_present(name, standing) for name in (quest.giver, *quest.met))
            and any(self.is_present(ending.receiver, standing) for ending in quest.choices)
        )

    def _is_due(self, quest: WrittenQuest, standing: Standing) -> bool:
        last = standing.ended_at(quest.id)
        if last is not None and quest.repeat is None:
            return False
        if starters := self.starters.get(quest.id):
            # Only one that began and was then lost, since giving it up must not strand the story.
            began = (standing.ended_at(*starter) for starter in starters)
            return any(then is not None and (last is None or then > last) for then in began)
        is_rested = last is None or standing.now - last >= (quest.repeat or 0)
        return is_rested and quest.condition.holds(standing)

    def is_open(self, ending: QuestEnding, standing: Standing) -> bool:
        """Whether a player may choose it, once its steps are done and its cost is in hand."""
        return (
            ending.is_chosen
            and self.is_present(ending.receiver, standing)
            and ending.condition.holds(standing)
        )

    def open_endings(self, quest: WrittenQuest, npc: str, standing: Standing) -> list[QuestEnding]:
        """The open endings that this NPC takes in."""
        return [e for e in quest.choices if e.receiver == npc and self.is_open(e, standing)]

    def begun_by(self, ending: QuestEnding, standing: Standing) -> WrittenQuest | None:
        """The quest that an ending starts, given the standing after it. None is paid twice."""
        quest = self.quests.get(ending.next)
        if quest is None or quest.id in standing.active:
            return None
        return quest if quest.repeat is not None or standing.ended_at(quest.id) is None else None

    def endings(self) -> Iterator[tuple[WrittenQuest, QuestEnding]]:
        return ((quest, e) for quest in self.quests.values() for e in quest.endings.values())

    @cached_property
    def facts(self) -> list[str]:
        """Every fact that the game or an ending sets."""
        by_endings = (name for _, ending in self.endings() for name in ending.facts)
        return list(dict.fromkeys([*self.game_facts, *by_endings]))

    @cached_property
    def objects(self) -> frozenset[str]:
        """The folded names of the quests' objects."""
        things = (quest.quest_object for quest in self.quests.values())
        return frozenset(fold(thing.name) for thing in things if thing)

    @cached_property
    def conditions(self) -> list[Condition]:
        return [
            *(quest.condition for quest in self.quests.values()),
            *(ending.condition for _, ending in self.endings()),
            *(own.condition for own in self.presence.values()),
        ]

    @cached_property
    def starters(self) -> Mapping[str, list[tuple[str, str]]]:
        """For each quest that some `next` names: the quests and endings that do."""
        found: dict[str, list[tuple[str, str]]] = {}
        for quest, ending in self.endings():
            if ending.next:
                found.setdefault(ending.next, []).append((quest.id, ending.id))
        return found

    @cached_property
    def by_giver(self) -> Mapping[str, list[WrittenQuest]]:
        found: dict[str, list[WrittenQuest]] = {}
        for quest in self.quests.values():
            found.setdefault(quest.giver, []).append(quest)
        return found
