"""The gate in front of every tool: checks arguments by its schema, and casts what loses nothing."""

import json
import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pydantic_core import from_json
from rapidfuzz import fuzz, process

from mcp_npc_tasks.calls.replies import Doubt, Rejection
from mcp_npc_tasks.engine.schemas import Schema
from mcp_npc_tasks.language import Language, Told
from mcp_npc_tasks.world.names import fold

MAX_BYTES = 256 * 1024
MAX_DEPTH = 16
_MOST_REPORTED = 20
_UNUSABLE = object()
# For an integer with no bounds of its own. Sums of a million such values still fit in 64 bits.
MAX_INTEGER = 10**12
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,30})(?:\.0*)?")
# Neither database stores NUL, and no encoding carries half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass
class Admission:
    """What admission found. The call may go on with `values` if there are no `doubts`."""

    language: Language
    originals: Mapping[str, str] = field(default_factory=dict)  # of names in other languages
    values: dict[str, Any] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    positions: dict[str, list[int]] = field(default_factory=dict)


def admit(
    arguments: Mapping[str, Any],
    schema: Schema,
    language: Language,
    originals: Mapping[str, str] | None = None,
) -> Admission:
    admission = Admission(language, originals or {})
    if excess := _excess(arguments, schema.get("x-max-bytes", MAX_BYTES), language):
        question = language.tell("Can you send less?")
        admission.doubts.append(Doubt("arguments", question, excess))
    else:
        admission.values = _object(admission, arguments, schema, "")
    return admission


def printable(text: str) -> str:
    """A caller's unchecked text, made short and safe enough to quote in a reply."""
    return UNSTORABLE.sub("\ufffd", text[:64])


def size_in_words(size: int) -> str:
    return f"{size // 1024} KB" if size < 2**20 else f"{round(size / 2**20, 1):g} MB"


def _excess(arguments: Mapping[str, Any], max_bytes: int, language: Language) -> str | None:
    level: list[Any] = [arguments]
    for _ in range(MAX_DEPTH):
        children = (c for node in level for c in (node if type(node) is list else node.values()))
        if not (level := [child for child in children if type(child) in (dict, list)]):
            break
    else:
        return language.tell(
            "The arguments nest deeper than {max_depth} levels.", max_depth=MAX_DEPTH
        )
    text = json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
    if len(text.encode(errors="replace")) > max_bytes:
        limit = size_in_words(max_bytes)
        return language.tell("The arguments are larger than {limit}.", limit=limit)
    return None


def _value(admission: Admission, value: Any, schema: Schema, path: str) -> Any:
    try:
        if admission.originals and isinstance(value, str) and not schema.get("x-free-text"):
            value = admission.originals.get(fold(value), value)
        value = cast(value, schema, admission.language)
    except CastError as error:
        return _invalid(admission, schema, path, str(error))
    if schema["type"] == "object":
        return _object(admission, value, schema, f"{path}.")
    if schema["type"] == "array":
        return _array(admission, value, schema, path)
    return value


def _object(
    admission: Admission, given: Mapping[str, Any], schema: Schema, prefix: str
) -> dict[str, Any]:
    properties, refused = schema["properties"], schema.get("x-refused", {})
    given = _in_declared_places(admission, given, properties, prefix)
    strangers = [printable(key) for key in given if key not in properties and key not in refused]
    room = _MOST_REPORTED - len(admission.ignored)
    admission.ignored += [prefix + key for key in strangers[:room]]
    # A strict model must name every key, so what it leaves alone arrives as [], 0 or false.
    # At the top those are always values: a game may report an empty inventory.
    # Keys that only some worlds have do not count: a caller may have been written without them.
    padded = bool(prefix) and all(
        key in given or child.get("x-hidden") or "x-shown-if" in child
        for key, child in properties.items()
    )
    kept = {}
    for key, child in properties.items():
        value = given.get(key)
        required = key in schema.get("required", ()) or any(
            given.get(other) and not _means_absent(given[other], properties[other])
            for other in child.get("x-needed-with", ())
        )
        blank = _means_absent(value, child) or (padded and _is_padding(value, child))
        if value is None or (blank and not required):
            if required:
                _missing(admission, child, prefix, key, strangers)
            continue
        admit_child = _independent if child.get("x-independent") else _value
        if (value := admit_child(admission, value, child, prefix + key)) is not _UNUSABLE:
            kept[key] = value
    for key, advice in refused.items():
        if given.get(key) is not None and not _means_absent(given[key], {}):
            text = admission.language.tell(advice)
            admission.doubts.append(Doubt(prefix + key, text, text))
    return kept


