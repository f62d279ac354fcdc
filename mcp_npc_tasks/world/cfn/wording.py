"""A model's words, made safe to show and to index in the game."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from mcp_npc_tasks.world.names import fold

# Flash reads < > & as markup; $ starts a text key and is part of the separator #$#;.
# With no quote or backslash either, no string depends on how the game reads JSON escapes.
_FULL_WIDTH = str.maketrans('<>&$"\\', "＜＞＆＄＂＼")
# The game keeps tasks in one ActionScript object, by id and by title alike.
_RESERVED_KEY = re.compile(r"[-+]?[\d.]*|__.*")
_NUMERALS = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC")),
    *((50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)


def inert(text: str) -> str:
    """One line that looks the same and that the game reads as nothing but text."""
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(printable.split()).translate(_FULL_WIDTH)


def inert_name(name: str) -> str:
    return inert(name).replace("#", "＃")


def unique_title(wanted: str, taken: Container[str]) -> str:
    """`taken` holds folded titles."""
    title = inert(wanted)
    if _RESERVED_KEY.fullmatch(title):
        title = f"委托 {title}".strip()
    numbered = (f"{title} {_roman(number)}" if number > 1 else title for number in count(1))
    return next(candidate for candidate in numbered if fold(candidate) not in taken)


def _roman(number: int) -> str:
    numeral = ""
    for value, letters in _NUMERALS:
        times, number = divmod(number, value)
        numeral += letters * times
    return numeral
