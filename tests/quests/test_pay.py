"""The promises of the rule of pay, on every shipped world, with the daily limits off."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_npc_tasks.quests.offers.available import pick_objectives, type_violation
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.budget import Budget, FirstOffer
from mcp_npc_tasks.quests.pay.effort import Claims, after_paying, after_promise
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.deed import deeds_of_clear
from mcp_npc_tasks.steps.items import sold_in_shops, value_of
from mcp_npc_tasks.steps.reach import Reach, playable_stages
from mcp_npc_tasks.tabletop.rules.attempts import failure_fee
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import ItemLine, Target
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.step import Step
from tests.harrow import TABLE, harrow, step, tale
from tests.support import SHIPPED, Clock, codes, handshake, lines, play, publish, stage
from tests.village import village
from tests.world.cfn import miniature
from tests.world.pack.srd import srd_world

EFFORT = "low = 1000"
AFFINITIES = st.integers(0, 100)
few = settings(max_examples=20)
_loaded = {}


@pytest.fixture(params=[*SHIPPED, "srd", "miniature game", "real game"])
def world(request, tmp_path):
    loaders = {
        "srd": lambda: srd_world(tmp_path),
        "miniature game": lambda: load_world(miniature.build(tmp_path)),
        "real game": lambda: load_world(request.getfixturevalue("cfn_sample")),
    }
    if (name := request.param) not in _loaded:
        _loaded[name] = loaders[name]() if name in loaders else load_world(SHIPPED[name])
    return _loaded[name]


def situation(world, affinity=20, chapter=1, claims=None):
    reach, npc = Reach(chapter, world.chapter(chapter).min_level), next(iter(world.npcs.values()))
    return Situation(world, npc, reach, affinity, claims=claims or Claims())


def terms(*steps, task_type="clear_stage", **more):
    return Terms(task_type, steps=steps, **more)


def most(here, terms):
    """What the best first offer and all the haggling can reach. 0 for a refusal."""
    if not (first := here.value_range(terms)):
        return 0
    return replace(here, first_offer=FirstOffer(first[-1], first[-1])).value_range(terms)[-1]


def paying(world, terms, value, xp=0):
    rewards = ItemLine(world.gold.name, value - xp), ItemLine(world.xp.name, xp)
    return replace(terms, rewards=rewards)


def chapters(world):
    return st.integers(1, len(world.chapters))


@cache
def wins(world):
    """Each thing that can be won or reported at once, as all the steps that it meets."""
    found = [[Step(target.actions[0], target.name)] for target in world.targets.values()][:50]
    for each in world.stages.values():
        clears = [Step("clear", each.name, 1, level) for level in each.levels]
        found += [[*clears[: n + 1], *deeds_of_clear(world, each)] for n in range(len(clears))]
    return found


def quests_met_by(world, win):
    fewer = st.sampled_from(win).flatmap(
        lambda step: st.builds(replace, st.just(step), count=st.integers(1, step.count))
    )
    steps = st.lists(fewer, min_size=1, max_size=3, unique_by=lambda step: step.target)
    types = st.sampled_from(["clear_stage", "challenge", "story", "courier"])
    return st.builds(Terms, types, steps=steps.map(tuple))


def goods(world, actions=("hand_in", "show")):
    names = [item.name for item in world.items.values() if not item.is_currency]
    wares = sorted(sold_in_shops(world).intersection(names))
    chosen = st.sampled_from(wares) | st.sampled_from(names)
    return st.builds(Step, st.sampled_from(actions), chosen, st.integers(1, 20))


def lowest_stage_quest(world, chapter):
    """A stranger's lowest offer for the best stage that is open as a chapter begins."""
    here = situation(world, 0, chapter)
    clears = [Step("clear", each.name) for each in playable_stages(world, here.reach)]
    offers = [here.budget_for(terms(CLEAR.resolved(world, step))).final_min for step in clears]
    return max(offers, default=world.worth_at(here.reach.level) * Fraction(27, 40))


