import asyncio
import shutil
from collections import Counter
from dataclasses import replace

import anyio
import pytest
from typer.testing import CliRunner

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.cli import build_app
from mcp_npc_tasks.converse import ordering, turn
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.lines import Moment, default_line, read_lines, stock_line
from mcp_npc_tasks.store.database import StorageError
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.wants import Wants
from mcp_npc_tasks.world.written import Written
from tests.support import ROOT, builtin, codes, handshake, lines, play
from tests.village import VILLAGE, errand, village

CONVERSE = ["converse"]


def pressable(reply):
    return [choice["act"] for choice in reply["choices"]]


def events(reply):
    return [event["event"] for event in reply["happened"]]


async def press(game, *choices):
    for choice in choices:
        reply = await game.ok("converse", choice=choice)
    return reply


async def gather_ore(game):
    terms = errand("gather", finish_submit_items=lines({"Iron Ore": 3}))
    await game.ok("draft_agent_task", **terms)
    return (await press(game, "accept"))["happened"][0]


async def test_it_is_off_by_default(sqlite_db):
    async with play(sqlite_db, npc="Pip") as game:
        await game.refused("forbidden", "converse")


async def test_buttons_play_a_whole_quest(db):
    world = replace(builtin(), written=Written(), wants=Wants())  # so that Pip sends a message
    async with play(db, world, npc="Pip", toolsets=CONVERSE) as pip:
        hello = await pip.ok("converse")
        assert (hello["npc"], hello["emotion"], hello["voice"]) == ("Pip", "excited", "stock")
        assert (pressable(hello), hello["happened"], hello["history"]) == (["ask_for_work"], [], [])

        first = await press(pip, "ask_for_work")
        assert pressable(first) == ["accept", "haggle", "decline", "other_work"]
        assert first["speech"].startswith(f"{first['offer']['reason']}\n")
        assert f"{first['offer']['reward_value']:,} gold" in first["speech"]

        raised, last = await press(pip, "haggle"), await press(pip, "haggle")
        values = [reply["offer"]["reward_value"] for reply in (first, raised, last)]
        assert values[0] < values[1] < values[2] == first["offer"]["bargain_ceiling"]
        assert events(last) == ["draft_updated"] and "haggle" not in pressable(last)
        greedy = await press(pip, "haggle")
        assert (greedy["refused"]["status"], events(greedy)) == ("bargain_limit_exceeded", [])

        taken = await press(pip, "accept")
        [quest] = taken["happened"]
        assert quest["event"] == "task_confirmed" and "offer" not in taken
        assert quest["rewards"] == last["offer"]["terms"]["rewards"]

        receiver = pip.acting(npc=quest["finish_npc"])
        assert pressable(await receiver.ok("converse"))[0] == "turn_in"
        paid = await press(receiver, "turn_in")
        assert events(paid) == ["task_completed"] and "turn_in" not in pressable(paid)
        purse = (await pip.ok("get_journal"))["purse"]
        for line in quest["rewards"]:
            assert purse[line["item_name"]] == line["count"]
            assert f"{line['count']:,} {line['item_name']}" in paid["speech"]


@pytest.mark.parametrize("language", (Language.EN, Language.ZH))
async def test_an_npc_of_each_role_offers_and_raises_each_of_their_types(sqlite_db, language):
    world = load_world(ROOT / "examples/worlds/qingshi") if language == "zh" else builtin()
    world = replace(world, written=Written(), story=None, wants=Wants())  # which would come first
    async with open_engine(world, sqlite_db, toolsets=CONVERSE, background=False) as engine:
        for role, npc in {npc.role: npc.name for npc in world.npcs.values()}.items():
            session = engine.session(role, npc)
            offered = []
            for _ in (types := (await session.call("talk_to_npc"))["suggested_task_types"]):
                offer = (await session.call("converse", choice="other_work"))["offer"]
                offered.append(offer["terms"]["task_type"])
                raised = (await session.call("converse", choice="haggle"))["offer"]
                assert raised["reward_value"] > offer["reward_value"], offer
            assert offered == types
            assert events(await session.call("converse", choice="accept")) == ["task_confirmed"]


async def test_a_button_that_is_out_of_date_commits_nothing(sqlite_db):
    async with play(sqlite_db, VILLAGE, npc="Smith", toolsets=CONVERSE) as game:
        assert events(await press(game, "ask_for_work", "decline")) == ["draft_cancelled"]
        for choice in ("accept", "haggle", "decline", "turn_in"):
            reply = await press(game, choice)
            assert reply["happened"] == [] and reply["refused"]["message"] in reply["speech"]
        await gather_ore(game)
        assert "get hold of 3 pieces of iron ore" in (await press(game, "turn_in"))["speech"]


