import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.connect import open_database
from tests.support import lines, play, publish, run_cli
from tests.village import VILLAGE, errand

pytest.importorskip("asyncpg", reason="the `postgres` extra is not installed")


async def copy(source, url):
    from mcp_npc_tasks.store.postgres.copying import copy_to_postgres
    from mcp_npc_tasks.store.postgres.opening import parse_address

    return await copy_to_postgres(Path(source), parse_address(url))


def execute(file, script):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)


async def earn(game, title):
    quest = await publish(game, **errand(title=title, gold=100))
    await game.ok("turn_in_task", task_id=quest["task_id"])
    return quest["task_id"]


async def test_a_game_goes_on_in_postgresql_where_it_left_off(sqlite_db, postgres_db, cluster):
    async with play(sqlite_db, npc="Odo Finch") as game:
        first = await earn(game, "问候 \\N 'Odo'")
        stored = await game.stored()
    done = run_cli("db", "copy", "--from", sqlite_db, "--to", postgres_db)
    assert done.returncode == 0, done.stderr
    assert f"Copied {sum(map(len, stored.values()))} rows" in done.stdout
    assert cluster.password not in done.stdout
    for db in (sqlite_db, postgres_db):
        assert run_cli("verify", "--db", db).stdout == "Everything adds up.\n"
    async with play(postgres_db, npc="Odo Finch") as game:
        assert await game.stored() == stored
        assert await earn(game.acting(player="bo"), "Another") != first


async def test_a_file_of_the_first_format_is_copied_too(sqlite_db, postgres_db):
    execute(sqlite_db, (Path(__file__).parent / "formats/0001.sql").read_text(encoding="utf-8"))
    await copy(sqlite_db, postgres_db)
    async with play(postgres_db, VILLAGE) as game:
        [task] = (await game.ok("list_tasks"))["tasks"]
        assert (task["title"], task["rewards"]) == ("矿洞的铁", lines(gold=70_000, Potion=2))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("INSERT INTO game_exports VALUES (404, 1, 'No such quest')", "game_exports"),
        ("INSERT INTO balances VALUES ('ana', 'gold', 'plenty')", "balances"),
        ("INSERT INTO balances VALUES ('ana', 'gold', 1.5)", "balances"),
        ("CREATE TABLE my_notes (text)", "my_notes.text"),
    ],
)
async def test_a_copy_that_fails_leaves_the_target_empty(
    sqlite_db, postgres_db, cluster, change, cause
):
    async with open_database(sqlite_db, "village"):
        execute(sqlite_db, change)
    with pytest.raises(UserError, match=f"Nothing was copied.*{cause}"):
        await copy(sqlite_db, postgres_db)
    assert cluster.sql("SELECT to_regclass('about')", url=postgres_db) == ""


async def test_a_target_in_use_is_refused(sqlite_db, postgres_db):
    async with open_database(sqlite_db, "village"), open_database(postgres_db, "village"):
        with pytest.raises(UserError, match="already has tables"):
            await copy(sqlite_db, postgres_db)
