"""Numbers as a language writes them: 5,000, 1.200, 20k, 1.5万, 两万五, zweitausend."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from mcp_npc_tasks.quests.words import wordlists
from mcp_npc_tasks.quests.words.mentions import LETTER, UNSPACED


@dataclass(frozen=True, slots=True)
class Number:
    start: int
    end: int
    value: Fraction | int


def numbers_in(text: str, language: str = "en") -> Iterator[Number]:
    """The numbers of a folded text. `language` is a tag, such as pt-BR."""
    return _notation(language).numbers_in(text)


class _Notation:
    def __init__(self, language: str) -> None:
        from babel import Locale, UnknownLocaleError, numbers

        try:
            locale = Locale.parse(language.replace("-", "_"))
        except (UnknownLocaleError, ValueError):
            locale = Locale("root")
        self._point = numbers.get_decimal_symbol(locale)
        group = re.escape(numbers.get_group_symbol(locale).replace("’", "'"))
        # A space groups digits in any language, and India groups them in pairs.
        digits = (
            rf"(?:\d{{1,3}}(?:{group}\d\d){{0,4}}(?:[{group} ]\d{{3}}(?!\d)){{1,5}}|\d{{1,18}})"
            rf"(?:{re.escape(self._point)}\d{{1,6}})?"
        )
        self._values = dict(wordlists.valued(language, "numbers"))

        def any_of(least: float, most: float = float("inf")) -> str:
            fitting = (word for word, value in self._values.items() if least <= value <= most)
            return "|".join(sorted(fitting, key=len, reverse=True)) or "(?!)"

        word, scale = any_of(0.5), any_of(100)
        self._piece = re.compile(f"{digits}|{any_of(0)}")
        # The digits of an id such as draft-7 count nothing.
        in_digits = (
            rf"(?<!\d)(?<!{LETTER}[-_]){digits}"
            rf"(?: ?(?:{scale})(?!{LETTER})(?:(?<={UNSPACED})\d{{1,4}}(?=[^\d.,]|$))?){{0,4}}"
        )
        in_words = (
            rf"(?:(?<!{LETTER})|(?={UNSPACED}))(?:{word})"
            rf"(?:(?:(?<={LETTER})[ -])?(?:(?:{any_of(0, 0)}) ?)?(?:{word})){{0,12}}"
            rf"(?:(?!{LETTER})|(?<={UNSPACED}))"
        )
        self._number = re.compile(f"{in_digits}|{in_words}")

    def numbers_in(self, text: str) -> Iterator[Number]:
        for match in self._number.finditer(text):
            # "k", "w" and "grand" are numbers only after another.
            if not re.fullmatch("[a-z]|grand", match[0]):
                yield Number(*match.span(), self._value(self._piece.findall(match[0])))

    def _value(self, pieces: list[str]) -> Fraction | int:
        parts: list[Fraction | int] = []
        for piece in pieces:
            if (value := self._values.get(piece)) is None:
                whole, _, fraction = piece.partition(self._point)
                parts.append(Fraction(re.sub(r"\D", "", whole) + "." + fraction))
            elif piece == "十" or (value >= 100 and str(value).rstrip("0") == "1"):
                smaller = sum(part for part in parts if part < value)
                parts = [*(part for part in parts if part >= value), (smaller or 1) * value]
            else:
                parts.append(value)
        if len(pieces) > 2 and pieces[-2] in "百千万" and 0 < parts[-1] < 10:
            parts[-1] *= self._values[pieces[-2]] // 10  # 两万五 is 25,000
        return sum(parts)


_notation = lru_cache(maxsize=32)(_Notation)