async def test_bad_input_is_refused_and_changes_nothing(sqlite_db):
    async with play(sqlite_db, toolsets=CONVERSE) as game:
        pip = game.acting(npc="Pip")
        assert "npcs" in await game.refused("needs_clarification", "converse", text="Hello")
        wrong = await pip.refused("needs_clarification", "converse", choice="dance")
        assert "ask_for_work, accept" in wrong["message"]
        long = await pip.refused("needs_clarification", "converse", text="a" * 501)
        assert "500" in long["message"]


async def test_history_is_short_and_kept_for_each_player_and_npc(db):
    async with play(db, npc="Pip", toolsets=CONVERSE) as game:
        await press(game, "ask_for_work")
        for number in range(6):
            reply = await game.ok("converse", text=f"Yes {number}")
            assert (reply["voice"], reply["happened"]) == ("stock", [])
        history = (await game.ok("converse"))["history"]
        assert [each["text"] for each in history] == [f"Yes {number}" for number in range(6)]
        assert history[-1]["speech"] == reply["speech"]
        for other in (game.acting(player="bo"), game.acting(npc="Odo")):
            assert (await other.ok("converse"))["history"] == []


async def test_where_the_game_keeps_the_journal_it_is_told_what_to_take(sqlite_db):
    async with play(sqlite_db, village(journal="game"), npc="Smith", toolsets=CONVERSE) as game:
        quest, ore = await gather_ore(game), lines({"Iron Ore": 3})
        await game.host.ok("report_progress", event_id="dug", gained=ore)
        reply = await press(game, "turn_in")
        assert reply["happened"] == [] and "turn_in" not in pressable(reply)
        assert reply["speech"].endswith("20,000 gold.")
        assert "turn_in" in pressable(await game.ok("converse"))
        assert reply["hand_in"] == {
            "task_id": quest["task_id"],
            "title": quest["title"],
            "items": ore,
            "rewards": quest["rewards"],
        }
        await game.host.ok("report_progress", event_id="paid", completed=[quest["task_id"]])
        assert "turn_in" not in pressable(await game.ok("converse"))


async def test_each_choice_of_reward_has_its_button(sqlite_db):
    async with play(sqlite_db, npc="Pip", toolsets=CONVERSE) as game:
        context = await game.ok("prepare_task_context", task_type="clear_stage", reward_types={})
        terms, options = context["suggested_draft"], lines({"Kelp Bandage": 1, "Driftwood": 2})
        too_little = terms | {"reward_choices": options, "rewards": []}
        refusal = await game.call("draft_agent_task", **too_little)
        await game.ok("draft_agent_task", **refusal["suggestion"])
        await press(game, "haggle", "accept")
        await game.host.ok("report_progress", event_id="won", cleared=terms["finish_requirements"])
        taken = await game.ok("converse")
        assert [each["reward"] for each in taken["choices"][:2]] == ["Kelp Bandage", "Driftwood"]
        undecided = await press(game, "turn_in")
        assert undecided["happened"] == [] and "Driftwood ×2" in undecided["speech"]
        assert "2 lengths of driftwood" in (await press(game, "turn_in:Driftwood"))["speech"]
        assert (await game.ok("get_journal"))["inventory"] == options[1:]


async def test_a_save_holds_the_history(sqlite_db):
    async with play(sqlite_db, npc="Pip", toolsets=CONVERSE) as game:
        await game.ok("converse", text="Before")
        save = (await game.host.ok("save_player"))["save"]
        await game.ok("converse", text="After")
        await game.host.ok("load_player", save=save)
        assert [each["text"] for each in (await game.ok("converse"))["history"]] == ["Before"]


async def test_a_flood_of_turns_is_refused(sqlite_db, monkeypatch):
    monkeypatch.setattr(ordering, "MOST_IN_QUEUE", 2)
    async with open_engine(builtin(), sqlite_db, toolsets=CONVERSE, background=False) as engine:
        pip = engine.session("ann", "Pip")
        replies = await asyncio.gather(*(pip.call("converse", text="Hi") for _ in range(3)))
    assert [reply["status"] for reply in replies] == ["ok", "ok", "unavailable"]


async def test_only_the_server_may_repeat_its_dialogue(sqlite_db):
    async with play(sqlite_db, VILLAGE, npc="Smith", toolsets=CONVERSE) as game:
        for _ in range(2):
            assert events(await press(game, "ask_for_work", "accept")) == ["task_confirmed"]
        said = [
            {"name": "$PC", "title": "$PC_TITLE", "text": "I'll do it."},
            {"name": "Smith", "title": "", "text": default_line(VILLAGE, Moment.ACCEPTED)},
        ]
        copied = handshake(await game.ok("draft_agent_task", **errand()), get_dialogue=said)
        refusal = await game.refused("validation_failed", "confirm_agent_task", **copied)
        assert codes(refusal) == ["dialogue_reused"]
        await game.acting(role="stock_words").refused("forbidden", "confirm_agent_task", **copied)


