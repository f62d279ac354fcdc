"""What the server suggests always passes its own rules."""

from dataclasses import replace
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_npc_tasks.quests.offers.available import pick_objectives, type_violation, why_impossible
from mcp_npc_tasks.quests.offers.checks import violations
from mcp_npc_tasks.quests.offers.proposal import propose
from mcp_npc_tasks.quests.offers.repair import repair
from mcp_npc_tasks.quests.offers.rewards import reward_names
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.budget import FirstOffer
from mcp_npc_tasks.quests.pay.limits import Allowance
from mcp_npc_tasks.quests.rules.terms import Terms, resolved
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS, REGULAR_REWARDS, Difficulty
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.step import Step
from mcp_npc_tasks.world.written import QuestObject
from tests.harrow import harrow
from tests.support import builtin
from tests.village import VILLAGE, village
from tests.world.cfn import miniature

REWARD_TYPES = [*REGULAR_REWARDS, *OPTIONAL_REWARDS]
PENNIES = village(budget={"low": 1, "high": 3})


@pytest.fixture(
    params=[
        "built-in",
        "village",
        "pennies",
        "harrow",
        "miniature game",
        "real game",
    ]
)
def world(request, tmp_path):
    if request.param == "real game":
        return load_world(request.getfixturevalue("cfn_sample"))
    if request.param == "miniature game":
        miniature.build(tmp_path)
        return load_world(tmp_path)
    return {
        "built-in": builtin(),
        "village": VILLAGE,
        "pennies": PENNIES,
        "harrow": harrow(),
    }[request.param]


def suggested(situation, task_type, kinds, keywords=()):
    objectives = pick_objectives(situation, task_type, keywords)
    choices = {kind: reward_names(situation, objectives, kind, keywords, 4) for kind in kinds}
    return propose(situation, objectives, choices)


def test_every_npc_type_chapter_and_affinity_gives_a_draft_that_passes_or_a_reason(world):
    possible = set()
    cases = product(
        world.npcs.values(), world.enabled_types, world.chapters, world.settings.affinity.levels
    )
    stride = 3 if world.format == "cfn" else 1  # the real game has thousands
    for seed, (npc, task_type, chapter, affinity) in islice(enumerate(cases), 0, None, stride):
        situation = Situation(
            world, npc, Reach(chapter.number, chapter.min_level), affinity.start, seed
        )
        if reason := why_impossible(situation, task_type):
            assert reason.code == "impossible_type" and reason.message
            continue
        kinds = [
            REWARD_TYPES[(seed + step * 5) % len(REWARD_TYPES)] for step in range(1 + seed % 3)
        ]
        assert not list(violations(situation, suggested(situation, task_type, kinds)))
        possible.add(task_type)
    lacking = {"spar", "hand_in_gear"} if world is harrow() else set()
    if world.format == "cfn":  # a part of the game's data may lack every recipe's materials
        possible.add("hold_item")
    assert possible == set(world.enabled_types) - lacking or world.settings.budget.low == 1


def situations(world):
    def reach(chapter):
        return st.builds(
            Reach, st.just(chapter.number), st.integers(chapter.min_level, chapter.max_level)
        )

    return st.builds(
        Situation,
        st.just(world),
        st.sampled_from(list(world.npcs.values())),
        st.sampled_from(world.chapters).flatmap(reach),
        st.integers(0, 100),
        st.integers(0, 10**6),
        st.builds(
            Allowance,
            value=st.none() | st.integers(0, 200_000),
            talk_quests=st.sampled_from([None, None, 0]),
        ),
        hosted=st.booleans(),
        clock=st.sampled_from([None, "host", "table"]),
    )


def names(index):
    real = st.sampled_from(list(index))
    return real | real | real.map(lambda name: name[:-1]) | st.text(max_size=5)


def any_terms(world):
    counts = st.integers(1, 5) | st.integers(-5, 300_000) | st.just(10**12)
    item_names = names(world.items) | st.sampled_from([world.gold.name, world.xp.name])
    item_lines = st.lists(st.builds(ItemLine, item_names, counts), max_size=4).map(tuple)
    stages = st.builds(
        Step, st.just("clear"), names(world.stages), difficulty=st.sampled_from(Difficulty)
    )
    handed_in, shown = (
        st.builds(Step, st.just(a), item_names, counts) for a in ("hand_in", "show")
    )
    talks = st.builds(Step, st.just("talk"), names(world.npcs))
    deeds = talks
    if world.targets:
        deeds = st.builds(Step, st.sampled_from(world.actions), names(world.targets), counts)
    things = st.builds(QuestObject, names(world.items), found_at=names(world.stages))
    return st.builds(
        Terms,
        st.sampled_from(world.enabled_types),
        st.sampled_from(["", "A title"]),
        item_lines,
        st.lists(stages | handed_in | shown | talks | deeds, max_size=8).map(tuple),
        names(world.npcs),
        names(world.npcs),
        in_order=st.booleans(),
        quest_object=st.none() | things,
        deadline_minutes=st.sampled_from([0, 1, 500]),
        follows=st.sampled_from(["", "7"]),
        reward_choices=st.just(()) | item_lines,
    )


def test_any_draft_or_update_of_a_possible_type_is_repaired_in_one_step(world):
    @settings(max_examples=120)
    @given(situations(world), any_terms(world), st.booleans())
    def check(situation, terms, bargaining):
        if type_violation(situation, terms.task_type):
            return
        if bargaining:
            first = situation.budget_for(resolved(world, situation.giver, terms))
            situation = replace(situation, first_offer=FirstOffer(first.final_min, first.final_max))
        repaired = repair(situation, resolved(world, situation.giver, terms))
        if repaired is None:
            assert why_impossible(situation, terms.task_type).code in (
                "daily_value_limit",
                "daily_talk_limit",
            )
        else:
            assert not list(violations(situation, repaired))
            again = repair(situation, repaired)
            assert {*again.rewards, *again.steps} == {*repaired.rewards, *repaired.steps}, (
                "what passes is kept"
            )

    check()


def test_any_wish_gives_a_suggested_draft_that_passes(world):
    @settings(max_examples=100)
    @given(
        situations(world),
        st.sampled_from(world.enabled_types),
        st.lists(st.sampled_from(REWARD_TYPES), min_size=1, unique=True),
        st.lists(names(world.items) | names(world.stages), max_size=3),
    )
    def check(situation, task_type, kinds, keywords):
        if not why_impossible(situation, task_type):
            assert not list(violations(situation, suggested(situation, task_type, kinds, keywords)))

    check()
