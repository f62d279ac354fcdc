"""From what a handler returns or raises to the one JSON object that a caller gets."""

from typing import Any, get_args

from pydantic_core import to_jsonable_python
from wcwidth import wcwidth

from mcp_npc_tasks.calls.replies import Refusal, RefusalStatus

Json = dict[str, Any]

HINT_COLUMNS = 24
_REFUSALS = frozenset(get_args(RefusalStatus))


def to_json_object(value: object) -> Json:
    result: Json = to_jsonable_python(value, exclude_none=True, by_alias=True)
    return result


def refusal_reply(refusal: Refusal) -> Json:
    details = {key: value for key, value in refusal.details.items() if value is not None}
    return to_json_object(
        {"status": refusal.status, "message": refusal.message, **details, "next": refusal.next}
    )


def is_refusal(reply: Json) -> bool:
    return reply["status"] in _REFUSALS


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
