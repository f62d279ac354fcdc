"""Numbers as people write them in a sentence: 5,000, 20k, 1.5万, 两万五千, twelve."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

_DIGITS = {c: n for n, cs in enumerate(["零〇", "一", "二两", *"三四五六七八九"]) for c in cs}
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "w": 10_000, "k": 1000}
_UNITS |= {"hundred": 100, "thousand": 1000}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}

MEASURE_WORDS = "个件把份瓶枚颗块支张套盒罐袋箱发条只根片本包顶双副点"
_WORD = "|".join(sorted([*_WORDS, "hundred", "thousand"], key=len, reverse=True))
_NUMBER = re.compile(
    r"(?P<digits>(?<![0-9])(?:[0-9]{1,3}(?:,[0-9]{3}(?![0-9])){1,5}|[0-9]{1,18})(?:\.[0-9]{1,6})?)"
    r"(?:\s?(?P<unit>[千万]|(?:k|w|thousand)(?![a-z]))(?P<tail>(?<=万)[0-9]千)?)?"
    rf"|(?P<chinese>[一二两三四五六七八九十][{''.join(_DIGITS)}十百千万]*)"
    rf"|(?P<english>\b(?:{_WORD})(?:(?:[ -]|(?<=d) and )(?:{_WORD}))*\b)"
)


@dataclass(frozen=True, slots=True)
class Number:
    start: int
    end: int
    value: Fraction | int


def numbers_in(text: str) -> Iterator[Number]:
    """Takes folded text."""
    for match in _NUMBER.finditer(text):
        value: Fraction | int
        if match["digits"]:
            value = Fraction(match["digits"].replace(",", "")) * _UNITS.get(match["unit"], 1)
            value += 1000 * int((match["tail"] or "0")[0])
        elif match["english"]:
            value = _english(match["english"])
        elif text.startswith(("一点", "一些", "一起", "一并", "一共"), match.start()):
            continue  # "a little", "some", "together", "in all"
        else:
            value = _chinese(match["chinese"])
        yield Number(match.start(), match.end(), value)


def _english(phrase: str) -> int:
    total = group = 0
    for word in re.split("[ -]", phrase):
        if word == "thousand":
            total, group = total + (group or 1) * 1000, 0
        else:
            group = (group or 1) * 100 if word == "hundred" else group + _WORDS.get(word, 0)
    return total + group


def _chinese(phrase: str) -> int:
    total = group = digit = 0
    for character in phrase:
        if character in _DIGITS:
            digit = _DIGITS[character]
        elif character == "万":
            total, group, digit = total + (group + digit) * 10_000, 0, 0
        else:
            group, digit = group + (digit or 1) * _UNITS[character], 0
    if len(phrase) > 2 and phrase[-2] in _UNITS:
        digit *= _UNITS[phrase[-2]] // 10  # 两万五 is 25,000
    return total + group + digit
