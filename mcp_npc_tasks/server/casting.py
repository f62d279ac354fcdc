"""Casting one value to its declared type, where that loses nothing."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

from pydantic_core import from_json

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.server.schemas import Schema
from mcp_npc_tasks.world.names import fold

# For an integer with no bounds of its own. Sums of a million such values still fit in 64 bits.
MAX_INTEGER = 10**12
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,30})(?:\.0*)?")
# Neither database stores NUL, and no encoding carries half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class CastError(Exception):
    """Its text finishes a sentence that begins with the argument's key."""


def cast(value: Any, schema: Schema, language: Language) -> Any:
    """Objects and arrays come back with their contents as they were."""
    match schema["type"]:
        case "string":
            return _string(value, schema, language)
        case "integer":
            return _integer(value, schema, language)
        case "boolean":
            return _boolean(value, language)
        case "array":
            return _container(value, list, language.say("must be a list", "必须是列表"))
        case "object":
            return _container(value, dict, language.say("must be an object", "必须是对象"))
    raise TypeError(f"Admission has no cast to {schema['type']}.")


def _string(value: Any, schema: Schema, language: Language) -> str:
    if type(value) is int and abs(value) < 10**30:
        value = str(value)
    elif type(value) is float and math.isfinite(value):
        value = format(Decimal(repr(value)).normalize(), "f")
    if not isinstance(value, str):
        raise CastError(language.say("must be text", "必须是文本"))
    if "enum" in schema:
        return _choice(value, schema, language)
    if len(value) > (longest := schema["maxLength"]):
        raise CastError(
            language.say(
                f"has {len(value)} characters; the limit is {longest}",
                f"有 {len(value)} 个字符，上限为 {longest}",
            )
        )
    if UNSTORABLE.search(value):
        raise CastError(language.say("contains NUL or a broken character", "含有 NUL 或残缺的字符"))
    if "pattern" not in schema:
        return value
    if not re.fullmatch(pattern := schema["pattern"], value.strip()):
        raise CastError(language.say(f"must match {pattern}", f"必须符合 {pattern}"))
    return value.strip()


def _choice(value: str, schema: Schema, language: Language) -> str:
    if "x-vocabulary" in schema:
        found: str | None = schema["x-vocabulary"].find(value)
        found = found if found in schema["x-accepted"] else None
    else:
        spelling = fold(value)
        found = next((choice for choice in schema["enum"] if fold(choice) == spelling), None)
    if found is None:
        choices = ", ".join(schema["enum"])
        raise CastError(language.say(f"must be one of: {choices}", f"必须是以下之一：{choices}"))
    return found


def _integer(value: Any, schema: Schema, language: Language) -> int:
    if isinstance(value, str):
        if match := _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", value).strip()):
            value = int(match[1])
    elif type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not int:
        raise CastError(language.say("must be a whole number", "必须是整数"))
    low, high = schema.get("minimum", -MAX_INTEGER), schema.get("maximum", MAX_INTEGER)
    if not low <= value <= high:
        raise CastError(
            language.say(f"must be from {low} to {high}", f"必须在 {low} 到 {high} 之间")
        )
    return value


def _boolean(value: Any, language: Language) -> bool:
    if isinstance(value, str):
        value = {"true": True, "false": False}.get(fold(value))
    if not isinstance(value, bool):
        raise CastError(language.say("must be true or false", "必须是 true 或 false"))
    return value


def _container(value: Any, kind: type, complaint: str) -> Any:
    if isinstance(value, str):
        try:
            value = from_json(value.encode(), allow_inf_nan=False)
        except ValueError:
            raise CastError(complaint) from None
    if not isinstance(value, kind):
        raise CastError(complaint)
    return value
