"""What a cell says: a name, prose, a list, yes or no, a number or a price."""

import datetime
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from mcp_npc_tasks.world.faults import Unexplained, Unreadable, quoted
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, MAX_PRICE
from mcp_npc_tasks.world.names import fold

MAX_COUNT = 1_000_000
MAX_TEXT_LENGTH = 1_000
_PADDING = " \t\r\n\xa0\u3000\u200b\ufeff"
# With the characters that reorder a line, and the halves of a pair that JSON can leave alone.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SEPARATOR = re.compile(r"[;；|｜、\n]")
_COMMA = re.compile(r"[,，]")
_FORMULA_ERROR = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!|NAME\?)")
# Unreal exports a text as a macro, whose last argument is the text itself.
_STRING = r'"((?:[^"\\]|\\.)*+)"'
_UNREAL_TEXT = re.compile(rf"(?:NSLOC|LOC|INV)TEXT\((?:{_STRING}, ?){{0,2}}{_STRING}\)")
_NOTHING = frozenset(["", "-", "–", "—", "n/a", "na", "null", "none", "无"])
_YES = frozenset(["yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "√", "是", "真"])
_NO = frozenset(["no", "n", "false", "f", "0", "0.0", "否", "不是", "假"])
_LONGEST = 40
_EXPONENT = re.compile(r"\d(?:[.,]\d{1,15})?[eE][+-]?\d{1,2}")
_AMOUNT = re.compile(r"(?P<before>[^\d.,+-]*)(?P<number>[+-]?\d(?:[\d.,'’ ]*\d)?)(?P<after>\D*)")
# For each thousands separator, a number written with it and the other mark for decimals.
_NOTATIONS = {
    separator: re.compile(
        rf"([+-]?(?:\d+|[1-9]\d{{0,2}}(?:[{separator}'’ ]\d{{3}})+))(?:[{point}](\d+))?"
    )
    for separator, point in (",.", ".,")
}


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip(_PADDING))


def says_nothing(cell: object) -> bool:
    return cell.strip(_PADDING).lower() in _NOTHING if isinstance(cell, str) else cell in (None, [])


def is_error(cell: str) -> bool:
    return cell[:1] == "#" and _FORMULA_ERROR.fullmatch(cell) is not None


def text(cell: object) -> str:
    if isinstance(cell, str):
        if is_error(cell):
            raise Unreadable(f"{cell} is a formula's error; repair the formula")
        if (macro := _UNREAL_TEXT.fullmatch(cell := cell.strip(_PADDING))) is None:
            return cell
        return re.sub(r"\\(.)", lambda m: {"n": "\n", "r": "", "t": " "}.get(m[1], m[1]), macro[2])
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, int | float):
        return str(cell)
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        raise Unreadable(f"{cell} is a date or time; format the cell as text and type it again")
    raise Unreadable(f"{quoted(cell)} is not a single value; write one word or number")


def prose(cell: object) -> str:
    """A text, or a list of paragraphs."""
    if isinstance(cell, list):
        cell = "\n".join(text(paragraph) for paragraph in cell if not is_blank(paragraph))
    written = text(cell).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return _checked(written, MAX_TEXT_LENGTH)


def name(cell: object) -> str:
    written = _checked(text(cell), MAX_NAME_LENGTH)
    if "\n" in written or "\t" in written:
        raise Unreadable(f"{quoted(written)} holds a line break or a tab; remove it")
    if not (tidy := " ".join(written.split())):
        raise Unreadable("it is empty; write a name, or remove the entry")
    return tidy


def names(cell: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name(part) for part in parts(cell)))


def flag(cell: object) -> bool:
    word = fold(text(cell))
    if word not in _YES and word not in _NO:
        raise Unreadable(f"{quoted(cell)} is neither yes nor no; write one of the two")
    return word in _YES


