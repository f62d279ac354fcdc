"""`play` in Chromium: four worlds, each from the first screen to a payout and a reload."""

import json
from contextlib import ExitStack

from client_checks import programs
from client_checks.programs import CACHE, HERE, ROOT, execute, scratch
from tests.dashboard.markup import marked, write_world
from tests.play.served import playing

_WORLDS = ROOT / "examples" / "worlds"


def check():
    job = {"browser": programs.chromium(), "pictures": str(CACHE / "screenshots")}
    job["playwright"] = str(programs.npm_package("playwright-core"))
    job["marked"] = {name: marked(name) for name in ("world", "npc", "stage", "gold", "typed")}
    with scratch() as folder, ExitStack() as stack:
        worlds = {
            "lowwater": [],
            "qingshi": ["--world", _WORLDS / "qingshi"],
            "fen": ["--world", _WORLDS / "hollow-fen"],
            "markup": ["--world", write_world(folder / "world")],
        }
        for name, flags in worlds.items():
            server = playing("--db", folder / f"{name}.sqlite", *flags, env=programs.environment())
            job[name] = stack.enter_context(server)
        driven = execute(programs.node(), HERE / "play_page.mjs", input=json.dumps(job))
    yield from driven.stdout.splitlines()
