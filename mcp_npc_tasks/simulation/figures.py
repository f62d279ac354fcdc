"""From the records of a run to the figures that a report shows."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, median

from mcp_npc_tasks.simulation.records import Standing, Style, Tally
from mcp_npc_tasks.world.kinds import TaskType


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


def mean_rewards(tally: Tally) -> dict[tuple[TaskType, int], float]:
    """By type and chapter."""
    values = defaultdict(list)
    for deal in tally.deals:
        values[deal.task_type, deal.chapter].append(deal.agreed)
    return {key: fmean(agreed) for key, agreed in values.items()}


def haggling_shares(tally: Tally, style: Style) -> dict[int, float]:
    """The share of quests by what haggling added, to the nearest ten per cent."""
    deals = [deal for deal in tally.deals if deal.style is style]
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


def commonest_refusals(tally: Tally, most: int = 12) -> list[str]:
    totals = Counter[str]()
    for (code, _), count in tally.refusals.items():
        totals[code] += count
    return [code for code, _ in totals.most_common(most)]
