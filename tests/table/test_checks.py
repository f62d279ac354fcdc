"""What dice_checks makes of a check."""

import pytest

from mcp_npc_tasks.language import Language
from tests.support import codes
from tests.table.seating import D100, at_table, check, going, roll, seat, seed_giving, world_with


@pytest.fixture
def db(sqlite_db):
    return sqlite_db


async def test_a_total_that_meets_the_dc_succeeds(db):
    async with at_table(db, seed=seed_giving(16)) as game:
        fields = {"skill": "Stealth", "target": 15, "modifier": -2, "modifier_reason": "Gravel"}
        assert await roll(game, attribute="敏捷", **fields) == {
            "roll_id": "roll-1",
            "player": "ann",
            "actor": "player:ann",
            "dice": [16],
            "kept": 16,
            "bonuses": {"attribute": -1, "skill": 2, "modifier": -2},
            "total": 15,
            "dc": 15,
            "verdict": "success",
            "success": True,
        }


async def test_one_fact_counts_in_one_channel(db):
    def figures(result):
        modifier = result["bonuses"].get("modifier", 0)
        return result["dc"], len(result["dice"]), modifier, result.get("notes")

    def reasons(dc, advantage, modifier):
        return {"dc_reason": dc, "advantage_reason": advantage, "modifier_reason": modifier}

    hard = {"target": 20, "advantage": "disadvantage"}
    easy = {"target": 10, "advantage": "advantage"}
    fog, distinct = reasons("Thick fog", "thick fog!", "THICK FOG"), reasons("a", "b", "c")
    unexplained = ["modifier_without_reason", "advantage_without_reason"]
    cases = [
        (hard | fog | {"modifier": -3}, (15, 2, 0, ["same_fact_as_advantage"])),
        (hard | reasons("a", "b", "A.") | {"modifier": -3}, (20, 2, 0, ["same_fact_as_dc"])),
        (hard | {"modifier": -3}, (20, 1, 0, unexplained)),
        (hard | distinct | {"modifier": -4}, (20, 2, -4, None)),
        (hard | distinct | {"modifier": -5}, (20, 2, 0, ["stacked_penalty"])),
        (easy | distinct | {"modifier": 5}, (10, 2, 0, ["stacked_bonus"])),
        ({"target": 35}, (20, 1, 0, ["dc_capped"])),
        ({}, (15, 1, 0, None)),
        # Help comes last, so it does not rescue a stacked modifier.
        (
            hard | distinct | {"modifier": -5, "assist": ["dog"]},
            (20, 1, 0, ["stacked_penalty", "assisted"]),
        ),
    ]
    async with at_table(db) as game:
        for fields, expected in cases:
            assert figures(await roll(game, **fields)) == expected, fields


async def test_opponents_helpers_and_companions(db):
    async with at_table(db) as game:
        contest = await roll(game, opponent="铁匠", target=5)
        assert (contest["total"], contest["dc"], contest["notes"]) == (18, 17, ["unused_target"])
        assert contest["opposed"] == {"roll": 16, "value": 1, "outcome": "win"}

        attack = await roll(game, opponent="Smith", kind="attack")
        assert (attack["dice"], attack["dc"], "opposed" in attack) == ([6], 21, False)

        helped = await roll(game, assist=["Biscuit", "companion:dog"])
        assert (helped["dice"], helped["kept"]) == ([2, 12], 12)
        alone = await roll(game, assist=["ann"])
        assert (len(alone["dice"]), alone["notes"]) == (1, ["helper_not_counted"])

        dog = await roll(game, actor="companion:dog", attribute="dex", opponent="Elder")
        assert (dog["actor"], dog["bonuses"]) == ("companion:dog", {"attribute": 2})
        assert dog["opposed"]["value"] == 0


async def test_fields_in_the_wrong_place_are_moved_or_dropped_with_a_note(db):
    async with at_table(db) as game:
        result = await roll(game, attribute="stealth", skill="dex", difficulty="hard")
    assert result["bonuses"] == {"attribute": -1, "skill": 2}
    assert result["notes"] == [
        "attribute_moved_to_skill",
        "skill_moved_to_attribute",
        "unused_difficulty",
    ]


