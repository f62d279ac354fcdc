"""Following a confirmed quest: which steps have begun, how far each is, and when it is due."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from mcp_npc_tasks.quests.rules.endings import Outlook, Way, further_steps
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.deed import Deed
from mcp_npc_tasks.steps.items import HAND_IN
from mcp_npc_tasks.steps.registry import kind_of, progress_of, started
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.step import Evidence, Starts, Step
from mcp_npc_tasks.world.written import QuestEnding


@dataclass(frozen=True, slots=True)
class Tracking:
    """Stored as JSON under these names."""

    starts: Starts = ()
    have: tuple[int, ...] = ()  # as last announced: for each step, and then each open ending
    ending_starts: Mapping[str, Starts] = field(default_factory=dict)  # by the ending's id
    clock: Literal["host", "table"] | None = None
    due: int | None = None  # in that clock's minutes; None while the deadline is stopped
    left: int | None = None  # minutes, when the clock was last read
    campaign: str = ""  # whose clock that was, since each table has its own

    def at(self, now: int, campaign: str = "") -> "Tracking":
        """With the clock read. A stopped deadline runs on from here, as one from another table."""
        is_running = self.due is not None and campaign == self.campaign
        due = (self.due or 0) if is_running else now + (self.left or 0)
        return replace(self, due=due, left=due - now, campaign=campaign)

    def stopped(self) -> "Tracking":
        return self if self.left is None else replace(self, due=None)


def tracked(
    world: World, terms: Terms, tracking: Tracking, history: Iterable[Evidence]
) -> Tracking:
    """With every step begun that may count, after each of these moments in turn."""
    starts, further = tracking.starts, tracking.ending_starts
    for evidence in history:
        starts = started(world, terms.steps, starts, evidence, terms.in_order)
        further = further or {
            own.id: started(world, further_steps(own), (), evidence, False) for own in terms.endings
        }
    return replace(tracking, starts=starts, ending_starts=further)


def way_to(
    world: World, terms: Terms, tracking: Tracking, evidence: Evidence, ending: QuestEnding
) -> Way:
    starts = started(world, terms.steps, tracking.starts, evidence, terms.in_order)
    if len(starts) == len(terms.steps):
        starts += tracking.ending_starts.get(ending.id, ())
    steps = (*terms.steps, *further_steps(ending))
    return Way(ending, progress_of(world, steps, starts, evidence))


def as_asked(terms: Terms, tracking: Tracking, done: Iterable[Step]) -> list[Step]:
    """These clears and deeds, in the order in which the quest still asks for them."""
    ahead = [(s.action, s.target) for s in terms.steps[max(0, len(tracking.starts) - 1) :]]
    return sorted(done, key=lambda s: [*ahead, (s.action, s.target)].index((s.action, s.target)))


def holds_object(terms: Terms, have: Sequence[int]) -> bool:
    """Whether the player has the quest object: from the start, or once its step is done."""
    place = terms.quest_object and terms.quest_object.found_at
    done = (step.target for step, n in zip(terms.steps, have, strict=False) if n >= step.count)
    return not place or place in done


def overlap(one: Terms, other: Terms, held: Mapping[str, int]) -> Literal["goods", "deeds"] | None:
    """What two quests that are both ready rest on together: too few goods, or the same deeds."""
    for first, second in ((one, other), (other, one)):
        given = Counter({line.item_name: line.count for line in first.handed_in})
        goods = (step for step in second.steps if kind_of(step.action).noun == HAND_IN.noun)
        if any(held.get(step.target, 0) - given[step.target] < step.count for step in goods):
            return "goods"
    deeds = [
        {(s.action, s.target) for s in t.steps if isinstance(kind_of(s.action), Deed)}
        for t in (one, other)
    ]
    return "deeds" if deeds[0] & deeds[1] else None


def can_betray(terms: Terms, giver: str, taker: str, outlook: Outlook) -> bool:
    """Whether the player could give this NPC the object. A designer's goes only as written."""
    is_held = terms.quest_object and holds_object(terms, [each.have for each in outlook.own])
    is_outsider = taker not in (giver, terms.finish_npc)
    return bool(is_held and is_outsider and outlook.ways and not terms.is_written)