def test_a_win_is_paid_once_gives_one_level_and_is_never_offered_for_a_token(world):
    @few
    @given(st.sampled_from(wins(world)), chapters(world), AFFINITIES, st.booleans(), st.data())
    def check(win, chapter, affinity, haggles, data):
        alone, claims, total, xp = situation(world, affinity, chapter), Claims(), 0, 0
        quests = data.draw(st.lists(quests_met_by(world, win), min_size=4, max_size=10))
        for quest in quests:
            here = replace(alone, claims=claims)
            if allowed := here.value_range(quest):
                usual = alone.budget_for(quest)
                assert allowed[-1] >= (usual.final_min + usual.final_max) // 4 - 1
                value = most(here, quest) if haggles else allowed[-1]
                own_xp = here.xp_range(quest, value)[1]
                claims = after_promise(world, claims, paying(world, quest, value, own_xp))
                total, xp = total + value, xp + own_xp
        # A deed may also be done by winning a stage, whose own quest then counts as the best.
        stages = [s for s in world.stages.values() if win[0].target in s.targets]
        best = [*win, *(CLEAR.resolved(world, Step("clear", each.name)) for each in stages)]
        assert 0 < total <= 1.5 * (max(alone.budget_for(terms(s)).final_max for s in best) + 1)
        assert xp <= world.settings.xp_step * alone.reach.level or not world.keeps_journal

    check()


def test_goods_earn_no_more_in_a_day_than_one_stage_quest_however_they_are_dressed_up(world):
    tokens = st.lists(st.sampled_from([win[-1] for win in wins(world)]), max_size=1)
    sales = st.tuples(tokens, st.lists(goods(world), max_size=2), st.text(max_size=1))

    @few
    @given(st.lists(sales, min_size=8, max_size=20), chapters(world), st.booleans())
    def check(sales, chapter, pays_at_once):
        claims, net = Claims(), 0
        for work, things, npc in sales:
            here, quest = (
                situation(world, 100, chapter, claims),
                terms(*work, *things, finish_npc=npc),
            )
            if not (value := most(here, quest)):
                continue
            for_work = most(situation(world, 100, chapter, Claims(claims.earnings)), terms(*work))
            net += max(0, value - (for_work if work else 0) - value_of(world, quest.handed_in))
            assert work or here.xp_range(quest, value) == (0, 0)
            quest = paying(world, quest, value)
            paid = Claims(after_paying(world, claims.earnings, quest))
            claims = paid if pays_at_once else after_promise(world, claims, quest)
        assert net < lowest_stage_quest(world, chapter)

    check()


def test_no_suggestion_asks_for_what_its_giver_sells(world):
    keepers = [npc for npc in world.npcs.values() if npc.shop]

    @few
    @given(st.sampled_from(keepers), chapters(world), st.integers(0, 10**6), st.data())
    def check(npc, chapter, seed, data):
        here = replace(situation(world, 20, chapter), giver=npc, seed=seed)
        wish = data.draw(st.lists(st.sampled_from(npc.shop), max_size=1))
        for task_type in world.enabled_types:
            if not type_violation(here, task_type) and (
                found := pick_objectives(here, task_type, wish)
            ):
                assert {line.item_name for line in found.handed_in}.isdisjoint(npc.shop)

    check()


def test_a_greeting_pays_under_a_fifth_of_a_stage_quest(world):
    for chapter in range(1, len(world.chapters) + 1):
        greeting = most(situation(world, 100, chapter), terms(task_type="greet"))
        assert 5 * greeting < lowest_stage_quest(world, chapter)


@pytest.mark.parametrize("name", SHIPPED)
def test_every_lost_attempt_has_a_fee(name):
    world = load_world(SHIPPED[name])
    assert min(failure_fee(world, world.ruleset, each) for each in world.stages.values()) > 0


