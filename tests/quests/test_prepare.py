import json
from dataclasses import replace

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS, Kind
from mcp_npc_tasks.world.model import Item, ItemLine, Npc, Stage
from tests.support import lines, play
from tests.village import ANY, ITEMS, NPCS, VILLAGE, errand, village


def wish(task_type, regular=("gold",), optional=(), **keywords):
    rewards = {"regular": list(regular), "optional": list(optional)}
    return {"task_type": task_type, "reward_types": rewards, **keywords}


def named(entries, key="item_name"):
    return [entry[key] for entry in entries]


async def test_the_npc_is_chosen_once_and_remembered_per_player(db):
    async with play(db, VILLAGE) as game:
        assert (await game.ok("talk_to_npc"))["npcs"][0] == {"name": "Smith", "about": "Gruff"}
        for tool, arguments in (
            ("prepare_task_context", wish("greet")),
            ("draft_agent_task", errand()),
        ):
            unsure = await game.refused("needs_clarification", tool, **arguments)
            assert "Elder" in named(unsure["npcs"], "name")
        unknown = await game.refused("validation_failed", "talk_to_npc", npc="Smiht")
        assert "Smith" in unknown["validation_errors"][0]["fix"]
        smith = await game.ok("talk_to_npc", npc=" ＳＭＩＴＨ ")
    assert smith | {"next": ""} == {
        "status": "ok",
        "next": "",
        "npc": "Smith",
        "persona": "Gruff. Fair.",
        "wants": {"quest": "mending", "task_type": "gather", "title": "Short of Iron Ore"},
        "role": "merchant",
        "title": "Blacksmith",
        "emotions": ["calm", "angry"],
        "suggested_task_types": ["gather", "fetch_special", "clear_and_gather"],
        "shop_reward_types": ["medicine", "weapon"],
        "affinity": 0,
        "affinity_level": "stranger",
        "chapter": 1,
        "chapter_name": "Spring",
        "level": 1,
        "recently_refused": False,
    }
    async with play(db, VILLAGE) as game:
        assert (await game.ok("draft_agent_task", **errand()))["terms"]["get_npc"] == "Smith"
        await game.acting(player="new").refused(
            "needs_clarification", "draft_agent_task", **errand()
        )


async def test_a_fixed_npc_cannot_be_talked_out_of(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        await game.refused("forbidden", "talk_to_npc", npc="Elder")


async def test_preparing_writes_nothing_and_repeats_until_a_draft_is_made(db):
    async with play(db, npc="Odo Finch") as game:
        stored, seen = await game.stored(), set()
        first = await game.ok("prepare_task_context", **wish("gather"))
        assert await game.ok("prepare_task_context", **wish("gather")) == first
        assert await game.stored() == stored
        for _ in range(3):
            context = await game.ok("prepare_task_context", **wish("gather"))
            draft = await game.ok("draft_agent_task", **context["suggested_draft"])
            assert draft["reason"] == context["reason"]
            seen.add(draft["reason"])
    assert len(seen) == 3


@pytest.mark.parametrize(
    ("keyword", "best"),
    [
        ("iron", "Iron Ore"),
        ("potoin", "Potion"),
        ("ammo", "9mm Rounds"),
        ("大药水", "Greater Potion"),
    ],
)
async def test_keywords_rank_and_do_not_filter(db, keyword, best):
    stocked = village(
        npcs=[replace(NPCS[0], shop=("Potion", "Greater Potion", "9mm Rounds")), NPCS[1]]
    )
    async with play(db, stocked, npc="Elder") as game:
        plain = await game.ok("prepare_task_context", **wish("gather"))
        ranked = await game.ok(
            "prepare_task_context", **wish("gather", requirement_keywords=[keyword])
        )
    candidates = named(ranked["submit_item_candidates"])
    assert candidates[0] == ranked["suggested_draft"]["finish_submit_items"][0]["item_name"] == best
    assert sorted(candidates) == sorted(named(plain["submit_item_candidates"]))


async def test_only_open_stages_are_candidates_and_an_area_is_a_keyword(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        context = await game.ok(
            "prepare_task_context", **wish("clear_stage", requirement_keywords=["marsh"])
        )
    stages = {c["stage_name"]: c["difficulties"] for c in context["stage_requirement_candidates"]}
    assert stages == {
        "Crypt": ["easy"],
        "Mine": ["easy", "adventure"],
        "Meadow": ["easy"],
        "Yard": ["easy"],
    }
    assert context["stage_list"][0] == "Marsh"
    assert context["reward_budget"] == {"final_min": 18_000, "final_max": 54_000}


async def test_the_suggestion_uses_the_asked_rewards_and_says_where_it_cannot(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        asked = wish(
            "challenge", [], ["weapon", "medicine", "k_points"], reward_keywords=["greater"]
        )
        context = await game.ok("prepare_task_context", **asked)
        for candidate in context["reward_item_candidates"][2:]:
            goods = lines({candidate["item_name"]: candidate["max_count"]})
            await game.ok(
                "draft_agent_task",
                **context["suggested_draft"] | {"rewards": goods + lines(xp=1_000, gold=17_000)},
            )
    assert named(context["suggested_draft"]["rewards"]) == ["xp", "Dagger", "Greater Potion"]
    left_out, added = context["warnings"]
    assert left_out.endswith("k_points.") and added.endswith("xp.")


async def test_the_reply_stays_under_4_kb_with_the_longest_names_in_chinese(db):
    def long(word, number):
        return f"{word}{number}".ljust(80, "长")

    kinds = [kind for kind in Kind if kind not in (Kind.GOLD, Kind.XP)]
    items = [Item(long("物", n), kinds[n % len(kinds)], 100, 9) for n in range(300)]
    loot = tuple(ItemLine(item.name, 1) for item in items[:30])
    stages = [Stage(long("关", n), long("区", n), 1, ANY, loot) for n in range(40)]
    moods = tuple(long("情", n) for n in range(20))
    shop = tuple(item.name for item in items)
    npcs = [
        Npc(
            long("人", n),
            titles=moods,
            emotions=moods,
            shop=shop[:150] if n else shop[150:],
            spar_stage=stages[0].name,
        )
        for n in range(40)
    ]
    world = village(Language.ZH, [*ITEMS[:2], *items], stages, npcs)
    async with play(db, world, npc=npcs[0].name, chapter=4) as game:
        for task_type in VILLAGE.enabled_types:
            context = await game.ok(
                "prepare_task_context", **wish(task_type, ["xp"], OPTIONAL_REWARDS)
            )
            assert (
                len(json.dumps(context, ensure_ascii=False, separators=(",", ":")).encode()) < 4000
            )
            await game.ok("draft_agent_task", **context["suggested_draft"])
