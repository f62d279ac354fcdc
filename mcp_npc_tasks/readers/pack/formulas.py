"""Headings that reach into nested JSON (`cost.unit`) or combine fields (`{count} {unit}`)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from mcp_npc_tasks.readers.pack import cells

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
        """None, where the record lacks one of its fields. Lists give a text for each place."""
        values = {path: follow(record, path) for path in self._paths}
        if self.text in values:
            found = values[self.text]
            found = values_in(found) if isinstance(found, list) else found
            return None if cells.says_nothing(found) else found
        lists = {path: value for path, value in values.items() if isinstance(value, list)}
        if not lists:
            return self._filled(values)
        places = zip(*lists.values(), strict=False)
        texts = (self._filled(values | dict(zip(lists, place, strict=True))) for place in places)
        return [text for text in texts if text is not None] or None

    def _filled(self, values: Mapping[str, object]) -> object:
        if any(map(cells.says_nothing, values.values())):
            return None
        if nested := [value for value in values.values() if isinstance(value, dict | list)]:
            return nested[0]  # refused by the column, where it takes a single value
        return _FIELD.sub(lambda field: str(_plain(values[field[1]])), self.text)


def is_formula(heading: str) -> bool:
    return "." in heading or "{" in heading


def _plain(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def follow(value: object, path: str) -> object:
    """In a list, a number picks one entry, and a key is looked up in each."""
    if isinstance(value, dict) and path in value:
        return value[path]
    step, _, rest = path.partition(".")
    if isinstance(value, list) and not step.isdecimal():
        found = [follow(entry, path) for entry in value if isinstance(entry, dict)]
        return [inner for one in found for inner in (one if isinstance(one, list) else [one])]
    if isinstance(value, list):
        value = value[int(step)] if int(step) < len(value) else None
    else:
        value = value.get(step) if isinstance(value, dict) else None
    return follow(value, rest) if rest and value is not None else value


def values_in(found: object) -> list[object]:
    """A list's entries or a single value, without the absent ones."""
    return [one for one in (found if isinstance(found, list) else [found]) if one is not None]


def computed(formulas: list[Formula], record: Mapping[str, object]) -> dict[str, object]:
    """Of several formulas for one column, the first that has a value counts."""
    values: dict[str, object] = {}
    for formula in formulas:
        if values.get(formula.column) is None:
            values[formula.column] = formula.value(record)
    return values
