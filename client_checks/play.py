"""`play` in Chromium, from the first screen to a payout.

`python -m client_checks.play de ru` plays only the starter pack, in those languages, and lists any
English on the screen. The names of other games in `_games` may be given too.
"""

import json
import sys
import threading

from client_checks import programs
from client_checks.programs import CACHE, HERE, ROOT, execute, scratch
from client_checks.scripted_model import endpoint
from mcp_npc_tasks.language import PLACEHOLDER, Language, shipped
from mcp_npc_tasks.readers.pack.starter import write_starter
from mcp_npc_tasks.world.load import load_world
from tests.dashboard.markup import marked, write_world
from tests.language.pseudo import write_pack
from tests.play.served import playing

_WORLDS = ROOT / "examples" / "worlds"
_LINE = "The wind is turning, friend."
# A closed road, an NPC who leaves, a quest that begins another, and an end to the story.
_DRAMA = {
    "table.toml": """
        [player]
        attributes = { str = 10, dex = 10, con = 10, int = 10, wis = 10, cha = 10 }
        place = "Village"
        [travel]
        minutes = 10
        [places]
        Village = { links = ["Weir"], npcs = ["Warden Ash", "Nell"] }
        Weir = { stages = ["Old Mill"] }
        [events]
        up = { day = 1, time = "08:30", label = "A flood.", effects = [{ close = "Weir" }] }
        down = { day = 3, time = "09:00", label = "It ebbs.", effects = [{ open = "Weir" }] }
    """,
    "quests.toml": """
        [quests.farewell]
        giver = "Nell"
        title = "A farewell"
        offer = "Tell the Warden that he must go."
        receiver = "Warden Ash"
        says = "Then I go."
        facts = { gone = 1 }
        next = "after"
        [quests.after]
        giver = "Nell"
        title = "What he said"
        offer = "Come and tell me how he took it."
        when = { facts = { gone = 1 } }
        says = "So that is that."
        rewards = { "Miller's Letter" = 1 }
        facts = { over = 1 }
        [present."Warden Ash"]
        unless = { facts = { gone = 1 } }
    """,
    "story.toml": """
        [[secrets]]
        npc = "Nell"
        when = { facts = { over = 1 } }
        text = "The flour is half chalk."
        [endings.quiet]
        text = "And the mill turned on."
        when = { facts = { over = 1 } }
    """,
}


class _MoodyModel:
    """It answers, fails or hangs, as the player's words ask."""

    def __init__(self):
        self.requests, self.failure = [], None

    def answer(self, request):
        said = request["messages"][-1]["content"]
        assert "FAIL" not in said
        if "HANG" in said:
            threading.Event().wait()
        intent = "ask_for_work" if "work" in said else "chat"
        return {
            "content": json.dumps({"intent": intent, "job": "any"})
            if "response_format" in request
            else _LINE
        }


def _games(folder, starter, model_url):
    """The flags of each game, by its name in play_page.mjs or its language."""
    write_starter(drama := folder / "drama")
    for name, text in _DRAMA.items():
        (drama / name).write_text(text, encoding="utf-8")
    return {
        "lowwater": [],
        "qingshi": ["--world", _WORLDS / "qingshi"],
        "fen": ["--world", _WORLDS / "hollow-fen"],
        "markup": ["--world", write_world(folder / "world")],
        "returned": ["--world", starter.folder],
        "drama": ["--world", drama],
        "model": ["--model-url", model_url, "--model", "moody", "--model-timeout", 8],
    } | {tag: ["--world", starter.folder, "--lang", tag] for tag in starter.translations}


def _vocabulary(world, tag):
    """The words of a language's translations. Any other in Latin letters is taken for English."""
    language = world.speaking(Language(tag)).language
    catalogues = shipped("player", language.base), language.own
    texts = " ".join(text for own in catalogues for forms in own.values() for text in forms)
    return PLACEHOLDER.sub(" ", texts)


def check(*chosen):
    job = {"browser": programs.chromium(), "pictures": str(CACHE / "screenshots"), "line": _LINE}
    job["playwright"] = str(programs.npm_package("playwright-core"))
    job["marked"] = {name: marked(name) for name in ("world", "npc", "stage", "gold", "typed")}
    with scratch() as folder, endpoint(_MoodyModel()) as url:
        starter = load_world(write_pack(folder / "1066"))
        games = _games(folder, starter, url)
        assert set(chosen) <= set(games), f"Choose from: {', '.join(games)}"
        job["vocabulary"] = {tag: _vocabulary(starter, tag) for tag in starter.translations}
        for name in chosen or games:
            flags = "--db", folder / f"{name}.sqlite", *games[name]
            with playing(*flags, env=programs.environment()) as address:
                game = json.dumps(job | {"name": name, "address": address})
                driven = execute(programs.node(), HERE / "play_page.mjs", input=game)
            yield from driven.stdout.splitlines()


if __name__ == "__main__":
    for finding in check(*sys.argv[1:]):
        print(finding, flush=True)
