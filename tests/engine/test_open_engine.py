import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.scripting import handshake
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.database import StorageError
from tests.support import ROOT, Clock, builtin, play

GREETING = {"task_type": "greet", "reward_types": {}}
RUN_THE_EXAMPLE = """
import runpy, sys
import mcp_npc_tasks
assert not {"sqlalchemy", "pydantic"} & sys.modules.keys()
runpy.run_path("examples/in_process.py", run_name="__main__")
assert not {"mcp", "typer"} & sys.modules.keys()
"""


def test_the_example_runs_with_a_cheap_import_and_neither_mcp_nor_typer():
    command = [sys.executable, "-X", "utf8", "-c", RUN_THE_EXAMPLE]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)
    assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines()[-1] == "Published: quest-1"


async def test_a_session_gets_what_an_mcp_client_gets(sqlite_db):
    async with play(sqlite_db, npc="Pip") as game:
        pip = game.engine.session(npc="pip")
        listed = (await game.client.list_tools()).tools
        assert [(t.name, t.description, t.input_schema) for t in pip.tools] == [
            (t.name, t.description, t.input_schema) for t in listed
        ]
        prompt = await game.client.get_prompt("task-publishing", {"npc": "Pip"})
        assert pip.prompt("task-publishing") == prompt.messages[0].content.text
        assert pip.instructions == game.client.instructions
        for tool in ("get_journal", "confirm_agent_task", "list_events", "no_such_tool"):
            assert await pip.call(tool) == await game.call(tool)


async def test_only_a_host_session_has_the_tools_of_the_host(sqlite_db):
    async with open_engine(builtin(), sqlite_db) as engine:
        player, host = engine.session("ann"), engine.session("ann", role="host")
        assert "list_events" in {t.name for t in host.tools} - {t.name for t in player.tools}
        assert (await player.call("list_events"))["status"] == "forbidden"
        assert (await host.call("list_events"))["status"] == "ok"


async def test_a_write_that_is_repeated_with_its_key_acts_once(db):
    async with open_engine(builtin(), db) as engine:
        pip = engine.session("ann", "Pip")
        terms = (await pip.call("prepare_task_context", **GREETING))["suggested_draft"]
        terms["rewards"] = tuple(terms["rewards"])
        first, again = await asyncio.gather(
            *(pip.send("draft_agent_task", terms, idempotency_key="k") for _ in range(2))
        )
        assert first["draft_id"] == again["draft_id"]
        assert (await pip.call("confirm_agent_task", **handshake(first)))["status"] == "confirmed"


async def test_the_seed_decides_the_dice(new_sqlite_db):
    async def rolls(seed):
        async with open_engine(builtin(), new_sqlite_db(), seed=seed, clock=Clock()) as engine:
            check = [{"player": "ann", "attribute": "cha"}]
            ann = engine.session("ann")
            return [(await ann.call("dice_checks", checks=check))["checks"] for _ in range(6)]

    assert await rolls(1) == await rolls(1) != await rolls(2)


async def test_a_world_may_be_named_by_a_string_and_given_a_language(tmp_path):
    async with open_engine(str(builtin().folder), tmp_path / "game.sqlite", lang="zh") as engine:
        assert "没有可供你调用的工具" in (await engine.session().call("nothing"))["message"]


async def test_a_wrong_name_is_raised_as_it_is_and_not_in_a_group(sqlite_db):
    for wrong, cause in [({"npc": "Pipp"}, "Try: Pip"), ({"role": "admin"}, "player, host")]:
        with pytest.raises(UserError, match=cause):
            async with open_engine(builtin(), sqlite_db) as engine:
                engine.session(**wrong)


@pytest.mark.parametrize(
    "wrong", [{"chapter": 99}, {"level": 0}, {"lang": "French"}, {"toolsets": ["x"]}]
)
async def test_a_wrong_option_is_named_before_a_database_is_made(tmp_path, wrong):
    with pytest.raises(UserError, match=next(iter(wrong)).removesuffix("s")):
        async with open_engine(builtin(), tmp_path / "game.sqlite", **wrong):
            pass
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("error", "repeat"), [(KeyError(), False), (StorageError("full"), True)])
async def test_only_a_storage_failure_asks_for_the_same_call_again(sqlite_db, error, repeat):
    async def fail(call, arguments):
        raise error

    async with play(sqlite_db) as game:
        entries = game.engine.registry.entries
        sound = entries["get_journal"]
        entries["get_journal"] = replace(sound, tool=replace(sound.tool, handler=fail))
        advice = (await game.refused("unavailable", "get_journal"))["next"]
    assert ("same call again" in advice, "Do not repeat" in advice) == (repeat, not repeat)
