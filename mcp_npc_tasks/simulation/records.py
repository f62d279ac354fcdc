"""What a simulation is asked to do, and what it saw."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from mcp_npc_tasks.world.kinds import TaskType


class Style(StrEnum):
    """Of a player, and of the NPCs whom that player meets."""

    FAIR = "fair"
    GREEDY = "greedy"
    CARELESS = "careless"


@dataclass(frozen=True, slots=True)
class Plan:
    players: int
    days: int
    seed: int


@dataclass(frozen=True, slots=True)
class Standing:
    """One player at the end of one day."""

    style: Style
    day: int
    wealth: int
    level: int
    chapter: int


@dataclass(frozen=True, slots=True)
class Deal:
    """A confirmed quest."""

    style: Style
    task_type: TaskType
    chapter: int
    first_offer: int
    agreed: int
    finished: bool


@dataclass(frozen=True, slots=True)
class Loop:
    """One day of repeating one quest that needs no stage."""

    task_type: TaskType
    chapter: int
    goods: str
    cost: int  # of the goods
    gains: tuple[int, ...]  # the change in the purse, round by round
    stopped: bool
    stage_pay: int  # the most that a quest with a stage can pay
    daily_limit: int | None

    @property
    def outpays_stages(self) -> bool:
        return max(self.gains) > self.stage_pay

    @property
    def endless(self) -> bool:
        return not self.stopped and self.daily_limit is None

    @property
    def too_fast(self) -> bool:
        return self.outpays_stages or self.endless


@dataclass
class Tally:
    calls: int = 0
    standings: list[Standing] = field(default_factory=list)
    deals: list[Deal] = field(default_factory=list)
    refusals: Counter[tuple[str, Style]] = field(default_factory=Counter)
    unobtainable: Counter[str] = field(default_factory=Counter)  # by item asked for
    attempts: int = 0
    clears: int = 0
    board_visits: int = 0
    board_submissions: int = 0


@dataclass(frozen=True)
class Results:
    plan: Plan
    tools: frozenset[str]  # those that the world offers
    tally: Tally
    loops: list[Loop]
