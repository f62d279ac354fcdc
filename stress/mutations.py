"""Damage to a JSON value: its types, depth, size, characters and numbers."""

import copy
import json
from collections.abc import Iterator
from random import Random
from typing import Any

_EDGES = (0, 2**15, 2**31, 2**53, 2**63, 2**64, 10**6, 10**12, 10**15, 10**30, 10**400)
NUMBERS = (
    *(sign * edge + step for edge in _EDGES for sign in (1, -1) for step in (-1, 0, 1)),
    *(2, 3, 7, 100, 1440, 0.5, -0.0, 3.0, 1e18, 1e308, 5e-324),
    *map(float, ("nan", "inf", "-inf")),
)
CHARACTERS = (
    *("\x00", "\ud800", "\udfff", "\udc80", "\uffff", "\ufeff", "\u202e", "\u200b", "\u2028"),
    *("\n", "\r", "\t", "\x1b", "\x1c", "\x85", "\u3000", "\u0301", "😀", "ß", "İ", "\ufdfa"),
    *("²", "½", "٣", "３", "①", "万", "两", "'", '"', "\\", "%", "%s", "{0}", "{", "$1", ":", "#"),
    *("(", "[", "【", "*", ";", ",", "=", "-", ".", " x", "<", "&"),
)
TEXTS = (
    *("", " ", "null", "true", "NaN", "inf", "0", "-1", "00", "1e9", "1e999999", "0.0", "1_000"),
    *("9" * 15, "9" * 19, "9" * 32, "0." + "0" * 29 + "1", "9" * 5000, "1.5k", "九" * 30 + "亿"),
    *("[]", "{}", "[null]", "[[]]", '["\\ud800"]', '{"\\u0000":1}', "[1e999]", "[" * 500),
    *("0m", "1m", "365d", "366d", "9" * 30 + "d", "0001-01-01", "9999-12-31", "2027-02-30"),
    *("0001-01-01T00:00+23:59", "9999-12-31T23:59:59-23:59", "2027-W05", "24:00", "99:99"),
    *("player:", "npc:", "companion:", "table:", "world", "everyone", "$PC", "gold", "xp"),
    *("'; --", "../x", ".", "=1+1"),
)
_OTHERS: tuple[Any, ...] = (None, True, False, [], {}, [None], [[]], [{}], {"": None})
_LENGTHS = (*(n + step for n in (32, 64, 80, 128, 160, 200, 300, 500, 1000) for step in (0, 1)),)


def mutated(value: Any, random: Random) -> Any:
    """A copy, with one change somewhere inside."""
    root = [copy.deepcopy(value)]
    places = list(_places(root[0], 6)) or [(root, 0)]
    holder, key = random.choice(places)
    roll = random.random()
    if holder is root and isinstance(value, dict):
        root[0][random.choice(TEXTS + CHARACTERS)] = changed(None, random)
    elif roll < 0.07 and holder is not root:
        del holder[key]
    elif roll < 0.12 and isinstance(holder, dict):
        holder[changed_text(str(key), random)] = holder.pop(key)
    elif roll < 0.2:
        other, other_key = random.choice(places)
        holder[key] = copy.deepcopy(other[other_key])
    else:
        holder[key] = changed(holder[key], random)
    return root[0]


def changed(value: Any, random: Random) -> Any:
    """Most often of the same type, since that gets past the gate to the rules."""
    if random.random() < 0.75:
        if isinstance(value, str):
            return changed_text(value, random)
        if type(value) is int:
            return random.choice(NUMBERS)
        if isinstance(value, list):
            return (value or [None]) * random.choice([0, 2, 2, 3, 4, 8, 9, 12, 20, 21, 200])
    match random.randrange(6):
        case 0:
            return random.choice(NUMBERS)
        case 1:
            return random.choice(TEXTS)
        case 2:
            return json.dumps(value)
        case 3:
            for _ in range(random.choice([1, 1, 2, 14, 15, 16, 17, 100])):
                value = random.choice([[value], {"a": value}])
            return value
    return copy.deepcopy(random.choice(_OTHERS))


def changed_text(text: str, random: Random) -> str:
    at, odd = random.randint(0, len(text)), random.choice(CHARACTERS)
    match random.randrange(8):
        case 0 | 1:
            return text[:at] + odd + text[at:]
        case 2 | 3:
            return random.choice(TEXTS)
        case 4:
            return random.choice([text.upper(), f" {text} ", text[:at], odd])
        case 5:
            return text.rstrip("0123456789") + random.choice(TEXTS)
        case 6:
            return f"{random.choice(TEXTS)} {text}"
    length = random.choice([4000, 300_000] if random.random() < 0.1 else _LENGTHS)
    unit = random.choice([text or "a", odd, "9", "1,", "两", " "])
    return (unit * (length // len(unit) + 1))[:length]


def _places(value: Any, depth: int) -> Iterator[tuple[Any, Any]]:
    if depth and isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 200)):
            yield value, key
            yield from _places(value[key], depth - 1)