def parts(cell: object, is_known: Callable[[str], bool] | None = None) -> list[str]:
    """The entries of a list. A comma may be part of a name, so it separates only what is not a
    known name or, where any name will do, only in a cell that has no other separator."""
    if isinstance(cell, dict):
        return [f"{key}:{text(count)}" for key, count in cell.items()]
    if isinstance(cell, list):
        return [_json_entry(entry) for entry in cell if not is_blank(entry)]
    whole = text(cell)
    if is_known and is_known(whole):
        return [whole]
    pieces = _SEPARATOR.split(whole)
    if is_known:
        pieces = [
            p for piece in pieces for p in ([piece] if is_known(piece) else _COMMA.split(piece))
        ]
    elif len(pieces) == 1:
        pieces = _COMMA.split(whole)
    return [piece.strip(_PADDING) for piece in pieces if not is_blank(piece)]


def _json_entry(entry: object) -> str:
    if isinstance(entry, dict):
        for key in ("item_name", "item", "name"):
            if entry.keys() - {"count"} == {key}:
                return f"{text(entry[key])}:{text(entry.get('count', 1))}"
    return text(entry)


def _checked(written: str, longest: int) -> str:
    if len(written) > longest:
        raise Unreadable(f"{quoted(written)} has {len(written):,} characters; keep to {longest:,}")
    if control := _CONTROL.search(written):
        code = f"U+{ord(control[0]):04X}"
        raise Unreadable(f"{quoted(written)} holds the control character {code}; remove it")
    return written


@dataclass(frozen=True)
class Numbers:
    """Reads whole numbers and prices, but only where they can mean one thing."""

    thousands_separator: str | None
    price_units: Mapping[str, int]  # folded, each with its worth in gold

    def whole(self, cell: object, low: int, high: int) -> int:
        return _within(self._amount(cell, units=None), cell, low, high)

    def rounded_up(self, cell: object, high: int) -> int:
        return _within(math.ceil(self._amount(cell, units=None)), cell, 0, high)

    def price(self, cell: object) -> int:
        return _within(self._amount(cell, self.price_units), cell, 0, MAX_PRICE)

    def _amount(self, cell: object, units: Mapping[str, int] | None) -> Fraction | int:
        written = text(cell)
        if len(written) <= _LONGEST and written.isdecimal():
            return int(written)
        if isinstance(cell, float) and abs(cell) <= MAX_PRICE:
            # A formula such as 100 * 1.1 leaves a trace in the last binary digits.
            return Fraction(f"{cell:.6f}")
        if _EXPONENT.fullmatch(written):
            return Fraction(written.replace(",", "."))
        match = _AMOUNT.fullmatch(fold(written)) if len(written) <= _LONGEST else None
        unit = (match["before"] + match["after"]).strip() if match else ""
        if not match or (unit and units is None):
            raise Unreadable(f"{quoted(written)} is not a number; write it in plain digits")
        if units is None or not unit:
            return self._number(match["number"])
        if unit not in units:
            raise Unexplained(
                f"{quoted(written)} has the unknown unit {quoted(unit)}; remove it, or say in "
                f'world.toml what one is worth in gold: price_units = {{ "{unit}" = 1 }}',
                lacking=f"unit {unit}",
            )
        return self._number(match["number"]) * units[unit]

    def _number(self, written: str) -> Fraction:
        readings = {
            separator: Fraction(re.sub(r"[^\d+-]", "", match[1]) + "." + (match[2] or "0"))
            for separator, notation in _NOTATIONS.items()
            if (match := notation.fullmatch(written))
        }
        if self.thousands_separator in readings:
            return readings[self.thousands_separator]
        if not readings:
            raise Unreadable(f"{quoted(written)} is not a number; write it in plain digits")
        if len(set(readings.values())) > 1:
            mark = "," if "," in written else "."
            raise Unexplained(
                f"{quoted(written)} could be {readings[mark]} or a decimal; write plain digits, "
                f'or put thousands_separator = "{mark}" at the top of world.toml',
                lacking="thousands_separator",
            )
        return readings.popitem()[1]


def _within(amount: Fraction | int, cell: object, low: int, high: int) -> int:
    if amount.denominator != 1:
        raise Unreadable(f"{quoted(cell)} is not a whole number; round it, or use a smaller unit")
    if not low <= amount <= high:
        raise Unreadable(f"{quoted(text(cell))} is out of range; use {low:,} to {high:,}")
    return int(amount)
