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


def _own(language: str) -> dict[str, Any] | None:
    return _all_lists().get(language.replace("_", "-").partition("-")[0].lower())


def is_listed(language: str) -> bool:
    return _own(language) is not None


def _lists(language: str) -> list[dict[str, Any]]:
    """A model often answers in the player's language, so other scripts are read too.

    Two languages of one script would clash: "once" is eleven in Spanish.
    """
    if (own := _own(language)) is None:
        return []
    return list({each["script"]: each for each in (*reversed(_all_lists().values()), own)}.values())


def _entries(written: str) -> list[str]:
    return [loose(entry).replace("_", " ") for entry in written.split()]


def words(language: str, key: str) -> list[str]:
    """One list of words, folded."""
    return [word for each in _lists(language) for word in _entries(each.get(key, ""))]


def valued(language: str, key: str) -> Iterator[tuple[str, Fraction]]:
    """One table of words, folded, each with its value."""
    for each in _lists(language):
        for value, written in each.get(key, {}).items():
            yield from ((word, Fraction(value)) for word in _entries(written))
