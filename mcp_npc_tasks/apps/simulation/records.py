"""What a simulation is asked to do, what it saw, and the figures that follow from that."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from statistics import median
from typing import Literal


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

    player: str
    style: Style
    day: int
    wealth: int
    level: int
    chapter: int


@dataclass(frozen=True, slots=True)
class Deal:
    """A confirmed quest."""

    player: str
    style: Style
    task_type: str
    chapter: int
    first_offer: int
    agreed: int
    finished: bool
    is_work: bool  # it takes a stage or a deed


@dataclass
class Tally:
    tools: frozenset[str] = frozenset()  # those that the world offers
    calls: int = 0
    standings: list[Standing] = field(default_factory=list)
    deals: list[Deal] = field(default_factory=list)
    refusals: Counter[tuple[str, Style]] = field(default_factory=Counter)
    unobtainable: Counter[str] = field(default_factory=Counter)  # by item asked for
    attempts: int = 0
    clears: int = 0
    board_visits: int = 0
    board_submissions: int = 0


@dataclass(frozen=True, slots=True)
class Source:
    """Something that pays with no stage cleared and no deed done."""

    kind: Literal["errand", "shop", "posting", "written"]
    name: str


@dataclass(frozen=True, slots=True)
class Day:
    """What one real day with no work earned, in gold and experience, less what its goods cost."""

    stage_pay: int  # the highest first offer for one open stage
    gains: Counter[Source]
    rounds: Counter[Source]
    endless: set[Source]  # those that still paid when the search gave up

    @property
    def by_errands(self) -> int:
        return sum(gain for source, gain in self.gains.items() if source.kind == "errand")

    @property
    def is_too_much(self) -> bool:
        return bool(self.endless) or self.gains.total() > self.stage_pay


@dataclass(frozen=True, slots=True)
class Win:
    """The most that one win was made to pay."""

    name: str
    best_offer: int  # the highest first offer for it
    gain: int
    levels: Fraction | None  # None where the game keeps the levels
    taken: Sequence[str]  # the quests and postings that paid

    @property
    def is_too_much(self) -> bool:
        """Haggling may add half. A little more is left for rounding."""
        return self.gain > 1.6 * self.best_offer or (self.levels or 0) > 1.5


@dataclass(frozen=True, slots=True)
class Search:
    chapter: int
    day: Day
    wins: Sequence[Win]

    @property
    def is_too_much(self) -> bool:
        return self.day.is_too_much or any(win.is_too_much for win in self.wins)


@dataclass(frozen=True, slots=True)
class Findings:
    searches: Sequence[Search]
    errands_a_day: Fraction | None = None  # a lower figure, where errands paid too much
    with_that: Sequence[Search] = ()  # the same searches, under that figure

    @property
    def all_clear(self) -> bool:
        return not any(found.is_too_much for found in self.searches)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one style's players fared."""

    style: Style
    players: int
    wealth: float
    level: float
    chapter: float
    confirmed: int
    finished: int
    haggling: float  # the share that it added to the first offers


def by_day(tally: Tally, style: Style, measure: Callable[[Standing], int]) -> dict[int, list[int]]:
    days = defaultdict(list)
    for standing in tally.standings:
        if standing.style is style:
            days[standing.day].append(measure(standing))
    return days


def outcomes(tally: Tally) -> list[Outcome]:
    last_day, found = tally.standings[-1].day, []
    for style in Style:
        ends = [s for s in tally.standings if s.day == last_day and s.style is style]
        if not ends:
            continue
        deals = [deal for deal in tally.deals if deal.style is style]
        offered = sum(deal.first_offer for deal in deals)
        found.append(
            Outcome(
                style,
                len(ends),
                median(s.wealth for s in ends),
                median(s.level for s in ends),
                median(s.chapter for s in ends),
                len(deals),
                sum(deal.finished for deal in deals),
                sum(deal.agreed for deal in deals) / offered - 1 if offered else 0,
            )
        )
    return found


def rewards_by_type(tally: Tally, chapter: int) -> dict[str, dict[Style, list[int]]]:
    """The value of each quest confirmed in a chapter, by type and style."""
    values: dict[str, dict[Style, list[int]]] = defaultdict(lambda: {s: [] for s in Style})
    for deal in tally.deals:
        if deal.chapter == chapter:
            values[deal.task_type][deal.style].append(deal.agreed)
    return dict(values)


def haggling_shares(tally: Tally, style: Style) -> dict[int, float]:
    """The share of quests by what haggling added, to the nearest ten per cent."""
    deals = [deal for deal in tally.deals if deal.style is style and deal.first_offer]
    gains = Counter(10 * round(10 * (deal.agreed / deal.first_offer - 1)) for deal in deals)
    return {gain: count / len(deals) for gain, count in gains.items()}


def chapter_days(tally: Tally, players: int) -> dict[int, int]:
    """The day on which half of the players had reached each chapter."""
    reached = Counter((c, s.day) for s in tally.standings for c in range(2, s.chapter + 1))
    days: dict[int, int] = {}
    for (chapter, day), count in sorted(reached.items()):
        if 2 * count >= players:
            days.setdefault(chapter, day)
    return days


def quests_a_chapter(tally: Tally) -> dict[int, float]:
    """The median number of quests with work that a chapter took, for those who got past it."""
    reached = {standing.player: standing.chapter for standing in tally.standings}
    finished = Counter((d.player, d.chapter) for d in tally.deals if d.finished and d.is_work)
    return {
        chapter: median(finished[p, chapter] for p, last in reached.items() if last > chapter)
        for chapter in range(1, max(reached.values()))
    }


def commonest_refusals(tally: Tally, most: int = 12) -> list[str]:
    totals = Counter[str]()
    for (code, _), count in tally.refusals.items():
        totals[code] += count
    return [code for code, _ in totals.most_common(most)]
