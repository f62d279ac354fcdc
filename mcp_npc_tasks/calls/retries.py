"""Making a write safe to send twice: the same key gets the stored reply and does nothing."""

import hashlib
import json
from collections.abc import Awaitable, Callable
from typing import Any

import sqlalchemy as sa

from mcp_npc_tasks.calls.arguments import Arguments
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.store.declarations import Values, per_player
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import select, upsert

META_KEY = "npc-tasks/idempotency_key"
_LONGEST_KEY = 128


def _reply_if_known(row: Values, old: Values | None) -> object:
    """A save has the spent keys without their replies."""
    return old["reply"] if old and (old["digest"], old["at"]) == (row["digest"], row["at"]) else ""


stored_replies = sa.Table(
    "stored_replies",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("reply", sa.Text, nullable=False),
    sa.Column("at", sa.BigInteger, nullable=False),
    info=per_player(unsaved={"reply": _reply_if_known}),
)
_FIND = select(stored_replies, "player", "key")
_STORE = upsert(stored_replies, "digest", "reply", "at")  # a load may bring its own key


async def once(
    call: Call, arguments: Arguments, run: Callable[[], Awaitable[dict[str, Any]]]
) -> dict[str, Any]:
    """The key is the one in `_meta`, or else the tool's own `request_id` argument."""
    if (stored := await earlier_reply(call, arguments)) is not None:
        return stored
    reply = await run()
    if key := _key(call, arguments):
        row = {"player": call.caller.player, "key": key, "digest": _digest(call, arguments)}
        await call.tx.run(_STORE, **row, reply=json.dumps(reply, ensure_ascii=False), at=call.now)
    return reply


async def earlier_reply(call: Call, arguments: Arguments) -> dict[str, Any] | None:
    """The reply stored under this call's key. Refuses a key that another call has used."""
    key = _key(call, arguments)
    if not key or not (row := await call.tx.first(_FIND, player=call.caller.player, key=key)):
        return None
    if row["digest"] != _digest(call, arguments):
        name = key.partition(":")[2]
        raise Refusal(
            "state_conflict",
            call.tell("The key {name!r} was used for another call.", name=name),
            call.tell("Use a new key for a new call."),
        )
    return _stored_reply(call, row["reply"])


def _stored_reply(call: Call, text: str) -> dict[str, Any]:
    if not text:
        raise Refusal(
            "state_conflict",
            call.tell("This call was made before the loaded save."),
            call.tell("It is not done again. Read the state."),
        )
    reply: dict[str, Any] = json.loads(text)
    return reply


def part_key(key: str, number: int) -> str:
    """The key of one write among those that a composed call with this key makes."""
    return f"{hashlib.sha256(key.encode()).hexdigest()}/{number}"


async def earlier_parts(call: Call, key: str) -> list[dict[str, Any]]:
    """The replies of the writes that a composed call committed before it was cut off."""
    replies: list[dict[str, Any]] = []
    while row := await call.tx.first(
        _FIND, player=call.caller.player, key=f"meta:{part_key(key, len(replies))}"
    ):
        replies.append(_stored_reply(call, row["reply"]))
    return replies


def _key(call: Call, arguments: Arguments) -> str | None:
    from_game = key_in_meta(call)
    if not (name := from_game or getattr(arguments, "request_id", None)):
        return None
    return f"{'meta' if from_game else 'argument'}:{name}"  # a model cannot use up the game's keys


def _digest(call: Call, arguments: Arguments) -> str:
    sent = f"{call.tool} {call.caller.npc} {arguments.model_dump_json(exclude_defaults=True)}"
    return hashlib.sha256(sent.encode()).hexdigest()


def key_in_meta(call: Call) -> str | None:
    sent = call.meta.get(META_KEY)
    if sent is None:
        return None
    key = str(sent) if type(sent) in (str, int) else ""
    if not (0 < len(key) <= _LONGEST_KEY and key.isprintable()):
        raise Refusal(
            "needs_clarification",
            call.tell(
                "_meta {meta_key} must be 1 to {longest_key} printable characters.",
                meta_key=META_KEY,
                longest_key=_LONGEST_KEY,
            ),
            call.tell("The game must correct it and call again."),
        )
    return key
