"""save_player and load_player."""

import base64
import gzip
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa

from mcp_npc_tasks.host.saving import blank_save
from mcp_npc_tasks.saves import document
from mcp_npc_tasks.saves.rows import all_tables
from mcp_npc_tasks.store.declarations import declared
from mcp_npc_tasks.store.sqlite import plain_engine
from tests.board.hall import act, differences, feed, look, post, purse, report
from tests.saves.editing import FIRST, edited, load, ore_quest, save_of, statuses
from tests.support import (
    ROOT,
    builtin,
    codes,
    http_server,
    lines,
    over_http,
    play,
    publish,
    run_cli,
    stage,
)
from tests.village import errand

WORK = {"event_id": "run", "cleared": stage("Mine"), "gained": lines({"Iron Ore": 2})}


def content_of(save):
    return json.loads(gzip.decompress(base64.b64decode(save["data"])))


def holding(save, content):
    return save | {"data": base64.b64encode(gzip.compress(json.dumps(content).encode())).decode()}


async def test_every_table_is_declared_where_a_save_finds_it(sqlite_db):
    async with play(sqlite_db, FIRST):
        pass
    script = (
        "import mcp_npc_tasks.engine.assembly, mcp_npc_tasks.host.tools;"
        "from mcp_npc_tasks.saves.rows import all_tables;"
        "print(*(table.name for table in all_tables()))"
    )
    found = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    with plain_engine(Path(sqlite_db)).connect() as connection:
        stored = set(sa.inspect(connection).get_table_names())
    assert stored - set(found) == {"alembic_version", "call_log", "tokens", "sign_ins"}
    assert [table.name for table in all_tables() if "declared" not in table.info] == []
    shared = {t.name for t in all_tables() if "player" in t.c and not declared(t).is_players}
    assert shared <= {"events", "player_names", "tokens"}
    for table in all_tables():
        assert declared(table).names.keys() <= {*table.c.keys()}, table.name
        named = {"npc", "stage", "terms", "asset"} & {*table.c.keys()}
        assert named <= declared(table).names.keys() or table.name == "ledger", table.name


async def test_a_reloaded_quest_is_done_and_paid_again_once(db):
    async with play(db, FIRST, npc="Smith") as game:
        await game.host.ok("report_progress", event_id="before", gained=lines(gold=7))
        quest = await ore_quest(game)
        save, journal = await save_of(game), await game.ok("get_journal")
        later = []
        for _ in range(2):
            assert not (await game.host.ok("report_progress", **WORK))["duplicate"]
            for _ in range(2):
                await game.acting(idempotency_key="pay").ok("turn_in_task", task_id=quest)
                await game.ok("turn_in_task", task_id=quest)
            assert await purse(game) == 50_007
            later.append((await ore_quest(game), await save_of(game)))
            assert (await load(game, save))["task_ids"] == {}
            assert await game.ok("get_journal") == journal
            await game.refused("rule_violation", "turn_in_task", task_id=quest)
        again = await game.host.ok("report_progress", event_id="before", gained=lines(gold=7))
        assert again["duplicate"]
        assert later[0][0] != later[1][0]  # an id is never given out twice
        await ore_quest(game.acting(player="bo"))
        assert (await load(game, later[0][1]))["task_ids"] == {}
        assert await statuses(game) == {quest: "completed", later[0][0]: "active"}
        assert [e["type"] for e in await feed(game)].count("player_loaded") == 3
        assert await differences(game) == []


async def test_a_save_loads_into_another_player_and_a_new_edited_world(new_db):
    async with play(new_db(), FIRST, npc="Smith") as game:
        await ore_quest(game.acting(player="bo"))
        quest = await ore_quest(game)
        keyed = game.host.acting(idempotency_key="k")
        await keyed.ok("report_progress", **WORK)
        await game.ok("draft_agent_task", **errand())
        save, slot = await save_of(game), game.acting(player="slot")
        reply = await load(slot, save)
        assert reply["task_ids"] == {quest: "quest-3"} and len(reply["draft_ids"]) == 2
        await slot.ok("turn_in_task", task_id="quest-3")
        assert (await purse(game), await purse(slot)) == (0, 50_000)
        await keyed.acting(player="slot").refused("state_conflict", "report_progress", **WORK)
        await load(game, save)
        assert not (await keyed.ok("report_progress", **WORK))["duplicate"]  # its stored reply
        assert await differences(game) == []
    renames = {"gold": "crowns", "Mine": "Pit", "Iron Ore": "Bog Iron", "Smith": "Farrier"}
    async with play(db := new_db(), edited(renames, without=["Mine"]), npc="Farrier") as game:
        [quest] = (await load(game, save))["task_ids"].values()
        assert await statuses(game) == {quest: "void"}
    async with play(db, edited(renames), npc="Farrier") as game:
        assert (await game.ok("turn_in_task", task_id=quest))["rewards"] == lines(crowns=50_000)
        assert await differences(game) == []


