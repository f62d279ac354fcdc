"""Plans, level, gear and consumables move an attempt, by what the world says."""

from mcp_npc_tasks.engine.registry import audit
from mcp_npc_tasks.tabletop.rules.attempts import best_gear, loot_of
from tests.support import builtin, codes, lines, play
from tests.table.seating import D100, at_table, holdings, world_with

CRABS = {"stage_name": "Crab Flats", "difficulty": "easy"}


async def test_the_reply_itemises_all_that_moved_the_roll(sqlite_db):
    pack = {"Boathook": 1, "Watch Cutlass": 1, "Anchor Maul": 1, "Oilskin Coat": 1, "Gull Pie": 1}
    async with play(sqlite_db, player="ann", level=8) as game:
        await game.host.ok("set_player_state", inventory=lines(pack))
        state = await game.ok("get_table_state")
        assert state["gear"] == {"Watch Cutlass": 2, "Oilskin Coat": 1}
        assert state["consumables"] == {"Gull Pie": "+1"}
        assert state["shops"][0]["adds"] == {"Signal Flares": "+2 once", "Kelp Bandage": "+1 once"}

        tried = await game.ok("attempt_stage", **CRABS, approach="Melee", use_item="pie")
        assert tried["check"]["bonuses"] == {
            "attribute": 3,
            "approach": 2,
            "level": 2,
            "gear: Watch Cutlass": 2,
            "gear: Oilskin Coat": 1,
            "used: Gull Pie": 1,
        }
        assert tried["check"]["total"] == tried["check"]["kept"] + 11
        assert tried["description"] == builtin().stages["Crab Flats"].description
        assert "Gull Pie" not in await holdings(game)

        for item in ("Gull Pie", "Boathook", "gold"):
            reply = await game.refused("rule_violation", "attempt_stage", **CRABS, use_item=item)
            assert codes(reply) == ["not_usable"]
        await game.refused("validation_failed", "attempt_stage", **CRABS, approach="magic")
        talk = await game.ok("attempt_stage", **CRABS, skill="persuasion", modifier=20)
        assert "approach" not in talk["check"]["bonuses"] and talk["ignored"] == ["modifier"]
        assert "melee" in talk["fitting_approaches"]
        assert await game.engine.database.read(audit) == []


async def test_on_d100_a_point_is_five_in_a_hundred_and_each_part_has_its_bound(sqlite_db):
    bonuses = "bonuses = { max_approach = 1, levels_per_point = 1, max_level = 2 }\n"
    world = world_with(D100 + bonuses + "attempts.per_chapter = 4")
    async with at_table(sqlite_db, world, chapter=2) as game:
        tried = await game.ok(
            "attempt_stage", stage_name="Castle", difficulty="easy", approach="stealth"
        )
        assert await game.engine.database.read(audit) == []
    assert tried["check"]["bonuses"] == {"approach": 5, "level": 10, "chapter": -20}
    assert tried["check"]["threshold"] == 75


def test_every_chapter_of_lowwater_sells_a_better_weapon_and_better_armour():
    world, before = builtin(), (0, 0)
    for chapter in world.chapters:
        gear = best_gear(world, world.ruleset, chapter.max_level, world.ruleset.for_sale)
        by_kind = {world.items[name].kind: points for name, points in gear.items()}
        best = (by_kind["weapon"], by_kind["armor"])
        assert best[0] > before[0] and best[1] > before[1], chapter
        before = best


def test_a_harder_difficulty_yields_more_in_lowwater():
    world = builtin()
    crabs = world.stages["Crab Flats"]
    meat = [loot_of(world.ruleset, crabs, level)[0].count for level in crabs.levels]
    assert meat == [8, 10, 12, 16]
