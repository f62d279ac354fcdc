import json
import shutil
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

from mcp_npc_tasks.cli import build_app
from mcp_npc_tasks.errors import UserError
from tests.support import ROOT, Game, run_cli
from tests.world.cfn import miniature

FORMATS = {
    "claude-desktop": (json.loads, "mcpServers", "claude_desktop_config.json"),
    "claude-code": (json.loads, "mcpServers", ".mcp.json"),
    "cursor": (json.loads, "mcpServers", ".cursor/mcp.json"),
    "vscode": (json.loads, "servers", ".vscode/mcp.json"),
    "codex": (tomllib.loads, "mcp_servers", ".codex/config.toml"),
    "inspector": (json.loads, "mcpServers", "--server npc-tasks"),
}


def config(*arguments):
    return CliRunner().invoke(build_app(["config"]), ["config", *arguments], catch_exceptions=False)


def entry(client, printed):
    parse, key, _ = FORMATS[client]
    return parse(printed)[key]["npc-tasks"]


@pytest.mark.parametrize("client", ["claude-desktop", "inspector"])
async def test_the_printed_entry_starts_the_server_from_another_folder(client, tmp_path):
    here, elsewhere = tmp_path / "我的 games 🎲", tmp_path / "elsewhere"
    shutil.copytree(ROOT / "examples/worlds/qingshi", here / "pack")
    elsewhere.mkdir()
    (elsewhere / "typer.py").write_text("raise SystemExit('shadowed')", encoding="utf-8")
    flags = ["--world", "pack", "--db", "save.sqlite", "--player", "阿青", "--npc", "柳三娘"]

    printed = run_cli("config", client, *flags, "--lang", "en", cwd=here)

    assert not (here / "save.sqlite").exists()
    server = entry(client, printed.stdout)
    process = StdioServerParameters(**server, cwd=elsewhere)
    async with Client(process) as connection:
        game = Game(connection)
        talk = await game.ok("talk_to_npc")
        await game.ok("adjust_affinity", delta=1, reason="Paid the bill.")
        [event] = (await game.host.ok("list_events"))["events"]
    assert (talk["npc"], talk["affinity_level"], event["player"]) == ("柳三娘", "familiar", "阿青")
    assert (here / "save.sqlite").exists()


@pytest.mark.parametrize("client", FORMATS)
def test_each_client_gets_its_own_format_and_is_told_where_it_goes(client):
    player = 'a\\n "b" 🎲'

    printed = config(client, "--player", player)

    server = entry(client, printed.stdout)
    assert Path(server["command"]).is_absolute()
    if client == "inspector":
        assert (server["args"][-1], server["env"]) == ("serve", {"NPC_TASKS_PLAYER": player})
    else:
        assert server["args"][-3:] == ["serve", "--player", player]
    assert printed.stdout.isascii()
    assert FORMATS[client][2] in printed.stderr


@pytest.mark.parametrize("client", ["cursor", "inspector"])
def test_an_entry_for_the_game_carries_the_players_progress_and_syncs(client, tmp_path):
    world = ["--world", str(miniature.build(tmp_path))]

    printed = config(client, *world, "--chapter", "2", "--level", "14", "--sync-game")

    server = entry(client, printed.stdout)
    assert "--sync-game" in server["args"] and "--sync-game" not in printed.stderr
    if client == "inspector":
        assert (server["env"]["NPC_TASKS_CHAPTER"], server["env"]["NPC_TASKS_LEVEL"]) == ("2", "14")
    else:
        assert server["args"][-4:] == ["--chapter", "2", "--level", "14"]
    assert "add --sync-game" in config(client, *world).stderr


def test_a_database_url_is_passed_on_as_it_is():
    url = "postgresql://game@localhost/quests"

    assert entry("cursor", config("cursor", "--db", url).stdout)["args"][-2:] == ["--db", url]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--npc", "Odo Fitch"], "Odo Finch"),
        (["--world", "no-such-pack"], "no-such-pack"),
        (["--player", ""], "--player"),
        (["--chapter", "99"], "--chapter"),
        (["--sync-game"], "Crazy Flash Night"),
    ],
)
def test_an_entry_that_could_not_start_is_not_printed(flags, cause):
    with pytest.raises(UserError, match=cause):
        config("claude-desktop", *flags)


def test_an_unknown_client_is_answered_with_the_known_ones():
    printed = config("notepad")

    assert (printed.exit_code, printed.stdout) == (2, "")
    assert "claude-desktop" in printed.stderr


def test_claude_desktops_note_names_the_file_that_the_msix_build_reads():
    assert r"Packages\Claude_*\LocalCache\Roaming\Claude" in config("claude-desktop").stderr
