"""Headings that reach into nested JSON (`cost.unit`) or combine fields (`{count} {unit}`)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from mcp_npc_tasks.world.pack import cells

_FIELD = re.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True)
class Formula:
    text: str
    column: str

    @cached_property
    def _paths(self) -> list[str]:
        return _FIELD.findall(self.text) or [self.text]

    def roots(self, keys: Mapping[str, object]) -> list[str]:
        """The keys, or headings, at which its paths start."""
        return [path if path in keys else path.partition(".")[0] for path in self._paths]

    def value(self, record: Mapping[str, object]) -> object:
        """None, where the record lacks one of its fields."""
        values = {path: _follow(record, path) for path in self._paths}
        if any(map(cells.says_nothing, values.values())):
            return None
        if self.text in values:
            return values[self.text]
        if nested := [value for value in values.values() if isinstance(value, dict | list)]:
            return nested[0]  # refused by the column, where it takes a single value
        return _FIELD.sub(lambda field: str(_plain(values[field[1]])), self.text)


def is_formula(heading: str) -> bool:
    return "." in heading or "{" in heading


def _plain(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _follow(value: object, path: str) -> object:
    """In a list, a number picks one entry, and a key is looked up in each."""
    if isinstance(value, dict) and path in value:
        return value[path]
    step, _, rest = path.partition(".")
    if isinstance(value, list) and not step.isdecimal():
        found = (_follow(entry, path) for entry in value if isinstance(entry, dict))
        return [entry for entry in found if entry is not None]
    if isinstance(value, list):
        value = value[int(step)] if int(step) < len(value) else None
    else:
        value = value.get(step) if isinstance(value, dict) else None
    return _follow(value, rest) if rest else value


def computed(formulas: list[Formula], record: Mapping[str, object]) -> dict[str, object]:
    """Of several formulas for one column, the first that has a value counts."""
    values: dict[str, object] = {}
    for formula in formulas:
        if values.get(formula.column) is None:
            values[formula.column] = formula.value(record)
    return values
