"""The demo game in real Godot, with no screen."""

import pytest

from tests.godot.project import GODOT, NO_GODOT, assert_whole_game, configure, copy_demo, run
from tests.support import http_server

pytestmark = pytest.mark.skipif(not GODOT, reason=NO_GODOT)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_demo(tmp_path_factory.mktemp("godot") / "my game 游戏")


def test_the_demo_pays_once_across_a_dead_server_a_load_and_a_restart(project, tmp_path):
    configure(project)
    seen = run([GODOT, "--path", project], tmp_path, "whole_game")
    assert "server killed" in seen
    assert_whole_game(seen)

    later = run([GODOT, "--path", project], tmp_path, "resume")
    assert later["resumed"]["bag"] == seen["delivered"]["bag"]
    assert any("一" <= letter <= "鿿" for letter in later["resumed"]["box"])
    assert later["damaged"]["unsent"] == []
    assert "save" in later["damaged"]["trouble"] and "no answer" in later["damaged"]["box"]
    assert "The rats have run off" in later["new"]["box"]


def test_two_copies_keep_their_own_quests_and_leave_no_database(project, tmp_path):
    configure(project)
    seen = run([GODOT, "--path", project], tmp_path, "two_copies")["both"]
    assert "The key in the flour" in seen["log"] and not seen["others"] and not seen["trouble"]
    assert not list(tmp_path.rglob("*.sqlite*"))


def test_the_demo_plays_the_same_on_a_remote_server(project, tmp_path, sqlite_db):
    with http_server(sqlite_db, "--toolsets", "converse", "--world", project / "world") as address:
        configure(project, url=f"{address}/mcp")
        assert_whole_game(run([GODOT, "--path", project], tmp_path, "whole_game"))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [({"command": ["no-such-program"]}, "no-such-program"), ({"world": "nowhere"}, "nowhere")],
)
def test_the_game_is_told_why_the_server_cannot_start(project, tmp_path, setting, cause):
    configure(project, **setting)
    seen = run([GODOT, "--path", project], tmp_path, "greet")["greeted"]
    assert cause in seen["trouble"] and seen["save"] == ""