async def test_a_worlds_own_d20_rules(db):
    rules = 'd20 = { skill_mode = "proficiency", help = false, naturals = { save = false } }'
    async with at_table(db, world_with(rules), seed=seed_giving(1, 1), level=9) as game:
        save = await roll(game, kind="save", skill="stealth", target=5, assist=["dog"])
        assert (save["verdict"], save["notes"]) == ("success", ["unused_assist"])
        assert save["bonuses"] == {"attribute": 3, "skill": 4}
        untrained = await roll(game, skill="lore", target=1)
        assert (untrained["verdict"], untrained["total"]) == ("critical_failure", 4)


@pytest.mark.parametrize("language", (Language.EN, Language.ZH))
async def test_every_fault_is_listed_before_any_die_is_drawn(db, language):
    async with at_table(db, world_with(language=language)) as game:
        await seat(game, "ann", "bo")
        doubtful = [
            check(attribute="strenght", skill="stelth", opponent="Smyth", assist=["Biskit"]),
            {"player": "bo"},
        ]
        reply = await game.refused(
            "needs_clarification",
            "dice_checks",
            checks=doubtful,
            world_requirements=[going("Ford")],
        )
        asked = {doubt["key"]: doubt["question"] for doubt in reply["clarify"]["invalid"]}
        nearest = {
            "attribute": "str",
            "skill": "stealth",
            "opponent": "Smith",
            "assist.0": "Biscuit",
        }
        assert list(asked) == [f"checks.0.{key}" for key in nearest]
        assert all(name in asked[f"checks.0.{key}"] for key, name in nearest.items())
        assert [doubt["key"] for doubt in reply["clarify"]["missing"]] == ["checks.1.attribute"]

        mixed = [check(skill="stelth"), check(), check("bo", actor="player:ann"), check("cy")]
        assert codes(await game.refused("forbidden", "dice_checks", checks=mixed)) == [
            "other_player_as_actor",
            "unknown_player",
            "second_check",
            "unknown_skill",
        ]
        idea = await game.refused("rule_violation", "dice_checks", checks=[check(kind="idea")])
        assert codes(idea) == ["no_idea_roll"]


async def test_a_world_without_dice_still_has_places(db):
    async with at_table(db, world_with('dice_system = "none"')) as game:
        assert codes(await game.refused("rule_violation", "dice_checks", checks=[check()])) == [
            "no_dice"
        ]
        reply = await game.ok("dice_checks", checks=[], world_requirements=[going("Ford")])
        assert reply["places"] == [{"player": "ann", "result": "ok", "at": "Ford"}]


async def test_what_a_d100_is_rolled_against(db):
    cases = [
        ({}, 80, None),
        ({"skill": "stealth"}, 45, None),
        ({"skill": "lore"}, 5, None),
        ({"attribute": "luck"}, 40, None),
        ({"attribute": "", "skill": "luck"}, 40, ["skill_moved_to_attribute"]),
        ({"modifier": 20, "modifier_reason": "A lever"}, 99, None),
        ({"skill": "lore", "modifier": -20, "modifier_reason": "Dark"}, 1, None),
        ({"kind": "idea", "attribute": "", "skill": "lore"}, 60, ["unused_skill"]),
        ({"target": 10, "assist": ["dog"]}, 80, ["unused_target", "unused_assist"]),
        ({"skill": "stealth", "opponent": "Smith"}, 45, ["opponent_lacks_value"]),
        ({"kind": "attack", "opponent": "Smith"}, 80, ["unused_opponent"]),
    ]
    async with at_table(db, world_with(D100)) as game:
        for fields, value, notes in cases:
            result = await roll(game, **fields)
            assert (result["threshold"], result.get("notes")) == (value, notes), fields
            assert "opposed" not in result
        for fields in ({"attribute": "hp"}, {"skill": "swim"}, {"attribute": ""}):
            await game.refused("needs_clarification", "dice_checks", checks=[check(**fields)])


async def test_a_d100_contest_draws_the_actors_units_then_tens_then_the_opponents(db):
    async with at_table(db, world_with(D100), seed=seed_giving(3, 5, 1, 4, sides=10)) as game:
        result = await roll(game, opponent="Smith", opponent_skill="lore", difficulty="extreme")
    assert (result["kept"], result["verdict"]) == (42, "regular_success")
    assert result["opposed"] == {"roll": 30, "value": 45, "outcome": "win"}
    assert result["notes"] == ["unused_difficulty"]
