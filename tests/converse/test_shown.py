"""What is accepted is what was shown: by a button, a bare choice, a typed yes or a card."""

import pytest

from mcp_npc_tasks import open_engine
from tests.converse.test_choices import CONVERSE, events, gather_ore, press
from tests.converse.test_models import confirming, in_turn, says, small_model, smith
from tests.evaluation.endpoints import call, say
from tests.support import handshake, lines, play, publish
from tests.village import VILLAGE, errand, haggle


def button(reply, act):
    [choice] = [each["choice"] for each in reply["choices"] if each["act"] == act]
    return choice


def at_the_smiths(db):
    return play(db, VILLAGE, npc="Smith", toolsets=CONVERSE)


def assert_read_back(reply):
    assert (reply["happened"], reply["refused"]["status"]) == ([], "state_conflict")
    assert reply["offer"]["draft_summary"] in reply["speech"]


async def test_a_button_in_one_tab_leaves_the_offer_in_another_alone(db):
    async with at_the_smiths(db) as game:
        old = await press(game, "ask_for_work")
        new = await press(game, button(old, "other_work"))
        for act in ("accept", "haggle", "decline", "other_work"):
            assert_read_back(reply := await press(game, button(old, act)))
            assert reply["offer"] == new["offer"]
        [quest] = (await press(game, button(new, "accept")))["happened"]
        assert quest["rewards"] == new["offer"]["terms"]["rewards"]


async def test_a_bare_accept_is_read_back_once_if_the_offer_changed_unseen(db):
    async with at_the_smiths(db) as game:
        draft = await game.ok("draft_agent_task", **errand(gold=20_000))
        await game.ok("converse")
        await game.ok("update_task_draft", **haggle(draft, gold=15_000))
        assert_read_back(await press(game, "accept"))
        assert events(await press(game, "accept")) == ["task_confirmed"]


async def test_a_load_does_not_put_other_terms_behind_a_button(db):
    async with at_the_smiths(db) as game:
        draft = await game.ok("draft_agent_task", **errand(gold=20_000))
        save = (await game.host.ok("save_player"))["save"]
        high = await game.ok("update_task_draft", **haggle(draft, gold=21_000))
        shown = await game.ok("converse")
        await game.host.ok("load_player", save=save)
        low = await game.ok("update_task_draft", **haggle(draft, gold=15_000))
        assert (low["draft_id"], low["version"]) == (high["draft_id"], high["version"])
        await game.refused(
            "state_conflict", "confirm_agent_task", **handshake(high, seal=high["seal"])
        )
        assert_read_back(await press(game, "accept"))
        assert_read_back(await press(game, button(shown, "accept")))


async def test_a_card_from_another_database_cancels_nothing(tmp_path):
    async with play(str(tmp_path / "old.sqlite"), VILLAGE, npc="Smith") as game:
        old = await game.ok("draft_agent_task", **errand(gold=20_000))
    async with play(str(tmp_path / "new.sqlite"), VILLAGE, npc="Smith") as game:
        new = await game.ok("draft_agent_task", **errand(gold=15_000))
        assert new["draft_id"] == old["draft_id"] and "seal" in new["next"]
        card = {"draft_id": old["draft_id"], "seal": old["seal"]}
        await game.refused("state_conflict", "cancel_agent_task", **card)
        await game.ok("cancel_agent_task", **card | {"seal": new["seal"]})


async def test_each_ready_quest_has_its_own_button(db):
    async with at_the_smiths(db) as game:
        older = await gather_ore(game)
        terms = errand("gather", gold=21_000, finish_submit_items=lines({"Iron Ore": 3}))
        newer = await publish(game, **terms)
        await game.host.ok("report_progress", event_id="dug", gained=lines({"Iron Ore": 3}))
        doubt = await press(game, "turn_in")
        assert (doubt["happened"], doubt["refused"]["status"]) == ([], "needs_clarification")
        first, second = doubt["choices"][:2]
        assert [first["task_id"], second["task_id"]] == [older["task_id"], newer["task_id"]]
        assert first["label"] != second["label"]
        [paid] = (await press(game, second["choice"]))["happened"]
        assert paid["rewards"] == newer["rewards"]

        await game.host.ok("report_progress", event_id="more", gained=lines({"Iron Ore": 3}))
        again = await press(game, second["choice"])
        assert (again["happened"], again["refused"]["status"]) == ([], "state_conflict")


async def test_a_press_talks_to_the_npc_once(sqlite_db):
    called = []

    async def listen(request, reply):
        called.append(request.tool)

    options = {"toolsets": CONVERSE, "background": False, "listeners": [listen]}
    async with open_engine(VILLAGE, sqlite_db, **options) as engine:
        for choice in ("ask_for_work", "haggle", "accept"):
            assert events(await engine.session("ann", "Smith").call("converse", choice=choice))
    assert called.count("talk_to_npc") == 3


def eager(mode):
    """Takes anything for a yes."""

    def drive(request):
        has_called = request["messages"][-1]["role"] == "tool"
        return say("The quest is yours.") if has_called else in_turn(confirming)(request)

    return small_model(intent="accept") if mode == "guided" else drive


@pytest.mark.parametrize("mode", ["guided", "tools"])
async def test_only_plain_assent_to_the_offer_on_screen_confirms(sqlite_db, mode):
    async with smith(sqlite_db, eager(mode), model_mode=mode) as (game, _):
        old = (await press(game, "ask_for_work"))["offer"]
        for text in ("I refuse to accept", "Okay, cancel it", "Yes, for your cutlass too", "你好"):
            reply = await says(game, text)
            assert reply["happened"] == [] and reply["speech"].endswith("on these terms?")
        new = (await press(game, "other_work"))["offer"]
        assert_read_back(await game.ok("converse", text="Yes.", seal=old["seal"]))
        taken = await game.ok("converse", text="Yes, Smith.", seal=new["seal"])
        assert events(taken) == ["task_confirmed"]


async def test_a_model_cannot_confirm_terms_that_it_made_after_the_yes(sqlite_db):
    def confirm(draft):
        return call("confirm_agent_task", handshake(draft, seal=draft["seal"]))

    lower = call("draft_agent_task", errand(gold=15_000))
    async with smith(sqlite_db, in_turn(lower, confirm, say("Hm.")), model_mode="tools") as (
        game,
        _,
    ):
        await press(game, "ask_for_work")
        assert events(await says(game, "Yes.")) == ["draft_created"]
