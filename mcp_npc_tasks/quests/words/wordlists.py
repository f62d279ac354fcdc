"""The words of each language by which a sentence is read, from wordlists.toml."""

import tomllib
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

from mcp_npc_tasks.world.names import loose


@cache
def _all_lists() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("wordlists.toml").read_text(encoding="utf-8"))


def lists_of(language: str) -> list[dict[str, Any]]:
    """A model often answers in the player's language, so other scripts are read too.

    Two languages of one script would clash: "once" is eleven in Spanish.
    """
    own = _all_lists().get(language.replace("_", "-").partition("-")[0].lower())
    every = (*reversed(_all_lists().values()), own) if own else ()
    return list({each["script"]: each for each in every}.values())


def entries(language: str, *keys: str) -> Iterator[tuple[str, str, Fraction | int]]:
    """The folded words of some lists, or of all that give a sense, with their keys and values."""
    for each in lists_of(language):
        for key in keys or each.keys() - {"script", "endings", "numbers"}:
            listed = each.get(key, "")
            for value, words in listed.items() if isinstance(listed, dict) else [("0", listed)]:
                worth = int(value) if value.isdigit() else Fraction(value)
                yield from ((loose(x).replace("_", " "), key, worth) for x in words.split())
