"""A restart on an edited world."""

import logging
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from mcp_npc_tasks.engine.scripting import dialogue
from mcp_npc_tasks.saves.edits import foresee
from mcp_npc_tasks.steps.registry import progress_of
from mcp_npc_tasks.world.model import Target
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.step import Evidence, Step
from tests.board.hall import act, differences, feed, listed, look, notices, post, report
from tests.harrow import harrow, step, tale
from tests.released.surface import world as released_world
from tests.saves.editing import FIRST, edited, load, ore_quest, save_of, statuses
from tests.store.test_released_format import DUMP
from tests.support import handshake, lines, play, publish, run_cli, stage
from tests.village import NO_LIMITS, errand, haggle, village

RENAMES = {"gold": "crowns", "Mine": "Pit", "Iron Ore": "Bog Iron", "Smith": "Farrier"}


async def holdings(player):
    journal = await player.ok("get_journal")
    goods = journal["inventory"]
    return {name: count for name, count in journal["purse"].items() if count} | (
        goods if isinstance(goods, dict) else {x["item_name"]: x["count"] for x in goods}
    )


async def affinity(player, npc):
    return (await player.ok("talk_to_npc", npc=npc))["affinity"]


async def events(game, type):
    return [event for event in await feed(game) if event["type"] == type]


@pytest.mark.parametrize("by", ["id", "alias"])
async def test_all_state_follows_a_rename(db, by, caplog):
    async with play(db, edited(by=by)) as game:
        smith = game.acting(npc="Smith")
        await report(game, gained=lines({"gold": 700, "Iron Ore": 5}))
        await game.host.ok("set_player_state", npc="Smith", affinity=10, unlocked_stages=["Mine"])
        quest, [posting] = await ore_quest(smith), await listed(game)
        draft = await smith.ok("draft_agent_task", **errand())
        await act(game, posting, "claim")
        await report(game, cleared=stage("Mine"))

    with caplog.at_level(logging.WARNING):
        async with play(db, edited(RENAMES, by=by)) as game:
            farrier = game.acting(npc="Farrier")
            assert await holdings(game) == {"crowns": 700, "Bog Iron": 5}
            assert await affinity(game, "Farrier") == 10
            assert await listed(game, state="open") == []  # no second posting
            assert (await act(game, posting, "submit"))["state"] == "settled"
            paid = await farrier.ok("turn_in_task", task_id=quest)
            assert {line["name"] for line in paid["finish_dialogue"]} <= {"Farrier", "$PC"}
            assert await holdings(game) == {"crowns": 51_700, "Bog Iron": 3}
            draft = await farrier.ok("update_task_draft", **haggle(draft, finish_npc="Elder"))
            again = await farrier.ok("confirm_agent_task", **handshake(draft))
            assert again["rewards"] == lines(crowns=20_000)
            await ore_quest(farrier, "Pit", "Bog Iron", "crowns")  # the stage is still unlocked
            purses = [row for row in (await game.stored())["balances"] if "npc:" in row]
            assert [row for row in purses if not row.endswith(" 0)")] == [
                "('npc:Farrier', 'crowns', 1500)"
            ]
            assert await differences(game) == []
            assert len(await events(game, "entry_renamed")) == 4
    assert "stage 'Mine' to 'Pit'" in caplog.text


async def test_two_names_can_swap(db):
    async with play(db, FIRST) as game:
        await report(game, gained=lines(Bread=1, Potion=2))
        for npc, value in ("Smith", 5), ("Elder", 7):
            await game.host.ok("set_player_state", npc=npc, affinity=value)
            await game.acting(npc=npc).ok("draft_agent_task", **errand())
    swaps = {"Bread": "Potion", "Potion": "Bread", "Smith": "Elder", "Elder": "Smith"}
    async with play(db, edited(swaps)) as game:
        assert await holdings(game) == {"Bread": 2, "Potion": 1}
        assert [await affinity(game, npc) for npc in ("Smith", "Elder")] == [7, 5]
        assert str((await game.stored())["drafts"]).count("pending") == 2
        assert await differences(game) == []


