"""Finding the English sentences in this package: in its code, its pages and its defaults."""

import ast
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mcp_npc_tasks.language import NAME, SHIPPED, Domain
from mcp_npc_tasks.world.kinds import Difficulty, Kind
from mcp_npc_tasks.world.wants import shipped_wants

_PACKAGE = SHIPPED.parent
# The functions whose first argument is a sentence.
_DOMAINS: dict[str, Domain] = {"say": "player", "Said": "player"}
_DOMAINS |= dict.fromkeys(["tell", "Told", "about", "ask"], "model")
_IN_PAGE = re.compile(r"""\b(say|tell)\(\s*(["'])(.+?)\2""")


@dataclass(frozen=True)
class Sentence:
    english: str
    place: str  # where it is used, for a translator
    plural: str = ""
    domain: Domain = "player"


@cache
def sentences() -> list[Sentence]:
    found = list(_in_defaults())
    for path in sorted(_PACKAGE.rglob("*")):
        if path.suffix == ".py":
            found += _in_python(path)
        elif path.suffix in (".js", ".html"):
            found += in_page(path)
    return found


def in_page(path: Path) -> Iterator[Sentence]:
    place = "The browser game." if "play" in path.parts[-3:] else "A web page."
    for name, _, english in _IN_PAGE.findall(path.read_text(encoding="utf-8")):
        yield Sentence(english, place, domain=_DOMAINS[name])


def _in_python(path: Path) -> Iterator[Sentence]:
    module = ast.parse(path.read_text(encoding="utf-8"))
    place = (ast.get_docstring(module) or "").partition("\n")[0]
    for node in ast.walk(module):
        match node:
            case ast.Call(
                ast.Name(name) | ast.Attribute(attr=name), [ast.Constant(str(english)), *rest]
            ) if name in _DOMAINS and english.strip():
                plural = ast.literal_eval(rest[0]) if rest else ""
                yield Sentence(english.strip(" "), place, plural.strip(" "), _DOMAINS[name])


def want_place(id: str) -> str:
    return f"An NPC speaks of the want {id}. Names are filled in with no case or article."


def _in_defaults() -> Iterator[Sentence]:
    rules, lines = (
        tomllib.loads((_PACKAGE / name).read_text(encoding="utf-8"))
        for name in ("world/defaults.toml", "readers/default_lines.toml")
    )
    for moment, line in lines.items():
        yield Sentence(line, f"What any NPC says, with no line of their own for: {moment}.")
    for id, want in shipped_wants().items():
        yield from (Sentence(text, want_place(id)) for text in want.texts)
    for key, own in rules["task_types"].items():
        yield Sentence(NAME + key, "A type of quest.")
        for part in own.keys() & {"title", "quest_object"}:
            yield Sentence(own[part], f"The {part} of a quest of the type {key}.")
    for place, names in {
        "A difficulty.": [*Difficulty],
        "A currency, or a kind of item.": [*Kind],
        "How well an NPC knows the player.": [x["name"] for x in rules["affinity"]["levels"]],
    }.items():
        yield from (Sentence(f"{NAME}{name}", place) for name in names)
