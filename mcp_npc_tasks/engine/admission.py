"""The gate in front of every tool: checks arguments by its schema, and casts what loses nothing."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rapidfuzz import fuzz, process

from mcp_npc_tasks.calls.replies import Doubt, Rejection
from mcp_npc_tasks.engine.casts import UNSTORABLE, CastError, cast
from mcp_npc_tasks.engine.schemas import Schema
from mcp_npc_tasks.language import Language, Told
from mcp_npc_tasks.world.names import fold

MAX_BYTES = 256 * 1024
MAX_DEPTH = 16
_MOST_REPORTED = 20
_UNUSABLE = object()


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
        value = cast(value, schema)
    except CastError as error:
        return _invalid(admission, schema, path, error.complaint, **error.values)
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
        if "x-synonyms" in child and not given.keys() <= properties.keys():
            gather(given, key, child, prefix + key)
        if "x-keys-beside" in child:
            absent = given.get(key) is None or _means_absent(given[key], child)
            try:
                inner = {} if absent else dict(cast(given[key], child))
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
        complaint = Told("{path} was given different values (as {keys}); send only {path}.")
        _invalid(admission, schema, path, complaint, keys=keys)


def _array(admission: Admission, given: list[Any], schema: Schema, path: str) -> Any:
    longest, items = schema["maxItems"], schema["items"]
    too_long = Told("{path} has {count} entries; the limit is {longest}.")
    if not schema.get("x-independent"):
        if len(given) > longest:
            return _invalid(admission, schema, path, too_long, count=len(given), longest=longest)
        return [_value(admission, entry, items, f"{path}.{i}") for i, entry in enumerate(given)]
    entries = {
        index: _independent(admission, entry, items, f"{path}.{index}")
        for index, entry in enumerate(given[:longest])
    }
    if len(given) > longest:
        reason = admission.language.tell(too_long, path=path, count=len(given), longest=longest)
        admission.rejected.append(Rejection(f"{path}.{longest}", "needs_clarification", reason))
    admission.positions[path] = [i for i, entry in entries.items() if entry is not _UNUSABLE]
    return [entries[index] for index in admission.positions[path]]


def _independent(admission: Admission, value: Any, schema: Schema, path: str) -> Any:
    earlier = len(admission.doubts)
    value = _value(admission, value, schema, path)
    if not (own := admission.doubts[earlier:]):
        return value
    del admission.doubts[earlier:]
    tell = admission.language.tell
    reasons = (doubt.reason or tell("{path} is missing.", path=doubt.key) for doubt in own)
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


def _invalid(
    admission: Admission, schema: Schema, path: str, complaint: Told, **values: object
) -> object:
    reason = admission.language.tell(complaint, path=path, **values)
    admission.doubts.append(Doubt(path, _question(admission, schema, path), reason))
    return _UNUSABLE


def _question(admission: Admission, schema: Schema, path: str) -> str:
    question = schema.get("x-ask", Told("What should {path} be?"))
    return admission.language.tell(question, path=path)
