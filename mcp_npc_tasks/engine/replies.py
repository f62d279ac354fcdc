"""From what a handler returns or raises to the one JSON object that a caller gets."""

from typing import Any

from pydantic_core import to_json, to_jsonable_python
from wcwidth import wcwidth

from mcp_npc_tasks.calls.replies import Refusal

Json = dict[str, Any]

HINT_COLUMNS = 24


def to_json_object(value: object) -> Json:
    result: Json = to_jsonable_python(value, exclude_none=True, by_alias=True)
    return result


def refusal_reply(refusal: Refusal) -> Json:
    head = {"status": refusal.status, "message": refusal.message}
    reply: Json = _without_nulls(to_json_object(head | refusal.details | {"next": refusal.next}))
    return reply


def _without_nulls(value: Any) -> Any:
    """Drops the nulls that pydantic leaves in whatever is not inside a model."""
    if isinstance(value, dict):
        return {key: _without_nulls(child) for key, child in value.items() if child is not None}
    return [_without_nulls(child) for child in value] if isinstance(value, list) else value


def compact(reply: Json) -> str:
    """The reply as the text that a model reads."""
    return to_json(reply).decode()


def fit_hint(hint: str) -> str:
    """One line, cut to the width that a game's screen has for it."""
    kept, columns = [], 0
    for character in " ".join(hint.split()):
        if (width := wcwidth(character)) < 0:
            continue
        if (columns := columns + width) > HINT_COLUMNS:
            break
        kept.append(character)
    return "".join(kept)
