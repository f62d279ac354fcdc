import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.quests.export import Added, export_quests
from mcp_npc_tasks.readers.cfn import agent_files
from mcp_npc_tasks.readers.cfn.reader import read_cfn
from tests.support import builtin, handshake, lines, play, publish, run_cli
from tests.world.cfn.game import Game, snapshot
from tests.world.cfn.miniature import GIVER, build, write, xml


@pytest.fixture
def folder(tmp_path):
    return build(tmp_path / "game" / "data")


def harbour(db, folder, **setup):
    return play(db, read_cfn(folder), npc=GIVER, **setup)


async def greet(server, title="打个招呼"):
    return await publish(server, task_type="greet", title=title, rewards=lines(gold=800))


async def export(server, to=None):
    return await export_quests(server.engine.database, server.engine.world, to)


def placements(folder):
    game = Game(folder)
    return [(task["id"], game.text(task["title"])) for task in game.published]


async def test_only_confirmed_quests_reach_the_game_and_each_once(db, folder):
    async with harbour(db, folder) as server:
        first = await greet(server)
        assert (await export(server)).added == [Added(first["task_id"], 250001, "打个招呼")]
        second = await greet(server)
        await server.ok(
            "draft_agent_task", task_type="greet", title="没谈完", rewards=lines(gold=800)
        )
        report = await export(server)
    assert report.added == [Added(second["task_id"], 250002, "打个招呼 II")]
    assert (report.path, report.exported, report.changed) == (folder, 2, True)
    game = Game(folder)
    assert game.pieces(game.published[0]["rewards"]) == {"金币": 800}
    assert (len(game.published), game.version) == (2, 2)


async def test_ids_and_titles_outlast_an_update_that_empties_the_files(db, folder):
    write(folder, "task/agent_tasks.json", {"tasks": [{"id": 250040, "title": "打个招呼"}]})
    async with harbour(db, folder) as server:
        await greet(server)
        await export(server)
        build(folder)
        await greet(server, "新差事")
        await export(server)
    assert placements(folder) == [(250041, "打个招呼 II"), (250042, "新差事")]


async def test_an_id_is_stored_before_any_file_is_written(db, folder, monkeypatch):
    def disk_full(path, document):
        raise UserError("No space left")

    async with harbour(db, folder) as server:
        await greet(server)
        with monkeypatch.context() as patch, pytest.raises(UserError, match="No space"):
            patch.setattr(agent_files, "write_json", disk_full)
            await export(server)
        write(folder, "task/agent_tasks.json", {"tasks": [{"id": 250009, "title": "别人的"}]})
        await export(server)
    assert placements(folder) == [(250009, "别人的"), (250001, "打个招呼")]


async def test_a_quest_that_loses_its_id_keeps_the_new_one(db, folder):
    async with harbour(db, folder) as server:
        await greet(server)
        await export(server)
        write(folder, "task/agent_tasks.json", {"tasks": [{"id": 250001, "title": "别人的"}]})
        await export(server)
        assert placements(folder) == [(250001, "别人的"), (250002, "打个招呼")]
        build(folder)
        await export(server)
    assert placements(folder) == [(250002, "打个招呼")]


async def test_a_database_restored_from_before_an_export_publishes_nothing_twice(sqlite_db, folder):
    write(folder, "task/agent_tasks.json", {"tasks": [{"id": 250040, "title": "别人的"}]})
    async with harbour(sqlite_db, folder) as server:
        await greet(server)
        await export(server)
        with closing(sqlite3.connect(sqlite_db)) as connection, connection:
            connection.execute("DELETE FROM game_exports")
        assert not (await export(server)).changed
        build(folder)
        await export(server)
    assert placements(folder) == [(250041, "打个招呼")]


async def test_two_databases_export_to_one_game_at_once(new_db, folder):
    async with harbour(new_db(), folder) as one, harbour(new_db(), folder, player="bo") as other:
        await greet(one)
        await greet(other)
        reports = await asyncio.gather(*(export(server) for server in (one, other) * 3))
    assert sum(report.changed for report in reports) == Game(folder).version == 2
    assert placements(folder) == [(250001, "打个招呼"), (250002, "打个招呼 II")]


async def test_a_damaged_file_changes_neither_the_game_nor_the_database(db, folder):
    async with harbour(db, folder) as server:
        await greet(server)
        write(folder, "task/text/agent_text.json", '{"$A": ')
        before = snapshot(folder), await server.stored()
        with pytest.raises(UserError, match=r"agent_text\.json: is not valid JSON"):
            await export(server)
        assert (snapshot(folder), await server.stored()) == before


async def test_to_takes_another_copy_of_the_game_by_its_own_folder(db, folder, tmp_path):
    copy = build(tmp_path / "copy" / "resources" / "data")
    async with harbour(db, folder) as server:
        await greet(server)
        await export(server, tmp_path / "copy")
    assert (placements(folder), placements(copy)) == ([], [(250001, "打个招呼")])


async def test_a_packs_quests_become_one_json_file(db, tmp_path):
    async with play(db, npc=next(iter(builtin().npcs))) as server:
        context = await server.ok(
            "prepare_task_context", task_type="clear_stage", reward_types={"regular": ["gold"]}
        )
        words = handshake(await server.ok("draft_agent_task", **context["suggested_draft"]))
        await server.ok("confirm_agent_task", **words)
        [listed] = (await server.ok("list_tasks"))["tasks"]
        with pytest.raises(UserError, match="Give --to a folder"):
            await export(server)
        report = await export(server, tmp_path / "out")
    assert list((tmp_path / "out").iterdir()) == [report.path]
    [quest] = json.loads(report.path.read_text(encoding="utf-8"))["quests"]
    for field in ("get_dialogue", "finish_dialogue"):
        assert [line["text"] for line in quest.pop(field)] == [w["text"] for w in words[field]]
    assert quest == listed | {"player": "player"}


async def test_the_command_names_a_quest_that_it_leaves_out(db, folder):
    async with harbour(db, folder) as server:
        work = (await server.ok("prepare_task_context", task_type="通关"))["suggested_draft"]
        coat = {"title": "送雨衣", "rewards": lines(油布雨衣=1, gold=25_000)}
        await publish(server, **work | coat)
        await greet(server)
    write(folder, "items/防具.xml", xml("root"))
    result = run_cli("export", "--world", folder.parent, "--db", db)
    assert result.returncode == 1
    assert "(送雨衣) was left out: the game no longer has 油布雨衣." in result.stderr
    assert placements(folder) == [(250001, "打个招呼")]


def test_the_command_does_not_make_a_missing_database(db, folder):
    result = run_cli("export", "--world", folder, "--db", db)
    assert result.returncode == 1
    assert result.stderr.startswith("There is no database at")
    assert not Path(db).exists()