def _in_declared_places(
    admission: Admission, sent: Mapping[str, Any], properties: Mapping[str, Schema], prefix: str
) -> dict[str, Any]:
    """The object with each synonym and misplaced key moved to where the tool declares it."""
    given = dict(sent)

    def gather(holder: dict[str, Any], key: str, schema: Schema, path: str) -> None:
        spellings = {name.casefold() for name in (key, *schema.get("x-synonyms", ()))}
        strays = [name for name in given if name not in properties and name.casefold() in spellings]
        found = {path: holder.get(key)} | {prefix + name: given.pop(name) for name in strays}
        meant = {at: v for at, v in found.items() if v is not None and not _means_absent(v, schema)}
        if strays and meant:
            holder[key] = next(iter(meant.values()))
            _ask_if_different(admission, meant, schema, path)

    for key, child in properties.items():
        if "x-synonyms" in child:
            gather(given, key, child, prefix + key)
        if "x-keys-beside" in child:
            absent = given.get(key) is None or _means_absent(given[key], child)
            try:
                inner = {} if absent else dict(cast(given[key], child, admission.language))
            except CastError:
                continue  # reported when the object itself is admitted
            for inner_key, schema in child["properties"].items():
                gather(inner, inner_key, schema, f"{prefix}{key}.{inner_key}")
            if inner:
                given[key] = inner
    return given


def _ask_if_different(
    admission: Admission, values: Mapping[str, Any], schema: Schema, path: str
) -> None:
    """Compares values as they would be admitted, so "20" agrees with 20."""
    first, *others = (_value(Admission(admission.language), v, schema, "") for v in values.values())
    if any(other != first for other in others):
        keys = ", ".join(list(values)[:_MOST_REPORTED])
        complaint = admission.language.tell(
            "was given different values (as {keys}); send only {path}", keys=keys, path=path
        )
        _invalid(admission, schema, path, complaint)


def _array(admission: Admission, given: list[Any], schema: Schema, path: str) -> Any:
    longest, items = schema["maxItems"], schema["items"]
    too_long = len(given) > longest and admission.language.tell(
        "has {count} entries; the limit is {longest}", count=len(given), longest=longest
    )
    if not schema.get("x-independent"):
        if too_long:
            return _invalid(admission, schema, path, too_long)
        return [_value(admission, entry, items, f"{path}.{i}") for i, entry in enumerate(given)]
    entries = {
        index: _independent(admission, entry, items, f"{path}.{index}")
        for index, entry in enumerate(given[:longest])
    }
    if too_long:
        reason = _sentence(admission, path, too_long)
        admission.rejected.append(Rejection(f"{path}.{longest}", "needs_clarification", reason))
    admission.positions[path] = [i for i, entry in entries.items() if entry is not _UNUSABLE]
    return [entries[index] for index in admission.positions[path]]


def _independent(admission: Admission, value: Any, schema: Schema, path: str) -> Any:
    earlier = len(admission.doubts)
    value = _value(admission, value, schema, path)
    if not (own := admission.doubts[earlier:]):
        return value
    del admission.doubts[earlier:]
    missing = admission.language.tell("is missing")
    reasons = (doubt.reason or _sentence(admission, doubt.key, missing) for doubt in own)
    admission.rejected.append(Rejection(path, "needs_clarification", " ".join(reasons)))
    return _UNUSABLE


