"""The one gate in front of every tool, driven by that tool's schema at every depth."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rapidfuzz import fuzz, process

from mcp_npc_tasks.calls.replies import Doubt, Rejection
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.server.casting import UNSTORABLE, CastError, cast
from mcp_npc_tasks.server.schemas import Schema

MAX_BYTES = 256 * 1024
MAX_DEPTH = 16
_MOST_REPORTED = 20
_UNUSABLE = object()


@dataclass
class Admission:
    """The call may go on with `values` if there are no `doubts`."""

    language: Language
    values: dict[str, Any] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    positions: dict[str, list[int]] = field(default_factory=dict)


def admit(arguments: Mapping[str, Any], schema: Schema, language: Language) -> Admission:
    admission = Admission(language)
    if excess := _excess(arguments, language):
        question = language.say("Can you send less?", "能否精简后再发送？")
        admission.doubts.append(Doubt("arguments", question, excess))
    else:
        admission.values = _object(admission, arguments, schema, "")
    return admission


def printable(text: str) -> str:
    """A caller's unchecked text, made short and safe enough to quote in a reply."""
    return UNSTORABLE.sub("\ufffd", text[:64])


def _excess(arguments: Mapping[str, Any], language: Language) -> str | None:
    level: list[Any] = [arguments]
    for _ in range(MAX_DEPTH):
        children = (c for node in level for c in (node if type(node) is list else node.values()))
        if not (level := [child for child in children if type(child) in (dict, list)]):
            break
    else:
        return language.say(
            f"The arguments nest deeper than {MAX_DEPTH} levels.", f"参数嵌套超过 {MAX_DEPTH} 层。"
        )
    text = json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
    if len(text.encode(errors="replace")) > MAX_BYTES:
        limit = f"{MAX_BYTES // 1024} KB"
        return language.say(f"The arguments are larger than {limit}.", f"参数超过 {limit}。")
    return None


def _value(admission: Admission, value: Any, schema: Schema, path: str) -> Any:
    try:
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
    strangers = [printable(key) for key in given if key not in properties and key not in refused]
    room = _MOST_REPORTED - len(admission.ignored)
    admission.ignored += [prefix + key for key in strangers[:room]]
    # A strict model must name every key, so what it leaves alone arrives as [] or 0.
    # At the top those are always values: a game may report an empty inventory.
    padded = bool(prefix) and properties.keys() <= given.keys()
    kept = {}
    for key, child in properties.items():
        required, value = key in schema.get("required", ()), given.get(key)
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
            text = admission.language.say(*advice)
            admission.doubts.append(Doubt(prefix + key, text, text))
    return kept


def _array(admission: Admission, given: list[Any], schema: Schema, path: str) -> Any:
    longest, items = schema["maxItems"], schema["items"]
    too_long = admission.language.say(
        f"has {len(given)} entries; the limit is {longest}", f"有 {len(given)} 项，上限为 {longest}"
    )
    if not schema.get("x-independent"):
        if len(given) > longest:
            return _invalid(admission, schema, path, too_long)
        return [_value(admission, entry, items, f"{path}.{i}") for i, entry in enumerate(given)]
    entries = {
        index: _independent(admission, entry, items, f"{path}.{index}")
        for index, entry in enumerate(given[:longest])
    }
    if len(given) > longest:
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
    missing = admission.language.say("is missing", "缺失")
    reasons = (doubt.reason or _sentence(admission, doubt.key, missing) for doubt in own)
    admission.rejected.append(Rejection(path, "needs_clarification", " ".join(reasons)))
    return _UNUSABLE


def _means_absent(value: Any, schema: Schema) -> bool:
    return isinstance(value, str) and value.strip() in ("", "null") and "x-free-text" not in schema


def _is_padding(value: Any, schema: Schema) -> bool:
    if schema["type"] == "array":
        return type(value) is list and not value
    return type(value) is int and value == 0 and schema.get("minimum") == 1


def _missing(
    admission: Admission, schema: Schema, prefix: str, key: str, strangers: list[str]
) -> None:
    question = _question(admission, schema, prefix + key)
    near = process.extractOne(
        key, strangers[:_MOST_REPORTED], scorer=fuzz.WRatio, processor=str.lower, score_cutoff=75
    )
    if near:
        question += admission.language.say(
            f" ({near[0]} was sent: did you mean {key}?)", f"（收到的是 {near[0]}，是否指 {key}？）"
        )
    admission.doubts.append(Doubt(prefix + key, question))


def _invalid(admission: Admission, schema: Schema, path: str, complaint: str) -> object:
    reason = _sentence(admission, path, complaint)
    admission.doubts.append(Doubt(path, _question(admission, schema, path), reason))
    return _UNUSABLE


def _sentence(admission: Admission, path: str, complaint: str) -> str:
    return admission.language.say(f"{path} {complaint}.", f"{path} {complaint}。")


def _question(admission: Admission, schema: Schema, path: str) -> str:
    wordings = schema.get("x-ask", (f"What should {path} be?", f"{path} 应该是什么？"))
    return admission.language.say(*wordings)
