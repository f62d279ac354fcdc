"""Each rule of a draft, broken once. Every refusal's suggestion must then pass."""

import pytest

from mcp_npc_tasks.language import Language
from tests.support import codes, lines, play, stage
from tests.village import ITEMS, NPCS, VILLAGE, errand, village


def paying(task_type="greet", **terms):
    return errand(task_type, **terms)


def on(task_type, name, difficulty="easy", **terms):
    return errand(task_type, 30_000, finish_requirements=stage(name, difficulty), **terms)


def handing(task_type, counts, gold=27_000):
    return errand(task_type, gold, finish_submit_items=lines(counts))


CHALLENGE_PAY = lines(gold=29_000, xp=1_000)  # a level's worth
BROKEN = [
    ("empty_title", errand(title="  ")),
    ("not_for_this_type", errand(finish_requirements=stage("Mine"))),
    ("not_for_this_type", errand(finish_submit_items=lines(Potion=1))),
    ("not_for_this_type", on("clear_stage", "Mine", finish_contain_items=lines(Potion=1))),
    ("needs_another_npc", errand("deliver_message")),
    ("needs_another_npc", errand("deliver_message", finish_npc="铁匠")),
    ("unknown_npc", errand(finish_npc="Eldr")),
    ("unknown_npc", errand(get_npc="$PC")),
    ("npc_not_available", errand(finish_npc="Ghost")),
    ("npc_not_available", errand(get_npc="Ghost")),
    ("missing_requirement", errand("clear_stage")),
    ("missing_requirement", errand("gather")),
    ("missing_requirement", errand("hold_item")),
    ("missing_requirement", on("clear_and_gather", "Mine")),
    ("unknown_stage", on("clear_stage", "Mien")),
    ("stage_locked", on("clear_stage", "Castle")),
    ("stage_locked", on("clear_stage", "Moon")),
    ("stage_locked", on("clear_stage", "Deep Mine")),
    ("difficulty_not_offered", on("clear_stage", "Meadow", "adventure")),
    ("level_too_low", on("clear_stage", "Crypt", "adventure")),
    ("wrong_difficulty", on("clear_stage", "Mine", "brutal")),
    ("wrong_difficulty", on("clean_up", "Mine", "hell")),
    ("wrong_difficulty", on("challenge", "Mine", "adventure", rewards=CHALLENGE_PAY)),
    ("too_little_xp", on("challenge", "Mine", "hell", rewards=lines(gold=29_001, xp=999))),
    ("not_the_sparring_stage", on("spar", "Mine")),
    ("wrong_item_kind", handing("gather", {"Dagger": 1})),
    ("wrong_item_kind", handing("gather", {"Old Map": 1})),
    ("wrong_item_kind", handing("hand_in_gear", {"Potion": 1})),
    ("wrong_item_kind", handing("fetch_special", {"Dagger": 1})),
    ("wrong_item_kind", handing("fetch_special", {"xp": 1})),
    ("wrong_item_kind", errand("hold_item", finish_contain_items=lines(Potion=1))),
    ("items_worth_too_much", handing("gather", {"Iron Ore": 61})),
    (
        "items_worth_too_much",
        handing("hand_in_gear", {"Gilded Plate": 1}) | {"rewards": lines(gold=50_000)},
    ),
    ("items_worth_too_much", errand("hold_item", finish_contain_items=lines({"Royal Decree": 1}))),
    ("one_item_only", handing("hand_in_gear", {"Dagger": 2})),
    ("one_item_only", handing("hand_in_gear", {"Dagger": 1, "Bow": 1})),
    ("one_item_only", handing("fetch_special", {"Potion": 1, "Bread": 1})),
    ("not_loot_of_stage", on("clear_and_gather", "Mine", finish_submit_items=lines(Potion=1))),
    ("not_loot_of_stage", on("clear_and_hold", "Meadow", finish_contain_items=lines(Potion=1))),
    ("unknown_item", handing("gather", {"Iron Oar": 1})),
    ("count_too_high", handing("gather", {"Potion": 21})),
    ("count_not_positive", handing("gather", {"Potion": 0})),
    ("unknown_item", paying(rewards=lines(gold=10_000, Excalibur=1))),
    ("reward_too_early", paying(rewards=lines(k_points=100))),
    ("not_in_shop", paying(rewards=lines(gold=10_000, Bow=1))),
    ("item_level_too_high", paying(rewards=lines(Runeblade=1))),
    ("rare_item", paying(rewards=lines({"gold": 10_000, "Meteor Shard": 1}))),
    ("not_a_reward", paying(rewards=lines({"gold": 10_000, "Old Map": 1}))),
    ("too_much_xp", paying(rewards=lines(gold=15_000, xp=5_001))),
    (
        "handed_in_and_given",
        handing("gather", {"Potion": 2}) | {"rewards": lines(gold=15_000, 药水=1)},
    ),
    ("count_not_positive", paying(rewards=lines(gold=10_000, Potion=-1))),
    ("count_too_high", paying(rewards=lines(Potion=11) + lines(potion=10))),
    ("under_budget", on("clear_stage", "Mine", rewards=lines(gold=17_999))),
    ("under_budget", on("clear_stage", "Mine", rewards=[])),
    ("over_budget", errand(gold=30_001)),
    ("over_budget", paying(rewards=lines(gold=20_000) + lines(coins=20_000))),
]

