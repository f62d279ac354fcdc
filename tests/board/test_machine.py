"""The pure function, held against a table that is written out here a second time."""

from dataclasses import replace
from itertools import product
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs.diagram import diagram
from mcp_npc_tasks.board.rules.conditions import MOST_ENTRANTS
from mcp_npc_tasks.board.rules.deadlines import read_deadline
from mcp_npc_tasks.board.rules.machine import TABLE, allowed_actions, decide
from mcp_npc_tasks.board.rules.task import FINAL, ClockAction, MemberAction, State, Taker, Task
from mcp_npc_tasks.board.rules.turn import CLOCK, Actor, Change, Command, Facts, Payout
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.world.guild import DAY, HOUR, Job
from tests.board.hall import HALL
from tests.support import ROOT

GUILD = HALL.guilds.first
NOW = 1_800_000_000
ACTIONS = [*get_args(MemberAction), *get_args(ClockAction)]
MEMBERS = [
    "publisher",
    "worker",
    "stranger",
    "offeree",
    "kin",
    "novice",
    "busy",
    "lead",
    "operator",
]
FACTS = {
    "kin": Facts(rarity_cap=1, shares_owner=True),
    "novice": Facts(rarity_cap=0),
    "busy": Facts(rarity_cap=1, tasks_claimed=3),
}
CONFLICT, RULE = "state_conflict", "rule_violation"
BARRED = {"publisher": CONFLICT, "kin": CONFLICT, "novice": RULE}
HOLDER_LEAVES = {"release": {"worker": "open"}}
QUARREL = {"dispute": {"publisher": "disputed", "worker": "disputed"}}
RULING = {"resolve": {"operator": "settled"}, "dispute_timeout": {"clock": "refunded"}}
APPROVAL = {"approve": {"lead": "open"}, "reject_approval": {"lead": "cancelled"}}
UNTAKEN = {
    "cancel": {"publisher": "cancelled"},
    "edit": {"publisher": "open"},
    "open_expire": {"clock": "cancelled"},
}


def anyone(outcome):
    return dict.fromkeys(MEMBERS, outcome)


# An action that is missing is a state_conflict, and an actor who is missing is forbidden.
EXPECTED = {
    ("piecework", "pending_approval"): APPROVAL,
    ("contest", "pending_approval"): APPROVAL,
    ("piecework", "open"): UNTAKEN
    | {"claim": anyone("claimed") | BARRED | {"busy": CONFLICT}, "enter": anyone(RULE)},
    ("contest", "open"): UNTAKEN | {"claim": anyone(RULE), "enter": anyone("in_contest") | BARRED},
    ("piecework", "claimed"): HOLDER_LEAVES
    | {
        "checkpoint": {"worker": "claimed"},
        "checkpoint_warning": {"clock": "claimed"},
        "checkpoint_miss": {"clock": "claimed"},
        "hold_timeout": {"clock": "open"},
        "offer_transfer": {"worker": "claimed"},
        "transfer_accept": BARRED | {"offeree": "claimed", "worker": CONFLICT},
        "submit": {"worker": "submitted"},
    },
    ("contest", "in_contest"): {
        "enter": anyone("in_contest") | BARRED | {"worker": CONFLICT},
        "submit": {"worker": "in_contest"},
        "release": {"worker": "open"},
        "contest_close": {"clock": "reviewing"},
    },
    ("piecework", "submitted"): HOLDER_LEAVES
    | QUARREL
    | {
        "accept": {"publisher": "settled"},
        "reject": {"publisher": "rework"},
        "review_warning": {"clock": "submitted"},
        "review_auto_accept": {"clock": "settled"},
    },
    ("piecework", "rework"): HOLDER_LEAVES
    | QUARREL
    | {"submit": {"worker": "submitted"}, "rework_timeout": {"clock": "open"}},
    ("contest", "reviewing"): QUARREL
    | {
        "select_winner": {"publisher": "settled"},
        "review_warning": {"clock": "reviewing"},
        "review_auto_accept": {"clock": "settled"},
    },
    ("piecework", "disputed"): HOLDER_LEAVES | RULING,
    ("contest", "disputed"): RULING | {"release": {}},
} | {(template, state): {} for template in ("piecework", "contest") for state in FINAL}


