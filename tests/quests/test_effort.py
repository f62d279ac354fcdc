"""Under pricing by effort, pay follows the work and nothing pays for nothing."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.budget import FirstOffer
from mcp_npc_tasks.quests.pay.effort import Earnings
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import sold_in_shops, value_of
from mcp_npc_tasks.steps.reach import Reach, playable_stages
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import ItemLine, Target
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.step import Step
from tests.harrow import TABLE, harrow, step, tale
from tests.support import Clock, builtin, codes, handshake, lines, play, publish
from tests.village import NO_LIMITS, village
from tests.world.cfn import miniature
from tests.world.pack.srd import srd_world

EFFORT = 'pricing = "effort"\nlow = 1000'


@pytest.fixture(params=["built-in", "harrow", "village", "miniature game", "srd"])
def world(request, tmp_path):
    if request.param == "srd":
        return srd_world(tmp_path).priced("effort")
    if request.param == "miniature game":
        miniature.build(tmp_path)
        return load_world(tmp_path).priced("effort")
    if request.param == "village":
        return village(limits=NO_LIMITS).priced("effort")
    return builtin() if request.param == "built-in" else harrow(budget=EFFORT)


def situation(world, affinity=0, chapter=1, earnings=None):
    reach = Reach(chapter, world.chapter(chapter).min_level)
    return Situation(
        world, next(iter(world.npcs.values())), reach, affinity, earnings=earnings or Earnings()
    )


def terms(*steps, **more):
    return Terms("story", steps=steps, **more)


def most(situation, terms):
    """What the best first offer and all the haggling can reach."""
    top = situation.budget_for(terms).final_max
    return replace(situation, first_offer=FirstOffer(top, top)).ceiling_for(terms)


def work(world):
    clears = [Step("clear", s.name, 1, level) for s in world.stages.values() for level in s.levels]
    return st.sampled_from([*clears, *(Step(t.actions[0], t.name) for t in world.targets.values())])


def chapters(world):
    return st.integers(1, len(world.chapters))


AFFINITIES = st.integers(0, 100)


def test_a_budget_is_the_sum_of_its_steps_in_any_chapter(world):
    pairs = st.lists(work(world), min_size=2, max_size=2, unique_by=lambda step: step.target)

    @settings(max_examples=40)
    @given(pairs, AFFINITIES, chapters(world))
    def check(steps, affinity, chapter):
        def top(*steps, chapter=chapter):
            return situation(world, affinity, chapter).budget_for(terms(*steps)).final_max

        assert 0 <= top(*steps) - sum(map(top, steps)) <= 1
        assert top(*steps) == top(*steps, chapter=1)
        if (first := steps[0]).action == "clear":
            tops = [top(replace(first, difficulty=d)) for d in world.stages[first.target].levels]
        else:
            tops = [top(replace(first, count=count)) for count in range(1, 9)]
            assert tops[-1] > 3 * tops[0]
        assert tops == sorted(set(tops))

    check()


def test_a_higher_level_is_worth_more_unless_a_worth_is_given():
    targets = [Target(f"Foe {level}", ("defeat",), level) for level in range(1, 19)]
    priced = Target("Priced", ("defeat",), 18, worth=80)
    world = replace(harrow(budget=EFFORT), targets=Index([*targets, priced]))
    *tops, own = (
        situation(world, 20).budget_for(terms(Step("defeat", name))).final_max
        for name in world.targets
    )
    assert tops == sorted(set(tops)) and tops[-1] > 5 * tops[0]
    assert (tops[0], own) == (625, 100)


async def test_a_level_one_quest_in_the_srd_pays_tens_of_gold_pieces(sqlite_db, tmp_path):
    async with play(sqlite_db, srd_world(tmp_path), npc="Quartermaster") as game:
        for foe in ("Goblin", "Wolf", "Skeleton"):
            context = await game.ok(
                "prepare_task_context", task_type="hunt", requirement_keywords=[foe]
            )
            draft = await game.ok("draft_agent_task", **context["suggested_draft"])
            assert 1000 <= draft["reward_value"] < 10_000, draft


def test_talk_pays_a_twentieth_at_most_and_goods_a_quarter_over_their_cost(world):
    wares = sorted(sold_in_shops(world) - {item.name for item in world.currencies.values()})
    talks = st.lists(
        st.builds(Step, st.just("talk"), st.sampled_from(list(world.npcs))), max_size=5
    )

    @settings(max_examples=40)
    @given(AFFINITIES, chapters(world), talks, st.sampled_from(wares), st.integers(1, 20))
    def check(affinity, chapter, talks, ware, count):
        here = situation(world, affinity, chapter)
        fee, errand = most(here, terms(*talks)), terms(Step("hand_in", ware, count))
        assert here.budget_for(terms(*talks)).final_min == 0
        for stage_ in world.stages.values():
            easiest = CLEAR.resolved(world, Step("clear", stage_.name))
            assert 20 * fee <= situation(world).budget_for(terms(easiest)).final_max
        assert most(here, errand) <= 1.25 * world.items[ware].price * count + fee + 1
        assert here.xp_range(errand, 10**6) == here.xp_range(terms(*talks), 10**6) == (0, 0)
        shown = terms(Step("show", ware))
        later = Earnings().after(world, shown).on(10_000, False)
        assert most(situation(world, affinity, chapter, later), shown) == 0

    check()


def test_the_same_errand_pays_less_each_time_and_recovers(world):
    @settings(max_examples=20)
    @given(st.lists(work(world), max_size=1))
    def check(steps):
        errand, earnings, pays = terms(*steps, finish_npc="x"), Earnings(), []
        for _ in range(4):
            pays.append(most(situation(world, earnings=earnings), errand))
            earnings = earnings.after(world, errand)
        assert pays == sorted(set(pays), reverse=True) or pays[0] < 10
        assert most(situation(world, earnings=earnings.on(2, False)), errand) == pays[2]
        assert most(situation(world, earnings=earnings.on(4, False)), errand) == pays[0]

    check()


def test_no_run_of_errands_earns_more_in_a_day_than_the_best_open_stage(world):
    goods = st.sampled_from([x.name for x in world.items.values() if not x.is_currency])
    steps = st.builds(Step, st.sampled_from(["hand_in", "show"]), goods, st.integers(1, 20))
    errands = st.builds(
        Terms,
        st.just("story"),
        steps=st.lists(steps, max_size=3).map(tuple),
        finish_npc=st.text(max_size=2),
    )

    @settings(max_examples=25)
    @given(st.lists(errands, min_size=10, max_size=40), chapters(world))
    def check(errands, chapter):
        earnings, net, newcomer = Earnings(), 0, situation(world, 0, chapter)
        for errand in errands:
            here = situation(world, 100, chapter, earnings)
            pay = here.within_allowance(errand, most(here, errand))
            net += max(0, pay - value_of(world, errand.handed_in))
            earnings = earnings.after(
                world, replace(errand, rewards=(ItemLine(world.gold.name, pay),))
            )
        stages = [
            CLEAR.resolved(world, Step("clear", s.name))
            for s in playable_stages(world, newcomer.reach)
        ]
        tops = [newcomer.budget_for(terms(clear)).final_max for clear in stages]
        assert net <= max(tops, default=world.worth_at(world.chapter(chapter).min_level))

    check()


async def test_errands_share_one_allowance_that_cannot_be_saved_up_or_wound_on(db):
    clock, world = (
        Clock(),
        harrow(
            table=TABLE,
            budget=EFFORT + "\n[limits]\nactive_quests = false\ndaily_talk_quests = false",
        ),
    )

    async def take_all(game):
        quests = []
        for npc, ware in zip(
            ["Captain", "Clerk", "Smith"], ["Cloak", "Salve", "Torch"], strict=True
        ):
            giver, errand = (
                game.acting(npc=npc),
                tale(step("hand_in", ware, 20), gold=10**6, task_type="gather"),
            )
            refusal = await giver.call("draft_agent_task", **errand)
            if "suggestion" in refusal:
                quests.append(await publish(giver, **refusal["suggestion"]))
        return sum(
            q["reward_value"] - 20 * world.items[q["steps"][0]["target"]].price for q in quests
        )

    async with play(db, world, clock=clock) as game:
        promised = await take_all(game)
        for _ in range(3):
            clock.advance(days=1)
            await game.ok("dice_checks", world_time_advance={"minutes": 1440})
            promised += max(0, await take_all(game))
    assert 500 < promised <= 800


async def test_a_parcel_next_door_pays_250_and_hello_no_experience(db):
    parcel = tale(task_type="courier", gold=250, finish_npc="Pip", quest_object={"name": "Parcel"})
    async with play(db, builtin(), npc="Old Halyard") as game:
        draft = await game.ok("draft_agent_task", **parcel)
        assert (draft["pay_basis"], draft["bargain_ceiling"]) == ("errand: 250", 250)
        await game.ok("draft_agent_task", **parcel | {"rewards": []})
        refusal = await game.call(
            "draft_agent_task", **parcel | {"rewards": lines(gold=40_500, xp=13_500)}
        )
        assert codes(refusal) == ["over_budget", "too_much_xp"]
        assert refusal["suggestion"]["rewards"] == lines(gold=250)


async def test_the_worked_example_of_the_manual(sqlite_db):
    crabs = tale(
        step("clear", "Crab Flats") | {"difficulty": "adventure"},
        step("defeat", "Giant Crab", 8),
        gold=10_000,
    )
    async with play(sqlite_db, builtin(), npc="Captain Marrow") as game:
        draft = await game.ok("draft_agent_task", **crabs)
    assert draft["reward_budget"] == {"final_min": 9375, "final_max": 15_625}
    assert draft["pay_basis"] == "clear Crab Flats (adventure): 7500; defeat Giant Crab ×8: 5000"


async def test_offers_gathered_before_any_is_taken_cannot_all_be_at_the_full_price(sqlite_db):
    hunt = tale(step("defeat", "Rat", 8), task_type="hunt", gold=4500)
    async with play(sqlite_db, harrow(budget=EFFORT)) as game:
        givers = [game.acting(npc=npc) for npc in ("Captain", "Clerk", "Smith")]
        drafts = [await giver.ok("draft_agent_task", **hunt) for giver in givers]
        replies = [
            await giver.call("confirm_agent_task", **handshake(d))
            for giver, d in zip(givers, drafts, strict=True)
        ]
    assert [reply["status"] for reply in replies] == ["confirmed", "confirmed", "validation_failed"]


async def test_a_draft_keeps_the_pricing_that_it_was_made_with(db):
    async with play(db, builtin(), npc="Pip", pricing="band") as game:
        draft = await game.ok(
            "draft_agent_task", task_type="greet", title="Hello", rewards=lines(gold=20_000)
        )
    async with play(db, builtin(), npc="Pip") as game:
        raised = await game.ok(
            "update_task_draft",
            draft_id=draft["draft_id"],
            modify_fields={"rewards": lines(gold=30_000)},
        )
        quest = await game.ok("confirm_agent_task", **handshake(raised))
        assert (await game.ok("turn_in_task", task_id=quest["task_id"]))["rewards"] == lines(
            gold=30_000
        )