AT_THE_EDGE = [
    errand(gold=1),
    errand(gold=30_000),
    on("通关", "Mine", rewards=lines({" 金币 ": 17_000, "ＸＰ": 1_000})),
    paying(rewards=lines(Potion=20)),
    paying(rewards=lines(Dagger=2)),
    on("challenge", "mine", "地狱", rewards=CHALLENGE_PAY),
    on("spar", "Yard"),
    handing("gather", {"Iron Ore": 60}),
    handing("fetch_special", {"Meteor Shard": 1}),
    errand("hold_item", finish_contain_items=lines(Bread=2)),
    on("clear_and_hold", "Mine", finish_contain_items=lines({"Old Map": 1})),
]


@pytest.mark.parametrize("language", (Language.EN, Language.ZH))
async def test_each_broken_rule_is_refused_and_its_suggestion_passes(db, language):
    async with play(db, village(language), npc="Smith") as game:
        await game.host.ok("set_player_state", inventory=lines(Bow=1))  # gear that he may want
        for code, draft in BROKEN:
            refusal = await game.refused("validation_failed", "draft_agent_task", **draft)
            assert codes(refusal) == [code], draft
            await game.ok("draft_agent_task", **refusal["suggestion"])


async def test_the_edge_of_each_rule_passes(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        for draft in AT_THE_EDGE:
            assert (await game.call("draft_agent_task", **draft))["status"] == "draft_created", (
                draft
            )


async def test_every_fault_is_listed_at_once_and_the_suggestion_keeps_the_intent(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        refusal = await game.call(
            "draft_agent_task",
            **on("clear_stage", "Mine", "hell", finish_npc="Eldr")
            | {"rewards": lines(gold=500_000, Potoin=3, Dagger=9)},
        )
    assert [(e["code"], e["field"], e["fix"]) for e in refusal["validation_errors"][1:]] == [
        ("wrong_difficulty", "finish_requirements.0.difficulty", "Choose from: easy, adventure."),
        ("unknown_item", "rewards.1.item_name", refusal["validation_errors"][2]["fix"]),
        ("count_too_high", "rewards.2.count", "Use 1 to 2."),
        ("over_budget", "rewards", "Make them worth 18000 to 54000."),
    ]
    assert refusal["validation_errors"][2]["fix"].startswith("The nearest names: Potion")
    assert refusal["suggestion"] == {
        "task_type": "clear_stage",
        "title": "An errand",
        "rewards": lines(gold=42_500, Potion=3, Dagger=2),
        "finish_requirements": stage("Mine", "adventure"),
        "finish_npc": "Elder",
    }


async def test_chapter_four_opens_k_points_and_high_level_gear(db):
    async with play(db, VILLAGE, npc="Smith", chapter=4) as game:
        draft = await game.ok(
            "draft_agent_task", **paying(rewards=lines(k_points=100, Runeblade=1))
        )
    assert draft["reward_value"] == 30_000


async def test_the_givers_shop_and_affinity_apply_whatever_get_npc_says(db):
    async with play(db, VILLAGE, npc="Elder") as game:
        terms = paying(get_npc="Smith", rewards=lines(gold=25_000, Dagger=1))
        assert codes(await game.call("draft_agent_task", **terms)) == ["not_in_shop"]


async def test_a_giver_of_a_hidden_faction_may_send_the_player_to_it(db):
    async with play(db, VILLAGE, npc="Ghost") as game:
        draft = await game.ok("draft_agent_task", **errand("deliver_message", finish_npc="wraith"))
    assert draft["terms"]["finish_npc"] == "Wraith"


@pytest.mark.parametrize(
    ("task_type", "why"),
    [
        ("spar", "no sparring stage"),
        ("deliver_message", "no other NPC"),
        ("gather", "has no gather"),
    ],
)
async def test_an_impossible_type_is_explained_with_the_possible_ones(db, task_type, why):
    world = village(
        items=ITEMS[:4], stages=[], npcs=NPCS[1:2], task_types={"gather": {"enabled": False}}
    )
    async with play(db, world, npc="Elder") as game:
        asked = await game.refused(
            "validation_failed", "prepare_task_context", task_type=task_type, reward_types={}
        )
        drafted = await game.refused("validation_failed", "draft_agent_task", **errand(task_type))
    for refusal in (asked, drafted):
        assert why in refusal["message"]
        assert refusal["possible_types"] == ["greet", "fetch_special"]
        assert "suggestion" not in refusal and "prepare_task_context" in refusal["next"]