async def test_an_alias_merges_two_entries(db):
    async with play(db, FIRST) as game:
        await report(game, gained=lines({"Potion": 2, "Greater Potion": 3}))
        for npc, value in ("Smith", 5), ("Elder", 7):
            await game.host.ok("set_player_state", npc=npc, affinity=value)
            await game.acting(npc=npc).ok("draft_agent_task", **errand())
        [posting] = await listed(game)
        await act(game.host.acting(npc="Elder"), posting, "claim", as_npc=True)
    async with play(db, edited({"Greater Potion": "Potion", "Elder": "Smith"})) as game:
        assert await holdings(game) == {"Potion": 5}
        assert await affinity(game, "Smith") == 7
        assert str((await game.stored())["drafts"]).count("pending") == 1
        assert (await look(game, posting))["state"] == "refunded"
        assert await differences(game) == []


async def test_a_removed_item_is_kept_apart_from_one_that_takes_its_name(db):
    async with play(db, FIRST) as game:
        await report(game, gained=lines(Bread=1, Potion=2))
    async with play(db, edited({"Bread": "Potion"}, without=["Potion"])) as game:
        assert await holdings(game) == {"Potion": 1, "Potion (potion#)": 2}
    async with play(db, FIRST) as game:
        assert await holdings(game) == {"Bread": 1, "Potion": 2}


async def test_a_world_served_by_mistake_destroys_nothing(db):
    async with play(db, FIRST) as game:
        await report(game, gained=lines({"gold": 1000, "Iron Ore": 5, "Bread": 1}))
        quest, [posting] = await ore_quest(game.acting(npc="Smith")), await listed(game)
        own = await post(game, checklist=[{"stage_name": "Mine"}])
        await act(game.acting(player="bo"), own, "claim")

    async with play(db, edited(without=["Mine", "Iron Ore"])) as game:
        assert await statuses(game) == {quest: "void"}
        [voided] = await events(game, "task_voided")
        assert (voided["task_id"], voided["missing"]) == (quest, ["Mine", "Iron Ore"])
        assert any("is void" in text for text in await notices(game))
        await game.acting(npc="Smith").refused("state_conflict", "turn_in_task", task_id=quest)
        assert [(await look(game, task))["state"] for task in (posting, own)] == ["refunded"] * 2
        assert await listed(game) == []
        await game.host.ok("set_player_state", inventory=[])
        assert await holdings(game) == {"gold": 1000, "Iron Ore": 5}
        await game.host.ok("set_player_state", inventory=lines({"iron ore": 4}))
        await report(game, lost=lines({"iron-ore#": 1}))

    async with play(db, edited({"Mine": "Pit"})) as game:
        assert await statuses(game) == {quest: "active"}
        assert len(await events(game, "task_restored")) == 1
        assert len(await listed(game)) == 1
        await report(game, cleared=stage("Pit"))
        await game.acting(npc="Smith").ok("turn_in_task", task_id=quest)
        assert await holdings(game) == {"gold": 51_000, "Iron Ore": 1}
        assert await differences(game) == []


async def test_delivered_work_is_still_paid(db):
    async with play(db, FIRST) as game:
        bo = game.acting(player="bo")
        await report(game, gained=lines(gold=2000))
        paid, sent_back = [
            await post(game, checklist=[{"stage_name": "Meadow"}, {"text": "Neatly"}]) for _ in "ab"
        ]
        for task in paid, sent_back:
            await act(bo, task, "claim")
            await report(bo, cleared=stage("Meadow"))
            await act(bo, task, "submit", text="Done")
    async with play(db, edited(without=["Meadow"])) as game:
        assert (await act(game, paid, "accept", verdicts=[True, True]))["state"] == "settled"
        assert (await act(game, sent_back, "reject", verdicts=[True, False]))["state"] == "refunded"


