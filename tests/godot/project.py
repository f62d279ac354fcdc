"""A copy of the Godot demo, with a script that plays it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

GODOT = shutil.which(os.environ.get("NPC_TASKS_TEST_GODOT") or "godot")
NO_GODOT = "needs Godot 4.5 or later: put godot on PATH, or name it in NPC_TASKS_TEST_GODOT"
ROOT = Path(__file__).parents[2]


def copy_demo(folder):
    project = shutil.copytree(
        ROOT / "examples/godot", folder, ignore=shutil.ignore_patterns(".godot", "mcp-npc-tasks")
    )
    shutil.copy(Path(__file__).with_name("player.gd"), project)
    with (project / "project.godot").open("a", encoding="utf-8") as settings:
        settings.write('[autoload]\nPlayer="*res://player.gd"\n')
        settings.write("[application]\nrun/flush_stdout_on_print=true\n")
    configure(project)
    run([GODOT, "--path", project, "--import"], folder.parent)
    return project


def configure(project, command=(sys.executable, "-m", "mcp_npc_tasks"), **settings):
    own = (f"{k}={json.dumps(v)}" for k, v in (settings | {"command": command}).items())
    (project / "override.cfg").write_text("\n".join(["[npc_tasks]", *own]), encoding="utf-8")


def variables(home):
    """So that `user://` and the editor's settings are under `home`."""
    names = ("HOME", "APPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
    return os.environ | dict.fromkeys(names, str(home)) | {"PYTHONPATH": str(ROOT), "LANG": "en"}


def run(command, home, *words, **more):
    """What the player saw, by moment."""
    done = subprocess.run(
        [*command, "--headless", "--", *words],
        env=variables(home) | more,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert not done.returncode and "SCRIPT ERROR" not in done.stderr, done.stdout + done.stderr
    seen = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
    return {each["moment"]: each for each in seen}


def assert_whole_game(seen):
    begun, returned, loaded = seen["begun"], seen["returned"], seen["loaded"]
    assert "The key in the flour" in begun["log"] and "Giant Rat  1/2" in begun["log"]
    assert (returned["bag"], returned["gate"], returned["log"]) == ({"coins": 40}, False, "")
    assert returned["heard"] == [False, False, True, {"coins": 40}, "open_gate"]
    assert (loaded["bag"], loaded["gate"], loaded["log"]) == ({}, True, begun["log"])
    assert (seen["reported"]["bag"], seen["reported"]["gate"]) == ({"coins": 70}, True)
    asked = int(seen["generated"]["log"].split("Flour  0/")[1])
    delivered = seen["delivered"]
    pay = delivered["heard"][-1]["coins"]
    assert pay and delivered["bag"] == {"coins": 70 + pay, "flour": 6 - asked}
    assert not delivered["trouble"], delivered["trouble"]