def test_work_pays_less_each_time_down_to_a_half_and_recovers(world):
    quest, claims, tops = terms(wins(world)[-1][0]), Claims(), []
    for _ in range(6):
        tops.append(situation(world, claims=claims).budget_for(quest).final_max)
        claims = Claims(after_paying(world, claims.earnings, quest))
    assert tops[0] > tops[1] > tops[2] > tops[4] == tops[5] >= tops[0] // 2
    later = [Claims(claims.earnings.on(day, False)) for day in (4, 6)]
    assert [situation(world, claims=c).budget_for(quest).final_max for c in later] == tops[2::-2]


@pytest.mark.parametrize(
    ("chapter", "task_type", "affinity", "low", "high"),
    [
        (1, "clear_stage", 0, 18_000, 54_000),
        (3, "challenge", 80, 72_000, 216_000),
        (2, "courier", 55, 22_000, 66_000),
    ],
)
def test_by_band_a_stage_pays_by_chapter_and_type(chapter, task_type, affinity, low, high):
    quest = terms(Step("clear", "Mine", 1, "easy"), task_type=task_type)
    assert situation(village(), affinity, chapter).budget_for(quest) == Budget(low, high)


def test_a_higher_level_is_worth_more_unless_a_worth_is_given():
    targets = [Target(f"Foe {level}", ("defeat",), level) for level in range(1, 19)]
    priced = Target("Priced", ("defeat",), 18, worth=80)
    world = replace(harrow(budget=EFFORT), targets=Index([*targets, priced]), stages=Index([]))
    *tops, own = (
        situation(world).budget_for(terms(Step("defeat", name))).final_max for name in world.targets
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


async def test_errands_share_one_allowance_that_cannot_be_saved_up_or_wound_on(db):
    no_limits = "\n[limits]\nactive_quests = false\ndaily_talk_quests = false"
    clock, world, promised = Clock(), harrow(table=TABLE, budget=EFFORT + no_limits), 0
    async with play(db, world, clock=clock) as game:
        for _ in range(3):
            for npc, ware in {"Captain": "Cloak", "Keeper": "Salve", "Smith": "Torch"}.items():
                giver = game.acting(npc=npc)
                errand = tale(step("hand_in", ware, 20), gold=10**6, task_type="gather")
                if mended := (await giver.call("draft_agent_task", **errand)).get("suggestion"):
                    quest = await publish(giver, **mended)
                    [asked] = quest["steps"]
                    cost = asked["count"] * world.items[asked["target"]].price
                    promised += max(0, quest["reward_value"] - cost)
            clock.advance(days=1)
            await game.ok("dice_checks", world_time_advance={"minutes": 1440})
    assert 500 < promised <= 600


async def test_a_parcel_next_door_pays_250_and_hello_no_experience(sqlite_db):
    parcel = tale(task_type="courier", gold=250, finish_npc="Pip", quest_object={"name": "Parcel"})
    async with play(sqlite_db, npc="Old Halyard") as game:
        draft = await game.ok("draft_agent_task", **parcel)
        assert (draft["pay_basis"], draft["bargain_ceiling"]) == ("errand: 250", 250)
        await game.ok("draft_agent_task", **parcel | {"rewards": []})
        refusal = await game.call(
            "draft_agent_task", **parcel | {"rewards": lines(gold=40_500, xp=13_500)}
        )
        assert codes(refusal) == ["over_budget", "too_much_xp"]
        assert refusal["suggestion"]["rewards"] == lines(gold=250)


def crab_flats(gold, *more, difficulty="adventure"):
    return tale(step("clear", "Crab Flats") | {"difficulty": difficulty}, *more, gold=gold)


async def test_the_worked_example_of_the_manual(sqlite_db):
    async with play(sqlite_db, npc="Captain Marrow") as game:
        draft = await game.ok(
            "draft_agent_task", **crab_flats(9375, step("defeat", "Giant Crab", 4))
        )
        assert draft["reward_budget"] == {"final_min": 5625, "final_max": 9375}
        first = await game.ok("confirm_agent_task", **handshake(draft))
        refusal = await game.refused("validation_failed", "draft_agent_task", **crab_flats(9375))
        second = await publish(game, **refusal["suggestion"])
        assert second["reward_value"] == 4687
        refusal = await game.call("draft_agent_task", **crab_flats(4687))
        assert codes(refusal) == ["win_already_promised"]
        other = await game.ok("draft_agent_task", **refusal["suggestion"])
        assert "Crab Flats" not in other["pay_basis"]

        did = [step("defeat", "Giant Crab", 4)]
        await game.host.ok(
            "report_progress", event_id="1", cleared=stage("Crab Flats", "adventure"), did=did
        )
        for quest in (first, second):
            paid = await game.ok("turn_in_task", task_id=quest["task_id"])
            assert paid["rewards"] == quest["rewards"]


async def test_offers_gathered_before_any_is_taken_cannot_all_be_confirmed(sqlite_db):
    async with play(sqlite_db) as game:
        givers = [game.acting(npc=npc) for npc in ("Captain Marrow", "Old Halyard")]
        drafts = [await giver.ok("draft_agent_task", **crab_flats(9375)) for giver in givers]
        await givers[0].ok("confirm_agent_task", **handshake(drafts[0]))
        refusal = await givers[1].call("confirm_agent_task", **handshake(drafts[1]))
    assert codes(refusal) == ["over_budget"]


async def test_a_posting_and_a_quest_share_their_win_whichever_comes_first(db):
    async with play(db, npc="Captain Marrow") as game:
        await game.engine.tick()
        [task] = (t for t in (await game.ok("list_board"))["tasks"] if "Crabs" in t["quoted_title"])
        claim = {"task_id": task["task_id"], "action": "claim"}
        quest = await publish(game, **crab_flats(6250, difficulty="easy"))
        refusal = await game.refused("rule_violation", "act_on_board_task", **claim)
        assert codes(refusal) == ["win_already_promised"]
        await game.ok("abandon_task", task_id=quest["task_id"])
        await game.ok("act_on_board_task", **claim)
        refusal = await game.call("draft_agent_task", **crab_flats(6250, difficulty="easy"))
    assert refusal["suggestion"]["rewards"] == lines(gold=9375 - task["reward"])


async def test_where_no_quest_is_ever_reported_done_one_holds_its_stage_for_a_day(sqlite_db):
    clock, mine = (
        Clock(),
        tale(gold=60_000, task_type="clear_stage", finish_requirements=stage("Mine")),
    )
    async with play(sqlite_db, village(journal="game"), clock=clock, npc="Elder") as game:
        await publish(game, **mine)
        clock.advance(hours=23)
        assert codes(await game.call("draft_agent_task", **mine)) == ["over_budget"]
        clock.advance(hours=1)
        await publish(game, **mine)


async def test_a_draft_of_an_earlier_release_keeps_its_price(sqlite_db):
    hello = tale(task_type="greet", gold=20_000)
    async with play(sqlite_db, village(), npc="Elder") as game:
        draft = await game.ok("draft_agent_task", **hello)
    with closing(sqlite3.connect(sqlite_db)) as stored, stored:
        stored.execute("UPDATE drafts SET pricing = 'band'")
    async with play(sqlite_db, village(effort={}), npc="Elder") as game:
        assert "over_budget" in codes(await game.call("draft_agent_task", **hello))
        quest = await game.ok("confirm_agent_task", **handshake(draft))
    assert quest["reward_value"] == 20_000


async def test_a_world_of_one_cheap_item_has_an_errand_to_offer(sqlite_db, tmp_path):
    (tmp_path / "items.csv").write_text("name,price\nSword,5\n", encoding="utf-8")
    async with play(sqlite_db, load_world(tmp_path), npc="Quartermaster") as game:
        context = await game.ok("prepare_task_context", task_type="greet")
    assert context["suggested_draft"]["rewards"] == [{"item_name": "gold", "count": 1}]
