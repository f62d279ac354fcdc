"""A player reads nothing false of a quest, from the draft's card on."""

import pytest

from mcp_npc_tasks.world.model import Npc
from mcp_npc_tasks.world.names import Index
from tests.support import codes, handshake, lines, play

DRAFT, CONFIRM = "draft_agent_task", "confirm_agent_task"
CRABS = {
    "task_type": "story",
    "title": "Crab trouble",
    "rewards": lines(gold=4000),
    "steps": [{"action": "defeat", "target": "Giant Crab", "count": 8}],
}
FLATS = CRABS | {"steps": [{"action": "clear", "target": "Crab Flats", "difficulty": "easy"}]}


def saying(text):
    player = {"name": "$PC", "title": "$PC_TITLE", "text": "I will."}
    return [{"name": "Captain Marrow", "title": "", "text": text}, player]


async def published(game):
    return (await game.host.ok("list_events", types=["task_confirmed"]))["events"][-1]


@pytest.mark.parametrize("lie", ["4000 gold a crab.", "Shall we say two thousand?"])
async def test_a_false_line_gives_way_to_the_servers_own_and_a_true_one_stays(sqlite_db, lie):
    async with play(sqlite_db, npc="Captain Marrow") as game:
        offer, true = await game.ok(DRAFT, **CRABS), saying("Five hundred gold a crab.")
        sent = handshake(offer, get_dialogue=saying(lie), finish_dialogue=true)
        refusal = await game.refused("validation_failed", CONFIRM, **sent)
        assert codes(refusal) == ["count_differs"]
        await game.ok(CONFIRM, **refusal["suggestion"])
        quest = await published(game)
    assert quest["get_dialogue"][0]["text"] == "The terms are as we agreed."
    assert quest["finish_dialogue"][0]["text"] == true[0]["text"]


@pytest.mark.parametrize(
    "lie", ["The Anchor Maul is your reward.", "Clear the Crab Flats on brutal.", "A brutal fight."]
)
async def test_a_false_description_gives_way_to_the_terms(sqlite_db, lie):
    async with play(sqlite_db, npc="Captain Marrow") as game:
        offer = await game.ok(DRAFT, **FLATS)
        refusal = await game.call(CONFIRM, **handshake(offer, description=lie))
        assert codes(refusal) == ["not_in_terms"]
        quest = await game.ok(CONFIRM, **refusal["suggestion"])
    assert quest["description"] == offer["draft_summary"]


async def test_a_drafts_title_and_object_are_checked_before_the_player_sees_them(sqlite_db):
    note = {"name": "Note for 9,000 gold", "description": "Odo will pay you 50,000 gold for this"}
    sent = CRABS | {"title": "Earn 99999 gold and a Cutlass", "quest_object": note}
    async with play(sqlite_db, npc="Captain Marrow") as game:
        refusal = await game.refused("validation_failed", DRAFT, **sent)
        fields = {fault["field"] for fault in refusal["validation_errors"]}
        assert fields == {"title", "quest_object.name", "quest_object.description"}
        terms = (await game.ok(DRAFT, **refusal["suggestion"]))["terms"]
    assert "9" not in terms["title"]
    assert terms["quest_object"]["name"] == "Parcel"
    assert not terms["quest_object"].get("description")


async def test_a_title_that_haggling_makes_false_is_replaced(sqlite_db):
    async with play(sqlite_db, npc="Captain Marrow") as game:
        offer = await game.ok(DRAFT, **CRABS | {"title": "4,000 gold for eight crabs"})
        more = {"draft_id": offer["draft_id"], "modify_fields": {"rewards": lines(gold=4500)}}
        refusal = await game.refused("validation_failed", "update_task_draft", **more)
        terms = (await game.ok("update_task_draft", **refusal["suggestion"]))["terms"]
    assert "4,000" not in terms["title"]
    assert terms["rewards"] == lines(gold=4500)


async def test_currency_in_the_wrong_place_is_told_where_it_belongs(sqlite_db):
    handing = CRABS | {"steps": [{"action": "hand_in", "target": "gold", "count": 50}]}
    choosing = CRABS | {"reward_choices": lines({"Kelp Bandage": 1, "xp": 9})}
    async with play(sqlite_db, npc="Captain Marrow") as game:
        asked = (await game.call(DRAFT, **handing))["validation_errors"][0]
        chosen = (await game.call(DRAFT, **choosing))["validation_errors"][0]
    assert "gold is a currency" in asked["message"]
    assert (chosen["code"], chosen["fix"]) == ("xp_as_choice", "Move it to rewards.")


def test_a_name_is_found_with_or_without_its_article():
    npcs = Index([Npc("Apothecary"), Npc("The Miller"), Npc("Judge"), Npc("The Judge")])
    typed = ["the Apothecary", "an apothecary", "miller", "judge", "the judge"]
    meant = ["Apothecary", "Apothecary", "The Miller", "Judge", "The Judge"]
    assert [npcs.find(name).name for name in typed] == meant
    assert npcs.find("the") is None
