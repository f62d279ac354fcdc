"""Reading one argument as its declared type, where that loses nothing."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

from pydantic_core import from_json

from mcp_npc_tasks.engine.schemas import Schema
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.world.names import fold

# For an integer with no bounds of its own. Sums of a million such values still fit in 64 bits.
MAX_INTEGER = 10**12
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,30})(?:\.0*)?")
# Neither database stores NUL, and no encoding carries half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class CastError(Exception):
    """A value does not fit its type. The complaint names the argument as `{path}`."""

    def __init__(self, complaint: Told, **values: object) -> None:
        super().__init__(complaint)
        self.complaint, self.values = complaint, values


def cast(value: Any, schema: Schema) -> Any:
    """Casts one value to its declared type, leaving the contents of an object or array."""
    match schema["type"]:
        case "string":
            return _string(value, schema)
        case "integer":
            return _integer(value, schema)
        case "boolean":
            return _boolean(value)
        case "array":
            return _container(value, list, Told("{path} must be a list."))
        case "object":
            return _container(value, dict, Told("{path} must be an object."))
    raise TypeError(f"Admission has no cast to {schema['type']}.")


def _string(value: Any, schema: Schema) -> str:
    if type(value) is int and abs(value) < 10**30:
        value = str(value)
    elif type(value) is float and math.isfinite(value):
        value = format(Decimal(repr(value)).normalize(), "f")
    if not isinstance(value, str):
        raise CastError(Told("{path} must be text."))
    if "enum" in schema:
        return _choice(value, schema)
    if len(value) > (longest := schema["maxLength"]):
        raise CastError(
            Told("{path} has {count} characters; the limit is {longest}."),
            count=len(value),
            longest=longest,
        )
    if UNSTORABLE.search(value):
        raise CastError(Told("{path} contains NUL or a broken character."))
    if "pattern" not in schema:
        return value
    if not re.fullmatch(pattern := schema["pattern"], value.strip()):
        raise CastError(Told("{path} must match {pattern}."), pattern=pattern)
    return value.strip()


def _choice(value: str, schema: Schema) -> str:
    if "x-vocabulary" in schema:
        found: str | None = schema["x-vocabulary"].find(value)
        found = found if found in schema["x-accepted"] else None
    else:
        spelling = fold(value)
        found = next((choice for choice in schema["enum"] if fold(choice) == spelling), None)
    if found is None:
        choices = ", ".join(schema["enum"])
        raise CastError(Told("{path} must be one of: {choices}."), choices=choices)
    return found


def _integer(value: Any, schema: Schema) -> int:
    if isinstance(value, str):
        if match := _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", value).strip()):
            value = int(match[1])
    elif type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not int:
        raise CastError(Told("{path} must be a whole number."))
    low, high = schema.get("minimum", -MAX_INTEGER), schema.get("maximum", MAX_INTEGER)
    if not low <= value <= high:
        raise CastError(Told("{path} must be from {low} to {high}."), low=low, high=high)
    return value


def _boolean(value: Any) -> bool:
    if isinstance(value, str):
        value = {"true": True, "1": True, "false": False, "0": False}.get(fold(value))
    elif value in (0, 1):
        value = bool(value)
    if not isinstance(value, bool):
        raise CastError(Told("{path} must be true or false."))
    return value


def _container(value: Any, kind: type, complaint: Told) -> Any:
    if isinstance(value, str):
        try:
            value = from_json(value.encode(), allow_inf_nan=False)
        except ValueError:
            raise CastError(complaint) from None
    if not isinstance(value, kind):
        raise CastError(complaint)
    return value