async def test_a_rename_can_be_undone_without_an_alias(db):
    async with play(db, edited(by="alias")) as game:
        await report(game, gained=lines(Bread=1))
    async with play(db, edited({"Bread": "Loaf"}, by="alias")):
        pass
    async with play(db, edited(by="alias")) as game:
        assert await holdings(game) == {"Bread": 1}


async def test_a_server_on_the_unedited_world_asks_for_a_restart(db):
    async with play(db, FIRST) as old, play(db, FIRST) as alike:
        await report(old, gained=lines(gold=5))
        await alike.ok("get_journal")
        async with play(db, edited(RENAMES)) as new:
            reply = await old.host.refused(
                "unavailable", "report_progress", event_id="late", gained=lines(gold=5)
            )
            assert "restart" in reply["next"]
            before = await new.stored()
            await old.engine.try_tick()
            assert await new.stored() == before
            assert await holdings(new) == {"crowns": 5}


async def test_events_carry_ids_beside_names(db):
    async with play(db, FIRST) as game:
        await ore_quest(game.acting(npc="Smith"))
        [event] = await events(game, "task_confirmed")
        assert (event["giver"], event["giver_id"]) == ("Smith", "smith#")
        assert event["finish_requirements"][0]["stage_id"] == "mine#"
        assert event["finish_submit_items"][0]["item_id"] == "iron-ore#"
        assert (await events(game, "board_task_posted"))[0]["publisher_id"] == "smith#"


async def test_foreseeing_an_edit_changes_nothing(db):
    async with play(db, FIRST) as game:
        await report(game, gained=lines(gold=5))
        await ore_quest(game.acting(npc="Smith"))
        before, world = await game.stored(), edited({"gold": "crowns"}, without=["Mine"])
        edit = await game.engine.database.read(lambda tx: foresee(tx, world))
        assert list(edit.lines()) == [
            "Carried over: item 'gold' to 'crowns'.",
            "Stranded, and kept until the world has it again: stage 'Mine' (records: 3); "
            "posting 'Smith: Ore wanted' (records: 2).",
            "Void quests: quest-1 of player (needs Mine).",
            "Refunded board tasks: board-1.",
        ]
        assert await game.stored() == before


async def test_the_player_in_a_dialogue_is_no_stranded_npc(sqlite_db):
    async with play(sqlite_db, FIRST, npc="Smith") as game:
        draft = await game.ok("draft_agent_task", **errand())
        words = handshake(draft, get_dialogue=dialogue(("Smith", "Go."), ("$PC", "I will.")))
        await game.ok("confirm_agent_task", **words)
        edit = await game.engine.database.read(lambda tx: foresee(tx, edited({"gold": "crowns"})))
        assert not [line for line in edit.lines() if "Stranded" in line]


async def test_a_removed_choice_is_paid_and_anyone_stands_in_for_a_removed_receiver(sqlite_db):
    async with play(sqlite_db, harrow(), npc="Captain") as game:
        terms = tale(step("defeat", "Rat"), reward_choices=lines(Torch=1, Pelt=1))
        quest = await publish(game, **terms)
        await game.host.ok("report_progress", event_id="rat", did=[step("defeat", "Rat")])
    async with play(sqlite_db, harrow_without("Torch", "Captain"), npc="Clerk") as game:
        [ready] = (await game.ok("talk_to_npc"))["ready_to_turn_in"]
        paid = await game.ok("turn_in_task", task_id=ready["task_id"], choice="torch")
        assert paid["task_id"] == quest["task_id"] and paid["rewards"][-1:] == lines(Torch=1)


def harrow_without(item, npc):
    world = harrow()
    items = [each for each in world.items.values() if each.name != item]
    npcs = [
        replace(each, shop=tuple(ware for ware in each.shop if ware != item))
        for each in world.npcs.values()
        if each.name != npc
    ]
    return replace(world, items=Index(items), npcs=Index(npcs))


