"""The Godot demo, exported with the standalone server, played with no Python, and killed.

Linux only. `python -m client_checks.godot FOLDER` uses a server that is built already.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import psutil

from client_checks.programs import MissingError, execute, scratch
from tests.godot.project import GODOT, NO_GODOT, assert_whole_game, copy_demo, run, variables

_KILLS = 100
_PAY = 7
_CHORE = f"""
[quests.chore]
giver = "Warden Ash"
title = "The chore"
offer = "A rat and a sack."
steps = [{{ action = "defeat", target = "Giant Rat" }}, {{ action = "hand_in", target = "Flour" }}]
repeat = 0
rewards = {{ coins = {_PAY} }}
facts = {{ chores = 1 }}
"""
_PRESET = """
[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release={template}
"""


def check(server=None):
    if not GODOT:
        raise MissingError(f"This {NO_GODOT}.")
    if not (template := os.environ.get("CLIENT_CHECKS_GODOT_TEMPLATE")):
        raise MissingError("Name Godot's Linux release template in CLIENT_CHECKS_GODOT_TEMPLATE.")
    yield execute(GODOT, "--version").stdout.strip()
    with scratch() as folder:
        project = copy_demo(folder / "project")
        (project / "override.cfg").unlink()
        if server:
            shutil.copytree(server, project / "mcp-npc-tasks")
        else:
            execute(sys.executable, "-m", "bundle.standalone", "--to", project, timeout=None)
        (project / "mcp-npc-tasks/.gdignore").touch()
        preset = _PRESET.format(template=json.dumps(template))
        (project / "export_presets.cfg").write_text(preset, encoding="utf-8")
        (shipped := folder / "my game 游戏").mkdir()
        run([GODOT, "--path", project, "--export-release", "Linux", shipped / "game"], folder)
        shutil.rmtree(project)
        game = [shipped / "game"]
        assert_whole_game(run(game, folder / "first", "whole_game", PATH="", PYTHONPATH=""))
        yield "the exported game plays both endings and a generated quest, with an empty PATH"
        with (shipped / "world/quests.toml").open("a", encoding="utf-8") as quests:
            quests.write(_CHORE)
        yield from _kills(game, folder / "second")


def _kills(game, home):
    """Each game loads what the last one saved. Its bag must always match the server's count."""
    dice, moments, chores, slowest = random.Random(1), Counter(), 0, 0.0
    (log := home / "log").parent.mkdir()
    for number in range(_KILLS):
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*game, "--headless", "--", "toil"],
                env=variables(home) | {"PATH": "", "PYTHONPATH": ""},
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            if number % 4 != 2:  # the others die as they start
                _await(lambda: b'"tally"' in log.read_bytes(), 120, log)
            time.sleep(dice.uniform(0, 2))
            assert process.poll() is None, log.read_text(encoding="utf-8")
        finally:
            process.kill()
            process.wait()
        killed = time.monotonic()
        _await(lambda: not _servers_in(home), 30, log)
        slowest = max(slowest, time.monotonic() - killed)
        lines = log.read_text(encoding="utf-8").splitlines()
        for seen in (json.loads(line) for line in lines if line[:1] + line[-1:] == "{}"):
            moments[seen["moment"]] += 1
            if seen["moment"] == "tally":
                bag, chores = Counter(seen["bag"]), seen["chores"]
                assert (bag["coins"], bag["picked"] - bag["flour"]) == (chores * _PAY, chores), seen
    assert chores and set(moments) <= {"tally", "server killed"}, moments
    yield f"{_KILLS} games killed: each server ended within {slowest:.1f} s"
    yield (
        f"the bag was right at all {moments['tally']} counts, up to {chores} paid quests, "
        f"with {moments['server killed']} servers killed in play"
    )


def _servers_in(home):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if any(word.startswith(str(home)) for word in process.cmdline()):
                found.append(process)
    return found


def _await(is_so, seconds, log):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline, log.read_text(encoding="utf-8")
        time.sleep(0.1)


if __name__ == "__main__":
    for finding in check(*sys.argv[1:]):
        print(finding, flush=True)
