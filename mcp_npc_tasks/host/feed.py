"""list_events: everything that happened, to every player, in one order."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_core import to_json

from mcp_npc_tasks.calls.arguments import Arguments
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Refusal, Reply
from mcp_npc_tasks.players.events import read_events

_PAGE = 100
_PAGE_BYTES = 100_000


class Since(Arguments):
    after: Annotated[
        int, Field(ge=0, description="The last event id that you have. Default 0.")
    ] = 0
    stamp: Annotated[
        str, Field(max_length=64, description="That event's stamp, to notice a restore.")
    ] = ""


class Feed(Reply):
    status: Literal["ok"] = "ok"
    events: Sequence[dict[str, Any]]
    next_after: int
    has_more: bool


async def list_events(call: Call, sent: Since) -> Feed:
    # The event that the host has comes too, to show that the feed is still the one that it read.
    events = await read_events(call.tx, max(sent.after - 1, 0), _PAGE + 2)
    if sent.after:
        known = events.pop(0) if events else None
        if known is None or sent.stamp not in ("", known["stamp"]):
            raise await _another_history(call, sent.after)
    sizes = accumulate(len(to_json(event)) + 1 for event in events[:_PAGE])
    page = events[: max(1, sum(size <= _PAGE_BYTES for size in sizes))]
    return Feed(
        events=page,
        next_after=page[-1]["id"] if page else sent.after,
        has_more=len(events) > len(page),
        next=call.say("Pass next_after as after.", "下次调用时把 next_after 作为 after。"),
    )


async def _another_history(call: Call, after: int) -> Refusal:
    return Refusal(
        "state_conflict",
        call.say(
            f"This database does not have your event {after}: it was restored or replaced.",
            f"此数据库中没有你读到的事件 {after}：数据库已被恢复或更换。",
        ),
        call.say(
            "Go back to an event whose stamp still matches, or to after=0, and read on from there.",
            "请退回到 stamp 仍然一致的事件，或退回到 after=0，再从那里继续读取。",
        ),
    )
