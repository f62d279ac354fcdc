"""The dashboard in Chromium, on a game with markup in every text."""

import json

import anyio

from client_checks import programs
from client_checks.programs import CACHE, HERE, execute, scratch
from tests.dashboard.markup import SEALED, SHOWN, dashboard, marked, play_with_markup, write_world
from tests.support import over_stdio


async def _play(db, world):
    async with over_stdio(db, "--world", world, "--toolsets", "quests,board,table,host") as game:
        await play_with_markup(game)


def check():
    job = {"browser": programs.chromium(), "pictures": str(CACHE / "screenshots")}
    job["playwright"] = str(programs.npm_package("playwright-core"))
    with scratch() as folder:
        db, world = str(folder / "game.sqlite"), write_world(folder / "world")
        anyio.run(_play, db, world)
        with dashboard("--db", db, "--world", world) as url:
            job |= {"url": url, "shown": [marked(name) for name in SHOWN], "sealed": SEALED}
            driven = execute(programs.node(), HERE / "dashboard_page.mjs", input=json.dumps(job))
    yield from driven.stdout.splitlines()
