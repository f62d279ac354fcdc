"""Numbers as a language writes them: 5,000, 1.200, 20k, 1.5万, 两万五, zweitausend."""

import re
from fractions import Fraction
from functools import lru_cache

from mcp_npc_tasks.quests.words.wordlists import entries

_NO_SPACES = "\u0e00-\u0eff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
_UNSPACED = f"[{_NO_SPACES}]"
LETTER = rf"[^\W\d_{_NO_SPACES}]"


def numbers_in(text: str, language: str = "en") -> list[tuple[str, Fraction | int]]:
    """The numbers of a folded text, each with its value. `language` is a tag, such as pt-BR."""
    own = notation(language)
    return [(written, own.value(written)) for written in own.pattern.findall(text)]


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
        self._values = {word: value for word, _, value in entries(language, "numbers")}

        def any_of(least: float, most: float = float("inf")) -> str:
            fitting = (word for word, value in self._values.items() if least <= value <= most)
            return "|".join(sorted(fitting, key=len, reverse=True)) or "(?!)"

        word, scale = any_of(0.5), any_of(100)
        self._piece = re.compile(f"{digits}|{any_of(0)}")
        # The k of "5 k points" or "5k点" begins a name.
        in_digits = (
            rf"(?<!\d)(?<!{LETTER}[-_]){digits}(?:(?! k\b| ?k{_UNSPACED}) ?(?:{scale})"
            rf"(?!{LETTER})(?:(?<={_UNSPACED})\d{{1,4}}(?=[^\d.,]|$))?){{0,4}}"
        )
        in_words = (
            # "k", "w" and "grand" are numbers only after another.
            rf"(?:(?<!{LETTER})|(?={_UNSPACED}))(?![kw]|grand)(?:{word})"
            rf"(?:(?:(?<={LETTER})[ -])?(?:(?:{any_of(0, 0)}) ?)?(?:{word})){{0,12}}"
            rf"(?:(?!{LETTER})|(?<={_UNSPACED}))"
        )
        self.pattern = re.compile(f"{in_digits}|{in_words}")

    def value(self, written: str) -> Fraction | int:
        pieces = self._piece.findall(written)
        parts: list[Fraction | int] = []
        for piece in pieces:
            if (value := self._values.get(piece)) is None:
                whole, _, fraction = piece.partition(self._point)
                whole = re.sub(r"\D", "", whole)
                parts.append(Fraction(f"{whole}.{fraction}") if fraction else int(whole))
            elif piece == "十" or (value >= 100 and str(value).rstrip("0") == "1"):
                smaller = sum(part for part in parts if part < value)
                parts = [*(part for part in parts if part >= value), (smaller or 1) * value]
            else:
                parts.append(value)
        if len(pieces) > 2 and pieces[-2] in "百千万" and 0 < parts[-1] < 10:
            parts[-1] *= self._values[pieces[-2]] // 10  # 两万五 is 25,000
        return sum(parts)


notation = lru_cache(maxsize=32)(_Notation)