async def test_an_old_save_follows_a_rename_whose_alias_is_gone(db):
    async with play(db, edited(by="alias"), npc="Smith") as game:
        quest, save = await ore_quest(game), await save_of(game)
    async with play(db, edited({"Mine": "Pit"}, by="alias")):
        pass
    async with play(db, edited({"Mine": "Pit"}, by="nothing")) as game:
        await load(game, save)
        assert await statuses(game) == {quest: "active"}


async def test_no_load_duplicates_or_loses_escrow(db):
    async with play(db, FIRST) as game:
        bo = game.acting(player="bo")
        broke = await save_of(game)
        await report(game, gained=lines(gold=3000))
        before, task = await save_of(game), await post(game)
        during = await save_of(game)
        for save in before, during:
            await load(game, save)
            assert await purse(game) == 2000
        await act(game, task, "cancel")
        await load(game, during)
        assert await purse(game) == 3000

        taken, untaken = await post(game), await post(game)
        await act(bo, taken, "claim")
        await game.host.refused("state_conflict", "load_player", save=broke)
        await act(bo, taken, "submit", text="La")
        await act(game, taken, "accept", verdicts=[True, True])
        await load(game, before)
        assert (await purse(game), await purse(bo)) == (1000, 1000)
        await game.host.refused("state_conflict", "load_player", save=broke)  # bo has its gold
        await load(game, blank_save(FIRST.id).model_dump())
        assert ((await look(game, untaken))["state"], await purse(game)) == ("cancelled", 0)

        await load(bo, before)
        await post(bo)
        await load(bo, before)
        assert await purse(bo) == 2000
        assert await differences(game) == []


async def test_dice_start_afresh_and_a_shared_table_stays(db):
    async def roll(player):
        checks = [{"player": "player", "attribute": "cha"}]
        await player.ok("dice_checks", checks=checks)
        return (await player.ok("get_roll_log"))["seed_sha256"]

    async with play(db, seed=1) as game:
        await game.host.ok("set_character_sheet", name="Wren")
        seeds = [await roll(game)]
        state, save = await game.ok("get_table_state"), await save_of(game)
        tables = content_of(save)["tables"]
        assert "rolls" not in tables and tables["campaigns"][0].keys() == {"id", "scene"}
        for _ in range(2):
            await game.host.ok("set_character_sheet", name="Finch")
            await load(game, save)
            assert await game.ok("get_table_state") == state
            seeds.append(await roll(game))
        assert len(set(seeds)) == 3
        await game.host.ok("seat_player", table="inn")
        shared = await roll(game)
        for each in save, blank_save(builtin().id).model_dump():
            await load(game, each)
            assert (await game.ok("get_table_state"))["table"] == "inn"
            log = await game.ok("get_roll_log")
            assert (log["seed_sha256"], len(log["rolls"])) == (shared, 1)
        assert await differences(game) == []


