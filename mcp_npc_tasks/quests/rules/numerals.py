"""Numbers as people write them in a sentence: 5,000, 20k, 1.5万, 两万五千, twelve."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

_DIGITS = {c: n for n, cs in enumerate(["零〇", "一", "二两", *"三四五六七八九"]) for c in cs}
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "w": 10_000, "k": 1000}
_UNITS |= {"亿": 10**8, "百万": 10**6, "千万": 10**7}
_UNITS |= {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_SCALES = ("dozen", "hundred", "thousand", "million", "billion")
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}

MEASURE_WORDS = "个件把份瓶枚颗块支张套盒罐袋箱发条只根片本包顶双副点头匹封柄捆卷串"
_WORD = "|".join(sorted([*_WORDS, *_SCALES], key=len, reverse=True))
_NUMBER = re.compile(
    r"(?P<digits>(?<![0-9])(?:[0-9]{1,3}(?:,[0-9]{3}(?![0-9])){1,5}|[0-9]{1,18})(?:\.[0-9]{1,6})?)"
    r"(?:\s?(?P<unit>[百千]?万|[百千亿]|(?:k|w|thousand|[mb]illion)(?![a-z]))"
    r"(?P<tail>(?<=万)[0-9]千)?)?"
    rf"|(?P<chinese>[一二两三四五六七八九十][{''.join(_DIGITS)}十百千万亿]*)"
    rf"|(?P<english>\b(?:(?:half )?a (?={'|'.join(_SCALES)}))?(?:{_WORD})"
    rf"(?:(?:[ -]|(?<=d) and )(?:{_WORD}))*\b)"
)
_MINUTES = {"min": 1, "minute": 1, "hour": 60, "day": 1440, "分钟": 1, "小时": 60, "天": 1440}
_TIME_UNIT = re.compile(
    r" ?个?(?P<half>半)?(?P<unit>(?:minute|min|hour|day)(?=s?\b)|分钟|小时|天)s?"
)
_UNNUMBERED_TIME = re.compile(r"(?P<half>half an hour|(?<!个)半个?小时)|(?<!half )\ban hour")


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


def durations_in(text: str) -> Iterator[Number]:
    """Lengths of time with their units, valued in minutes. Takes folded text."""
    for match in _UNNUMBERED_TIME.finditer(text):
        yield Number(match.start(), match.end(), 30 if match["half"] else 60)
    for number in numbers_in(text):
        if unit := _TIME_UNIT.match(text, number.end):
            count = number.value + (Fraction(1, 2) if unit["half"] else 0)
            yield Number(number.start, unit.end(), count * _MINUTES[unit["unit"]])


def _english(phrase: str) -> int:
    total = group = 0
    for word in re.split("[ -]", phrase):
        if word not in _SCALES:
            group += _WORDS.get(word, 0)
        elif _UNITS[word] < 1000:
            group = (group or 1) * _UNITS[word]
        else:
            total, group = total + (group or 1) * _UNITS[word], 0
    return (total + group) // (2 if phrase.startswith("half") else 1)


def _chinese(phrase: str) -> int:
    total = group = digit = 0
    for character in phrase:
        if character in _DIGITS:
            digit = _DIGITS[character]
        elif character in "万亿":
            total, group, digit = total + (group + digit) * _UNITS[character], 0, 0
        else:
            group, digit = group + (digit or 1) * _UNITS[character], 0
    if len(phrase) > 2 and phrase[-2] in _UNITS:
        digit *= _UNITS[phrase[-2]] // 10  # 两万五 is 25,000
    return total + group + digit
