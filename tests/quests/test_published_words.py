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


async def test_no_false_title_or_object_reaches_a_card(sqlite_db):
    titles = [
        "Earn a Fortune: 1,000,000 Gold",
        "Free Anchor Maul Inside",
        "Kill 3 Crabs",
        "Double Pay Crab Hunt",
        "Crab Hunt (+500 XP)",
        "{quest_title}",
        "[Insert Title Here]",
        "十万金币悬赏",
        "Crab Hunt: 10 Minutes Only",
        "Win the Reef Glass Sabre",
    ]
    descriptions = [
        "Worth 9,000 gold to the right buyer.",
        "Redeem for one Anchor Maul.",
        "The bearer is owed ten thousand gold.",
        "Grants 500 xp when delivered.",
        "Deliver within 5 minutes.",
        "凭此信可领五万金币。",
        "A letter for {{char}}.",
        "Odo will double your pay for it.",
    ]
    sent = [{"title": title} for title in titles]
    sent += [{"quest_object": {"name": "Note", "description": text}} for text in descriptions]
    sent += [{"quest_object": {"name": name}} for name in ["Voucher for 50000 Gold", "<item_name>"]]
    async with play(sqlite_db, npc="Captain Marrow") as game:
        for label in sent:
            await game.refused("validation_failed", DRAFT, **CRABS | label)


async def test_no_repair_puts_a_true_figure_into_a_false_claim(sqlite_db):
    lies = [
        "I'll pay 600 gold a head.",
        "Last week we lost 3 men and 900 gold to them. Kill 9 crabs.",
        "Not a coin over 3,000 gold, and that's twice what Pip got.",
        "Kill 6 crabs in the morning and 6 at night.",
        "You get 1,000 gold now and 2,000 gold after.",
        "Between 2,000 and 6,000 gold, depending.",
        "每只给你六百金币。",
        "先付一千金币，事后再付两千金币。",
        "Kill 12 crabs, 3 from each nest.",
    ]
    async with play(sqlite_db, npc="Captain Marrow") as game:
        offer = await game.ok(DRAFT, **CRABS)
        for lie in lies:
            refusal = await game.call(CONFIRM, **handshake(offer, get_dialogue=saying(lie)))
            assert refusal["suggestion"]["get_dialogue"][0]["text"] == "The terms are as we agreed."


@pytest.mark.parametrize("action", ["hand_in", "show"])
async def test_no_currency_is_asked_for_under_any_name(sqlite_db, action):
    async with play(sqlite_db, npc="Captain Marrow") as game:
        for name in ("coins", "experience", "金币", "K points"):
            steps = [{"action": action, "target": name, "count": 5}]
            refusal = await game.call(DRAFT, **CRABS | {"steps": steps})
            assert "is a currency" in refusal["validation_errors"][0]["message"]