def task_in(template, state):
    """Every timer that it has is due."""
    taken = state not in ("pending_approval", "open", "cancelled")
    handed_in = {} if state == "claimed" else {"submitted_at": NOW - 5, "met": (True,)}
    return Task(
        terms=Job("Hall", template, "A song", "", ("It rhymes",), 5000),
        publisher="player:publisher",
        asset="gold",
        rarity=1,
        state=state,
        created_at=NOW - DAY,
        deadline=NOW,
        changed_at=NOW - 5,
        entries=(Taker("player:worker", **handed_in),) if taken else (),
        offered_to="player:offeree" if state == "claimed" else None,
        waits_until=NOW,
        warn_at=NOW,
    )


def actor_called(name):
    return CLOCK if name == "clock" else Actor(f"player:{name}", name == "operator")


def attempt(task, action, name, now=NOW, **changes):
    member = "player:stranger" if action == "offer_transfer" else "player:worker"
    sound = Command(action, "Here.", ("Yes.",), (action != "reject",), member, "settled", 1)
    facts = FACTS.get(name, Facts(rarity_cap=1))
    return decide(task, GUILD, facts, replace(sound, **changes), actor_called(name), now)


def outcome(result):
    return result.status if isinstance(result, Violation) else result.task.state


def test_the_expected_table_has_every_state():
    assert {state for _, state in EXPECTED} == set(get_args(State))


@pytest.mark.parametrize(("template", "state"), EXPECTED)
def test_every_action_by_every_actor(template, state):
    task, rows = task_in(template, state), EXPECTED[template, state]
    drawn = {row.action: row.outcomes for row in TABLE if row.state == state}
    for action, name in product(ACTIONS, [*MEMBERS, "clock"]):
        result = attempt(task, action, name)
        expected = rows[action].get(name, "forbidden") if action in rows else CONFLICT
        assert outcome(result) == expected, (action, name)
        facts = FACTS.get(name, Facts(rarity_cap=1))
        allowed = allowed_actions(task, GUILD, facts, actor_called(name), NOW)
        assert (action in allowed) == isinstance(result, Change)
        if isinstance(result, Violation):
            assert result.message and result.fix
            continue
        assert expected in drawn[action]
        paid = [effect.member for effect in result.effects if isinstance(effect, Payout)]
        payee = "player:worker" if expected == "settled" else "player:publisher"
        assert paid == ([payee] if expected in FINAL else [])


def test_no_timer_fires_early():
    for (template, state), rows in EXPECTED.items():
        for action in set(rows) & set(get_args(ClockAction)):
            assert attempt(task_in(template, state), action, "clock", NOW - 1).code == "not_due"


def test_a_transfer_needs_a_free_hand():
    task = replace(task_in("piecework", "claimed"), offered_to="player:busy")
    assert attempt(task, "transfer_accept", "busy").code == "too_many_claimed"


def test_a_full_contest_takes_nobody_else():
    entries = tuple(Taker(f"player:{number}") for number in range(MOST_ENTRANTS))
    task = replace(task_in("contest", "in_contest"), entries=entries)
    assert attempt(task, "enter", "stranger").code == "contest_full"


def test_reopening_clears_the_hold_and_renews_only_a_deadline_that_has_come():
    held = replace(task_in("piecework", "rework"), misses=1, rejections=2)
    late = attempt(held, "release", "worker", NOW + HOUR).task
    assert (late.holder, late.misses, late.rejections, late.waits_until) == (None, 0, 0, None)
    assert late.deadline == NOW + HOUR + DAY
    assert attempt(held, "release", "worker", NOW - 1).task.deadline == NOW


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("48h", 48 * HOUR),
        (" 1.5 Days ", 36 * HOUR),
        ("in 90 minutes", 5400),
        ("３天后", 3 * DAY),
        ("2027-01-15T09:00:00Z", HOUR),
        ("2027-01-15 09:00", HOUR),
        ("2027-01-15T17:00:00+08:00", HOUR),
        ("2027-01-15", 16 * HOUR - 1),
    ],
)
def test_deadlines_as_they_are_written(text, seconds):
    assert read_deadline(text, NOW) == NOW + seconds


@given(st.text(max_size=40) | st.datetimes().map(str) | st.integers().map("{}h".format))
def test_a_deadline_is_within_a_year_or_refused(text):
    deadline = read_deadline(text[:40], NOW)
    assert isinstance(deadline, Violation) or NOW < deadline <= NOW + 365 * DAY


def test_the_manual_has_the_diagram_of_this_table():
    manual = (ROOT / "docs" / "board.md").read_text(encoding="utf-8")
    assert f"```mermaid\n{diagram()}\n```" in manual, "python -m docs.diagram"
