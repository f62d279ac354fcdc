"""list_events: everything that happened, to every player, in one order."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from mcp_npc_tasks.calls.arguments import Arguments
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Reply
from mcp_npc_tasks.players.events import read_events

_PAGE = 100


class Since(Arguments):
    after: Annotated[
        int, Field(ge=0, description="The last event id that you have. Default 0.")
    ] = 0


class Feed(Reply):
    status: Literal["ok"] = "ok"
    events: Sequence[dict[str, Any]]
    next_after: int
    has_more: bool


async def list_events(call: Call, sent: Since) -> Feed:
    events = await read_events(call.tx, sent.after, _PAGE + 1)
    page = events[:_PAGE]
    return Feed(
        events=page,
        next_after=page[-1]["id"] if page else sent.after,
        has_more=len(events) > _PAGE,
        next=call.say("Pass next_after as after.", "下次调用时把 next_after 作为 after。"),
    )
