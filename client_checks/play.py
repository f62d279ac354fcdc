"""`play` in Chromium: four worlds and every language, from the first screen to a payout."""

import json
import re
from contextlib import ExitStack

from client_checks import programs
from client_checks.programs import CACHE, HERE, ROOT, execute, scratch
from mcp_npc_tasks.language import CONTEXT, PLACEHOLDER, Language
from mcp_npc_tasks.locale.packs import to_translate
from mcp_npc_tasks.world.load import load_world
from tests.dashboard.markup import marked, write_world
from tests.language.pseudo import write_pack
from tests.play.served import playing

_WORLDS = ROOT / "examples" / "worlds"


def _english(world, language: Language):
    """The English words of the game, but for those that its translation uses too."""

    def words(texts):
        plain = (PLACEHOLDER.sub(" ", CONTEXT.sub("", text)) for text in texts)
        return set(re.findall(r"[^\W\d_]{2,}", " ".join(plain).lower()))

    sentences, spoken = to_translate(world, language), world.speaking(language)
    english = [each.english for each in sentences]
    translated = [own for text in english if (own := spoken.say(text)) != CONTEXT.sub("", text)]
    return sorted(words(english) - words(translated))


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
        starter = load_world(write_pack(folder / "1066"))
        job["english"] = {tag: _english(starter, tag) for tag in starter.translations}
        worlds |= {tag: ["--world", starter.folder, "--lang", tag] for tag in starter.translations}
        for name, flags in worlds.items():
            server = playing("--db", folder / f"{name}.sqlite", *flags, env=programs.environment())
            job[name] = stack.enter_context(server)
        driven = execute(programs.node(), HERE / "play_page.mjs", input=json.dumps(job))
    yield from driven.stdout.splitlines()