def test_two_merged_items_are_handed_in_from_one_heap():
    steps, held = [Step("hand_in", "Iron Ore", 2)] * 2, {"Iron Ore": 3}
    progress = progress_of(FIRST, steps, (0, 0), Evidence(held=held))
    assert [each.have for each in progress] == [2, 1]


def released_database(path, **currencies):
    """The database of format 0005, as if its world had given currencies these names."""
    dump = DUMP
    for role, name in currencies.items():
        dump = dump.replace(f"'{role}'", f"'{name}'").replace(f'"{role}"', f'"{name}"')
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(dump + "PRAGMA journal_mode = WAL")
    return path


@pytest.mark.parametrize("old_names", [{}, {"gold": "shells", "xp": "glory"}])
async def test_a_released_database_keeps_its_currencies_by_role(new_sqlite_db, old_names):
    world, new_names = released_world("lowwater"), {"gold": "crowns", "xp": "renown"}
    async with play(released_database(new_sqlite_db()), world, player="ann") as game:
        purse = (await game.ok("get_journal"))["purse"]
    items = (replace(x, name=new_names.get(x.name, x.name)) for x in world.items.values())
    db = released_database(new_sqlite_db(), **old_names)
    async with play(db, replace(world, items=Index(items)), player="ann") as game:
        assert purse["gold"] and purse["xp"]
        assert (await game.ok("get_journal"))["purse"] == {
            new_names.get(name, name): count for name, count in purse.items()
        }
        assert "void" not in (await statuses(game)).values()
        assert await differences(game) == []


def test_check_tells_what_an_edit_would_do_and_leaves_the_database(sqlite_db, tmp_path):

    folder = shutil.copytree(released_world("lowwater").folder, tmp_path / "world")
    manifest = folder / "world.toml"
    text = manifest.read_text(encoding="utf-8").replace("gold = { ", 'gold = { name = "crowns", ')
    manifest.write_text(text, encoding="utf-8")
    before = Path(released_database(sqlite_db)).read_bytes()
    result = run_cli("check", folder, "--db", sqlite_db)
    assert "Carried over: item 'gold' to 'crowns'." in result.stdout, result.stderr
    assert Path(sqlite_db).read_bytes() == before


async def test_a_story_follows_renames_and_a_load_into_another_player(db):
    def world(**names):
        targets = [Target(names.get(id, id), ("defeat",), id=id) for id in ("Rat", "Bat")]
        types = {"story": {"enabled": True}}
        plain = village(limits=NO_LIMITS, task_types=types)
        return replace(plain, targets=Index(targets))

    def defeat(target, count):
        return [{"action": "defeat", "target": target, "count": count}]

    async with play(db, world(), npc="Smith") as game:
        first = (await publish(game, **errand()))["task_id"]
        await game.ok("turn_in_task", task_id=first)
        await report(game, did=defeat("Bat", 9))
        ring = {"name": "A ring", "found_at": "Rat"}
        terms = errand("story", steps=defeat("Rat", 3), quest_object=ring, follows=first)
        offer = await game.call("draft_agent_task", **terms)
        story = (await publish(game, **offer.get("suggestion", terms)))["task_id"]
        await report(game, did=defeat("Rat", 2))
    async with play(db, world(Rat="Bat", Bat="Rat"), npc="Smith") as game:
        slot = game.acting(player="slot")
        ids = (await load(slot, await save_of(game)))["task_ids"]
        [row] = [r for r in (await game.stored())["quests"] if "'slot'" in r and "A ring" in r]
        assert '"found_at":"Bat"' in row and f'"follows":"{ids[first]}"' in row
        await slot.refused("rule_violation", "turn_in_task", task_id=ids[story])
        await report(slot, did=defeat("Bat", 1))
        await slot.ok("turn_in_task", task_id=ids[story])
        [*_, progressed] = await events(game, "task_progressed")
        assert [(o["name"], o["id"]) for o in progressed["objectives"]] == [("Bat", "Rat")]
