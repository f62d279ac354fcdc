import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.quests.pay.budget import Budget, FirstOffer, budget, ceiling
from tests.village import VILLAGE

ONE, TWO = "greet", "clear_stage"
values = st.integers(0, 10**7)


@pytest.mark.parametrize(
    ("chapter", "task_type", "affinity", "handed_in", "shown", "low", "high"),
    [
        (1, ONE, 0, 0, 0, 9_000, 27_000),
        (1, TWO, 30, 0, 0, 20_000, 60_000),
        (2, ONE, 55, 5_000, 0, 27_500, 77_000),
        (3, TWO, 80, 0, 100_000, 108_000, 276_000),
        (1, ONE, 19, 0, 0, 9_000, 27_000),
        (1, ONE, 20, 10**6, 0, 30_000, 150_000),
        (1, ONE, 79, 0, 1, 11_000, 33_000),
    ],
)
def test_worked_budgets(chapter, task_type, affinity, handed_in, shown, low, high):
    assert budget(VILLAGE, task_type, chapter, affinity, handed_in, shown) == Budget(low, high)


@given(st.integers(1, 7), st.sampled_from([ONE, TWO]), st.integers(0, 100), values, values)
def test_the_budget_equals_the_formula_in_whole_numbers(chapter, task_type, affinity, s, h):
    lo, tenths = (
        10_000 * chapter * (1 + (task_type is TWO)),
        9 + sum(affinity >= n for n in (20, 50, 80)),
    )
    hi = 3 * lo
    assert budget(VILLAGE, task_type, chapter, affinity, s, h) == Budget(
        (2 * lo + 2 * min(s, 2 * lo) + min(h, lo)) * tenths // 20,
        (2 * hi + 4 * min(s, 2 * hi) + min(h, hi)) * tenths // 20,
    )


@given(st.integers(0, 100), values, values, st.data())
def test_the_ceiling_stays_between_the_floor_and_half_again_the_top(
    affinity, first_s, later_s, data
):
    first, later = (budget(VILLAGE, ONE, 1, affinity, s, 0) for s in (first_s, later_s))
    offer = FirstOffer(data.draw(st.integers(first.final_min, first.final_max)), first.final_max)
    assert later.final_min <= ceiling(VILLAGE, affinity, offer, later) <= later.final_max * 3 // 2