def _means_absent(value: Any, schema: Schema) -> bool:
    if schema.get("type") == "array" and value in (["null"], [None], '["null"]'):
        return True
    return isinstance(value, str) and value.strip() in ("", "null") and "x-free-text" not in schema


def _is_padding(value: Any, schema: Schema) -> bool:
    if schema["type"] == "array":
        return type(value) is list and not value
    if schema["type"] == "boolean":
        return value is False
    is_zero = schema["type"] == "integer" and type(value) is int and value == 0
    return is_zero and not schema.get("x-zero-counts")


def _missing(
    admission: Admission, schema: Schema, prefix: str, key: str, strangers: list[str]
) -> None:
    question = _question(admission, schema, prefix + key)
    near = process.extractOne(
        key, strangers[:_MOST_REPORTED], scorer=fuzz.WRatio, processor=str.lower, score_cutoff=75
    )
    if near:
        question += admission.language.tell(
            " ({near} was sent: did you mean {key}?)", near=near[0], key=key
        )
    admission.doubts.append(Doubt(prefix + key, question))


def _invalid(admission: Admission, schema: Schema, path: str, complaint: str) -> object:
    reason = _sentence(admission, path, complaint)
    admission.doubts.append(Doubt(path, _question(admission, schema, path), reason))
    return _UNUSABLE


def _sentence(admission: Admission, path: str, complaint: str) -> str:
    return admission.language.tell("{path} {complaint}.", path=path, complaint=complaint)


def _question(admission: Admission, schema: Schema, path: str) -> str:
    question = schema.get("x-ask", Told("What should {path} be?"))
    return admission.language.tell(question, path=path)


class CastError(Exception):
    """A value does not fit its type. The text finishes a sentence that begins with its key."""


def cast(value: Any, schema: Schema, language: Language) -> Any:
    """Casts one value to its declared type, leaving the contents of an object or array."""
    match schema["type"]:
        case "string":
            return _string(value, schema, language)
        case "integer":
            return _integer(value, schema, language)
        case "boolean":
            return _boolean(value, language)
        case "array":
            return _container(value, list, language.tell("must be a list"))
        case "object":
            return _container(value, dict, language.tell("must be an object"))
    raise TypeError(f"Admission has no cast to {schema['type']}.")


def _string(value: Any, schema: Schema, language: Language) -> str:
    if type(value) is int and abs(value) < 10**30:
        value = str(value)
    elif type(value) is float and math.isfinite(value):
        value = format(Decimal(repr(value)).normalize(), "f")
    if not isinstance(value, str):
        raise CastError(language.tell("must be text"))
    if "enum" in schema:
        return _choice(value, schema, language)
    if len(value) > (longest := schema["maxLength"]):
        raise CastError(
            language.tell(
                "has {count} characters; the limit is {longest}", count=len(value), longest=longest
            )
        )
    if UNSTORABLE.search(value):
        raise CastError(language.tell("contains NUL or a broken character"))
    if "pattern" not in schema:
        return value
    if not re.fullmatch(pattern := schema["pattern"], value.strip()):
        raise CastError(language.tell("must match {pattern}", pattern=pattern))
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
        raise CastError(language.tell("must be one of: {choices}", choices=choices))
    return found


def _integer(value: Any, schema: Schema, language: Language) -> int:
    if isinstance(value, str):
        if match := _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", value).strip()):
            value = int(match[1])
    elif type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not int:
        raise CastError(language.tell("must be a whole number"))
    low, high = schema.get("minimum", -MAX_INTEGER), schema.get("maximum", MAX_INTEGER)
    if not low <= value <= high:
        raise CastError(language.tell("must be from {low} to {high}", low=low, high=high))
    return value


def _boolean(value: Any, language: Language) -> bool:
    if isinstance(value, str):
        value = {"true": True, "1": True, "false": False, "0": False}.get(fold(value))
    elif value in (0, 1):
        value = bool(value)
    if not isinstance(value, bool):
        raise CastError(language.tell("must be true or false"))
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
