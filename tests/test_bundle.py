"""What can be checked of the bundle and the registry entry without Node or a network."""

import json
import os
import sys
import tomllib
import zipfile

import pytest
from mcp import Client, StdioServerParameters

from bundle.build import build
from bundle.launch import tidy_settings
from mcp_npc_tasks import __version__
from tests.support import ROOT, Game, handshake
from tests.world.cfn import game, miniature


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("WORLD", "${user_config.world}", None),
        ("WORLD", "  ", None),
        ("WORLD", '"C:\\My Games\\青石"', "C:\\My Games\\青石"),
        ("PLAYER", "", None),
        ("PLAYER", " Ann Lee ", "Ann Lee"),
        ("LANG", "${user_config.language}", None),
        ("LANG", "ZH", "zh"),
        ("LANG", "pt-BR", "pt-br"),
        ("LANG", "中文", "zh"),
        ("LANG", "English", "en"),
    ],
)
def test_a_setting_means_what_was_typed(name, typed, meant):
    variables = {f"NPC_TASKS_{name}": typed}
    tidy_settings(variables)
    assert variables == ({f"NPC_TASKS_{name}": meant} if meant else {})


async def test_the_unpacked_bundle_serves_with_no_setting_filled_in(tmp_path, sqlite_db):
    with zipfile.ZipFile(build(tmp_path)) as archive:
        archive.extractall(folder := tmp_path / "unpacked")
        assert not [n for n in archive.namelist() if n.endswith((".pyc", ".so", ".pyd"))]
    ours, bundled = (
        tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        for root in (ROOT, folder)
    )
    assert bundled["dependencies"] == ours["dependencies"]
    server = json.loads((folder / "manifest.json").read_bytes())["server"]
    launch = StdioServerParameters(
        command=sys.executable,
        args=[os.fspath(folder / server["entry_point"])],
        env=server["mcp_config"]["env"] | {"NPC_TASKS_DB": sqlite_db},
        cwd=tmp_path,
    )
    async with Client(launch) as client:
        [message] = (await client.get_prompt("task-publishing")).messages
    assert "draft_agent_task" in message.content.text


async def test_the_bundles_settings_take_a_quest_into_the_game(tmp_path, sqlite_db):
    folder = miniature.build(tmp_path / "data")
    manifest = json.loads((ROOT / "bundle/manifest.json").read_bytes())
    chosen = {"world": str(folder), "chapter": "2", "level": "14", "sync_game": "true"}
    assert set(chosen) <= set(manifest["user_config"])
    filled = {f"${{user_config.{key}}}": value for key, value in chosen.items()}
    env = {name: filled.get(v, v) for name, v in manifest["server"]["mcp_config"]["env"].items()}
    launch = StdioServerParameters(
        command=sys.executable,
        args=["-m", "bundle.launch"],
        env=env | {"NPC_TASKS_DB": sqlite_db},
        cwd=ROOT,
    )
    async with Client(launch) as client:
        server = Game(client)
        talk = await server.ok("talk_to_npc", npc=miniature.GIVER)
        context = await server.ok("prepare_task_context", task_type="greet", reward_types={})
        words = handshake(await server.ok("draft_agent_task", **context["suggested_draft"]))
        confirmed = await server.ok("confirm_agent_task", **words)
    assert (talk["chapter"], talk["level"], confirmed["in_game_files"]) == (2, 14, True)
    assert len(game.Game(folder).published) == 1


def test_the_registry_entry_names_this_version():
    entry = json.loads((ROOT / "server.json").read_bytes())
    assert {part["version"] for part in (entry, *entry["packages"])} == {__version__}
