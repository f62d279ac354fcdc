"""Whole numbers and prices, read only where they can mean one thing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from mcp_npc_tasks.world.model import MAX_PRICE
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.pack import cells
from mcp_npc_tasks.world.pack.report import Unreadable, quoted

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


@dataclass(frozen=True)
class Numbers:
    thousands_separator: str | None
    price_units: Mapping[str, int]  # folded, each with its worth in gold

    def whole(self, cell: object, low: int, high: int) -> int:
        return _within(self._amount(cell, units=None), cell, low, high)

    def price(self, cell: object) -> int:
        return _within(self._amount(cell, self.price_units), cell, 0, MAX_PRICE)

    def _amount(self, cell: object, units: Mapping[str, int] | None) -> Fraction | int:
        written = cells.text(cell)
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
            raise Unreadable(
                f"{quoted(written)} has the unknown unit {quoted(unit)}; remove it, or say in "
                f'world.toml what one is worth in gold: price_units = {{ "{unit}" = 1 }}'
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
            raise Unreadable(
                f"{quoted(written)} could be {readings[mark]} or a decimal; write plain digits, "
                f'or put thousands_separator = "{mark}" at the top of world.toml'
            )
        return readings.popitem()[1]


def _within(amount: Fraction | int, cell: object, low: int, high: int) -> int:
    if amount.denominator != 1:
        raise Unreadable(f"{quoted(cell)} is not a whole number; round it, or use a smaller unit")
    if not low <= amount <= high:
        raise Unreadable(f"{quoted(cells.text(cell))} is out of range; use {low:,} to {high:,}")
    return int(amount)
