"""The quest card in a browser, under the official MCP Apps host bridge, on a real server."""

import csv
import json
from pathlib import Path

from client_checks import programs
from client_checks.programs import CACHE, HERE, execute, scratch
from tests.support import http_server

_PACKAGE = "@modelcontextprotocol/ext-apps"
# Breaks out of an attribute, an element, and the card's own placeholders.
_MARKUP = "\"'><script>alert(1)</script><img src=x onerror=alert(2)>$&{npc}"


def check():
    job = {
        "browser": programs.chromium(),
        "playwright": str(programs.npm_package("playwright-core")),
        "esbuild": str(programs.npm_package("esbuild")),
        "modules": str(programs.npm_package(_PACKAGE).parents[1]),
        "pictures": str(CACHE / "screenshots"),
        "markup": _MARKUP,
    }
    yield f"ext-apps {programs.NPM_VERSIONS[_PACKAGE]}"
    with (
        scratch() as folder,
        http_server(str(folder / "plain.sqlite")) as plain,
        http_server(str(folder / "marked.sqlite"), "--world", _marked_world(folder)) as marked,
    ):
        job |= {"plain": plain, "marked": marked}
        driven = execute(programs.node(), HERE / "card_page.mjs", input=json.dumps(job))
    yield from driven.stdout.splitlines()
    yield f"screenshots are in {job['pictures']}"


def _marked_world(parent: Path) -> Path:
    """A Chinese world with markup in every name that the card shows."""
    (folder := parent / "world").mkdir()
    ore, mine, smith = (name + _MARKUP for name in ("矿石", "矿洞", "铁匠"))
    tables = {
        "items": [("name", "kind", "price", "max_count"), (ore, "material", 100, 50)],
        "stages": [
            ("name", "chapter", "difficulties", "loot"),
            (mine, 1, "easy; hell:9", f"{ore}×20"),
        ],
        "npcs": [("name", "affinity"), (smith, 50)],
    }
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    labels = {
        "currencies.gold.name": "铜钱",
        "names.difficulties.easy": "简单",
        "names.task_types.clear_and_gather": "收集",
        "names.task_types.clear_and_hold": "持有",
    }
    settings = [f"{key} = {json.dumps(label + _MARKUP)}" for key, label in labels.items()]
    text = "\n".join(['id = "marked"', 'name = "Marked"', 'language = "zh"', *settings])
    (folder / "world.toml").write_text(text, encoding="utf-8")
    return folder
