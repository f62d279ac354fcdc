import os
import re
import subprocess
import sys

from tests.support import ROOT


def run_example(name):
    run = subprocess.run(
        [sys.executable, ROOT / "examples" / name],
        cwd=ROOT,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()


def test_the_minimal_client_publishes_the_quest_that_it_asked_for():
    offered, published = run_example("minimal_client.py")

    assert re.fullmatch(r"Offered: .*crab meat.* gold.*", offered)
    assert published == "Published: quest-1 Something for the pot"


def test_the_game_loop_pays_each_player_once_and_only_after_their_own_victory():
    printed = [re.sub(r"\d+ gold", "N gold", line) for line in run_example("game_loop.py")]

    assert printed == [
        "ann takes quest-1: Through Crab Flats",
        "bo takes quest-2: Through Stranded Pier",
        "ann is paid for quest-1: N gold",
        "bo is turned away: Stranded Pier is not cleared for this quest.",
        "bo is paid for quest-2: N gold",
    ]