async def test_a_bad_save_is_refused_and_changes_nothing(db, monkeypatch):
    async with play(db, FIRST, npc="Smith") as game:
        await ore_quest(game.acting(player="bo"))
        await ore_quest(game)
        save = await save_of(game)
        data, content = save["data"], content_of(save)
        [quest], tables = content["tables"]["quests"], content["tables"]

        def with_tables(**changes):
            return holding(save, content | {"tables": tables | changes})

        for bad, code in [
            (save | {"world": "elsewhere"}, "other_world"),
            (save | {"format": 99}, "newer_save"),
            (save | {"player": "bo"}, "damaged_save"),
            (save | {"data": data[:-40]}, "damaged_save"),
            (save | {"data": data[:60] + data[60:90].swapcase() + data[90:]}, "damaged_save"),
            (save | {"data": "存档"}, "damaged_save"),
            (holding(save, []), "damaged_save"),
            (with_tables(tokens=[{"id": 1}]), "damaged_save"),
            (with_tables(quests=[quest | {"draft_id": 1}]), "damaged_save"),
            (with_tables(quests=[quest | {"terms": "{"}]), "damaged_save"),
            (with_tables(quests=[quest | {"clear_mark": "one"}]), "damaged_save"),
        ]:
            reply = await game.host.refused("validation_failed", "load_player", save=bad)
            assert codes(reply) == [code]
        huge = save | {"data": "A" * (document.MAX_SAVE + 1)}
        await game.host.refused("needs_clarification", "load_player", save=huge)
        monkeypatch.setattr(document, "MAX_UNPACKED", 100)
        reply = await game.host.refused("validation_failed", "load_player", save=save)
        assert codes(reply) == ["save_too_large"]
        await game.refused("forbidden", "load_player", save=save)


@pytest.mark.parametrize("row", [b"{},", b'{"a":1},', b"0,"])
def test_millions_of_tiny_rows_are_refused_unparsed(row):
    plain = b'{"world":"w","player":"p","tables":{"notes":[%s{}]}}' % (row * 4_000_000)
    data = base64.b64encode(gzip.compress(plain, 1)).decode()
    with pytest.raises(document.TooLargeError):
        document.unpack(document.Save(format=1, world="w", player="p", data=data))


async def test_a_thousand_finished_quests_load_over_http(new_db, sqlite_db):
    async with play(sqlite_db) as game:
        await game.ok("talk_to_npc", npc="Pip")
        wishes = {"task_type": "greet", "reward_types": {}}
        context = await game.ok("prepare_task_context", **wishes)
        quest = await publish(game, **context["suggested_draft"])
        await game.acting(npc=quest["finish_npc"]).ok("turn_in_task", task_id=quest["task_id"])
        save = await save_of(game)
    content, words = content_of(save), random.Random(0)
    for name, key in ("drafts", "id"), ("draft_versions", "draft_id"), ("quests", "id"):
        [row] = content["tables"][name]
        content["tables"][name] = [row | {key: number} for number in range(1, 1001)]
    for row in content["tables"]["quests"]:  # with words that no compression shortens
        row |= {"draft_id": row["id"], "get_speech": words.randbytes(1500).hex()}
    big = holding(save, content)
    assert len(big["data"]) > 2**21
    with http_server(new_db(), "--toolsets", "quests,host") as url:
        async with over_http(url) as game:
            assert len((await load(game, big))["task_ids"]) == 1000
            again = await save_of(game)
            assert len(content_of(again)["tables"]["quests"]) == 1000
            assert (await load(game, again))["task_ids"] == {}


async def test_a_save_of_format_1_still_loads(db):
    save = json.loads((Path(__file__).parent / "format-1.json").read_text(encoding="utf-8"))
    async with play(db, FIRST, npc="Smith") as game:
        [quest] = (await load(game, save))["task_ids"].values()
        await game.ok("turn_in_task", task_id=quest)
        assert await purse(game) == 50_000


async def test_a_reset_player_is_loaded_from_the_command_line(sqlite_db, tmp_path):
    async with play(sqlite_db, player="ann") as game:
        await report(game, gained=lines(gold=12))
        (file := tmp_path / "ann.json").write_text(json.dumps(await save_of(game)), "utf-8")
        await load(game, blank_save(builtin().id).model_dump())
        result = run_cli("player", "load", file, "--player", "ann", "--db", sqlite_db)
        assert (result.stdout, await purse(game)) == (f"Loaded {file} into ann.\n", 12)


async def test_an_event_id_sent_again_with_other_content_says_so(db):
    async with play(db, FIRST) as game:
        await game.host.ok("report_progress", **WORK)
    async with play(db, edited({"Mine": "Pit"}, by="alias")) as game:
        await load(game, await save_of(game))
        same = await game.host.ok("report_progress", **WORK)
        other = await game.host.ok("report_progress", **WORK | {"gained": lines(gold=5)})
        assert same["duplicate"] and "content_differs" not in same
        assert other["duplicate"] and other["content_differs"]
        assert await purse(game) == 0