async def test_a_retried_turn_repeats_nothing(db):
    async with play(db, npc="Pip", toolsets=CONVERSE) as game:
        await press(game, "ask_for_work")
        keyed = game.acting(idempotency_key="turn-2")
        first, stored = await press(keyed, "haggle"), await game.stored()
        assert await press(keyed, "haggle") == first and await game.stored() == stored
        await keyed.refused("state_conflict", "converse", choice="accept")


async def test_a_turn_that_breaks_off_says_what_it_committed(sqlite_db, monkeypatch):
    async def disk_full(*arguments):
        raise StorageError("the disk is full")

    async with play(sqlite_db, npc="Pip", toolsets=CONVERSE) as game:
        await press(game, "ask_for_work")
        keyed = game.acting(idempotency_key="turn-2")
        with monkeypatch.context() as patch:
            patch.setattr(turn, "_remember", disk_full)
            broken = await keyed.call("converse", choice="haggle")
        assert (broken["status"], events(broken)) == ("unavailable", ["draft_updated"])
        again = await press(keyed, "haggle")
        assert again["happened"] == broken["happened"]
        assert len(again["offer"]["reward_history"]) == 2


async def test_one_players_turns_take_turns_across_engines(db):
    replies = []

    async def send(engine, choice):
        replies.append(await engine.session("ann", "Pip").call("converse", choice=choice))

    options = {"world": builtin(), "db": db, "toolsets": CONVERSE, "background": False}
    async with open_engine(**options) as one, open_engine(**options) as two:
        for act in ("ask_for_work", "haggle", "accept"):
            shown = await one.session("ann", "Pip").call("converse")
            [choice] = [each["choice"] for each in shown["choices"] if each["act"] == act]
            async with anyio.create_task_group() as group:
                for engine in (one, two, one):
                    group.start_soon(send, engine, choice)
    counted = Counter(event for reply in replies for event in events(reply))
    assert counted == {"draft_created": 1, "draft_updated": 1, "task_confirmed": 1}


async def test_the_turn_of_a_dead_server_expires(sqlite_db, monkeypatch):
    async def dies(*arguments):
        pass

    async with play(sqlite_db, npc="Pip", toolsets=CONVERSE) as game:
        with monkeypatch.context() as patch:
            patch.setattr(ordering, "_leave", dies)
            patch.setattr(ordering, "_SPARE_SECONDS", 0)
            await game.ok("converse")
        assert len((await game.stored())["turn_queue"]) == 1
        assert events(await press(game, "ask_for_work")) == ["draft_created"]


def test_lowwaters_cast_has_every_line_in_both_languages():
    entries = read_lines(builtin())
    assert set(entries) == {(npc, moment) for npc in builtin().npcs for moment in Moment}
    assert all(
        entry.en and entry.zh and entry.emotion for own in entries.values() for entry, _ in own
    )


def pack_with_lines(tmp_path, text):
    folder = shutil.copytree(ROOT / "tests/released/worlds/lowwater", tmp_path / "pack")
    (folder / "Lines.toml").write_text(text, encoding="utf-8-sig")
    return folder


def test_a_line_is_the_npcs_or_the_worlds_or_the_default(tmp_path):
    folder = pack_with_lines(tmp_path, '[Everyone]\ngreet = "Ahoy."\n[odo]\nGreet = "Creditor!"')
    world, chinese = load_world(folder), load_world(folder, Language.ZH)
    odo, pip = world.npcs["Odo Finch"], world.npcs["Pip"]
    assert stock_line(world, odo, Moment.GREET).text == "Creditor!"
    assert stock_line(world, pip, Moment.GREET).text == "Ahoy."
    assert stock_line(world, pip, Moment.DECLINED).text == "As you wish."
    assert stock_line(chinese, odo, Moment.GREET).text == "你来了。有什么事吗？"


async def test_every_fault_in_the_lines_stops_the_start(tmp_path, sqlite_db):
    text = 'chat = "Hm"\n[Pipp]\n[Pip]\ngreat = "Hi"\ndone = { text = "Hi", emotion = "smug" }'
    with pytest.raises(WorldError) as caught:
        async with play(sqlite_db, pack_with_lines(tmp_path, text), toolsets=CONVERSE):
            pass
    for words in ("below an NPC's", "Pipp", "greet", "excited, cheeky"):
        assert words in str(caught.value)
    checked = CliRunner().invoke(build_app(["check"]), ["check", str(tmp_path / "pack")])
    assert checked.exit_code == 1 and "4 faults" in checked.stdout


async def test_a_line_that_is_no_speech_stays_out_of_the_quest(tmp_path, sqlite_db):
    folder = pack_with_lines(tmp_path, '[everyone]\naccepted = "*nods*"')
    async with play(sqlite_db, folder, npc="Pip", toolsets=CONVERSE) as game:
        assert events(await press(game, "ask_for_work", "accept")) == ["task_confirmed"]
