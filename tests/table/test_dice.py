"""The odds of every way to roll: exactly, by trying every die, and then with the real dice."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.tabletop.arguments import CheckArgument
from mcp_npc_tasks.tabletop.rules.d20 import D20Check
from mcp_npc_tasks.tabletop.rules.d100 import D100Check, level
from mcp_npc_tasks.tabletop.rules.dice import Dice
from mcp_npc_tasks.tabletop.rules.facts import weigh
from tests.table.seating import ZEROS

ROLLS = 100_000
PLUS_3 = {"attribute": 3}
MODES = {
    "d20": (D20Check(PLUS_3, 15), [20], Fraction(9, 20)),
    "advantage": (D20Check(PLUS_3, 15, "advantage"), [20, 20], Fraction(279, 400)),
    "disadvantage": (D20Check(PLUS_3, 15, "disadvantage"), [20, 20], Fraction(81, 400)),
    "d20 opposed": (D20Check(PLUS_3, None, opposing_bonus=1), [20, 20], Fraction(244, 400)),
    "d100": (D100Check(60), [10, 10], Fraction(60, 100)),
    "bonus die": (D100Check(60, advantage="advantage"), [10] * 3, Fraction(21, 25)),
    "penalty die": (D100Check(60, advantage="disadvantage"), [10] * 3, Fraction(9, 25)),
    "d100 opposed": (D100Check(60, opposing_value=45), [10] * 4, Fraction(5167, 10_000)),
}


def rolled(check, *faces):
    left = list(faces)
    outcome = check.roll(lambda sides: left.pop(0))
    assert left == []
    return outcome


def every_outcome(check, dice):
    return [rolled(check, *faces) for faces in product(*(range(1, n + 1) for n in dice))]


def test_a_seed_fixes_every_die_and_stays_out_of_logs():
    dice = Dice(ZEROS)
    assert [dice(20) for _ in range(5)] == [15, 16, 6, 2, 12]
    assert repr(dice) == "Dice(drawn=5)"


@pytest.mark.parametrize("mode", MODES)
def test_exact_odds(mode):
    check, dice, odds = MODES[mode]
    assert Fraction(sum(o.success for o in every_outcome(check, dice)), prod(dice)) == odds


@cache
def real_faces(sides):
    """Drawn once for all the modes, because the hashing is what takes the time."""
    dice = Dice(ZEROS)
    return [
        dice(sides)
        for _ in range(ROLLS * max(len(d) for _, d, _ in MODES.values() if d[0] == sides))
    ]


@pytest.mark.parametrize("mode", MODES)
def test_100_000_real_rolls_match_the_exact_odds_of_each_verdict(mode):
    check, sides, _ = MODES[mode]
    faces = real_faces(sides[0])[: ROLLS * len(sides)]
    throws = Counter(zip(*[iter(faces)] * len(sides), strict=True))
    seen = Counter()
    for throw, times in throws.items():
        seen[rolled(check, *throw).verdict] += times
    exact = Counter(outcome.verdict for outcome in every_outcome(check, sides))
    assert seen.total() == ROLLS
    assert seen.keys() == exact.keys()
    for verdict, ways in exact.items():
        p = ways / prod(sides)
        assert abs(seen[verdict] - ROLLS * p) < 4 * sqrt(ROLLS * p * (1 - p)), verdict


def test_d100_levels():
    assert Counter(o.verdict for o in every_outcome(D100Check(60), [10, 10])) == {
        "critical_success": 1,
        "extreme_success": 11,
        "hard_success": 18,
        "regular_success": 30,
        "failure": 39,
        "critical_failure": 1,
    }
    assert (level(96, 49), level(96, 50)) == ("critical_failure", "failure")


def test_a_success_below_the_asked_difficulty_fails():
    outcome = rolled(D100Check(60, "hard"), 2, 4)
    assert (outcome.kept, outcome.achieved, outcome.verdict) == (31, "regular_success", "failure")
    assert sum(o.success for o in every_outcome(D100Check(60, "extreme"), [10, 10])) == 12


def test_double_zero_is_100_before_the_dice_are_compared():
    assert rolled(D100Check(60, advantage="advantage"), 1, 1, 4).kept == 30
    assert rolled(D100Check(60, advantage="disadvantage"), 1, 1, 4).kept == 100


def test_d100_contests():
    check, dice, _ = MODES["d100 opposed"]
    outcomes = Counter(o.opposed.outcome for o in every_outcome(check, dice))
    assert outcomes == {"win": 5167, "lose": 2633, "tie": 2200}


def test_naturals_overrule_the_total_unless_they_are_off():
    assert rolled(D20Check({}, 30), 20).verdict == "critical_success"
    assert rolled(D20Check(PLUS_3, 2), 1).verdict == "critical_failure"
    assert rolled(D20Check({}, 30, naturals=False), 20).verdict == "failure"
    assert rolled(D20Check(PLUS_3, 2, naturals=False), 1).verdict == "success"


FACTS = {
    "": None,
    "?!": None,
    "Thick fog": "fog",
    "thick  ＦＯＧ！": "fog",
    "浓雾。": "雾",
    "Mud": "mud",
}
reasons = st.sampled_from(list(FACTS))


@given(
    st.sampled_from(["normal", "advantage", "disadvantage"]),
    st.integers(-20, 20),
    st.sampled_from([-5, 5]),
    reasons,
    reasons,
    reasons,
)
def test_no_fact_counts_twice_and_every_change_has_a_note(
    advantage, modifier, above_normal, of_advantage, of_modifier, of_dc
):
    sent = CheckArgument(
        player="ann",
        advantage=advantage,
        modifier=modifier,
        advantage_reason=of_advantage,
        modifier_reason=of_modifier,
        dc_reason=of_dc,
    )
    weighed = weigh(sent, above_normal)
    counted = [FACTS[of_advantage]] * (weighed.advantage != "normal")
    counted += [FACTS[of_modifier]] * (weighed.modifier != 0)
    assert None not in counted
    counted += [FACTS[of_dc]] * weighed.keeps_dc
    assert len(counted) == len(set(counted))
    unchanged = (weighed.advantage, weighed.modifier, weighed.keeps_dc) == (
        advantage,
        modifier,
        True,
    )
    assert unchanged == (weighed.notes == ())
