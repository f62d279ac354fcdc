"""Reading a JSON-RPC message as games write it, on any transport, or saying why it cannot be read.

The SDK would name no cause and, past Python's limits on depth and digits, no id either, which
leaves the client waiting for ever.
"""

import codecs
import re
from typing import Any

from mcp import types
from pydantic import ValidationError
from pydantic_core import from_json

_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')
_ID = rb'"id"\s*:\s*(-?[0-9]{1,18}|"[^"\\]{0,200}")\s*'
_PLAIN_MEMBER = rb'\s*"(?:jsonrpc|method)"\s*:\s*"[^"]{0,200}"\s*'
_ID_FIRST = re.compile(rb"\s*\{(?:" + _PLAIN_MEMBER + rb",)*\s*" + _ID + rb",")
_ID_LAST = re.compile(_ID + rb"(?:," + _PLAIN_MEMBER + rb")*\}\s*\Z")
_EXAMPLE = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"...","arguments":{}}}'


class UnreadableError(Exception):
    def __init__(self, code: int, cause: str, advice: str, message: object) -> None:
        text = f"The request cannot be read: {cause}. Nothing changed. {advice}"
        super().__init__(text)
        error = types.ErrorData(code=code, message=text)
        self.answer = types.JSONRPCError(jsonrpc="2.0", id=_request_id(message), error=error)


def read_message(sent: bytes) -> dict[str, Any]:
    """The message in a form that the SDK accepts. Raises UnreadableError if there is none."""
    sent = sent.removeprefix(codecs.BOM_UTF8)
    try:
        message = from_json(sent)
    except ValueError as error:
        advice = (
            "Send it again as valid JSON in UTF-8, with no half of a surrogate pair, "
            "no very deep nesting and no endless number."
        )
        raise UnreadableError(types.PARSE_ERROR, str(error), advice, _envelope(sent)) from None
    if isinstance(message, dict):
        _mend_lua_habits(message)
    if cause := _fault(message):
        raise UnreadableError(types.INVALID_REQUEST, cause, f"A call is {_EXAMPLE}.", message)
    return dict(message)


def too_long(start: bytes, end: bytes, limit: str) -> UnreadableError:
    """The refusal of a message of which only the two ends were kept. Its id is in one of them."""
    found = _ID_FIRST.match(start) or _ID_LAST.search(end)
    message = _envelope(b'{"id":%b}' % found[1]) if found else None
    advice = "Send less in one call."
    return UnreadableError(types.INVALID_REQUEST, f"it is larger than {limit}", advice, message)


def _mend_lua_habits(message: dict[str, Any]) -> None:
    """Lua writes the id 1 as 1.0, and an empty object as []."""
    if type(message.get("id")) is float and (whole := _request_id(message)) is not None:
        message["id"] = whole
    params = message.get("params")
    for holder, key in ((message, "params"), (params, "arguments"), (params, "_meta")):
        if isinstance(holder, dict) and holder.get(key) == []:
            holder[key] = {}


def _fault(message: object) -> str | None:
    if not isinstance(message, dict):
        return "it must be one JSON object, and not a batch"
    if "method" not in message and ("result" in message or "error" in message):
        return None  # a client's answer to a question of ours
    is_request = "id" in message and not str(message.get("method")).startswith("notifications/")
    if is_request and _request_id(message) is None:
        return '"id" must be a whole number or text'
    try:
        types.JSONRPCNotification.model_validate(message)  # a request, but for its id
    except ValidationError as error:
        return "; ".join(f'"{fault["loc"][0]}": {fault["msg"]}' for fault in error.errors())
    return None


def _request_id(message: object) -> int | str | None:
    sent = message.get("id") if isinstance(message, dict) else None
    if isinstance(sent, float) and sent.is_integer():
        return int(sent)
    return sent if type(sent) in (int, str) else None


def _envelope(sent: bytes) -> object:
    """The outermost object, with `null` for each object or list inside it."""
    kept, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(sent):
        if token[0] in (b"[", b"{"):
            if (depth := depth + 1) == 2:
                kept.append(sent[start : token.start()])
        elif token[0] in (b"]", b"}") and (depth := depth - 1) == 1:
            start = token.end()
    try:
        return from_json(b"null".join([*kept, sent[start:]]))
    except ValueError:
        return None
