"""list_events: everything that happened, to every player, in one order."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_core import to_json

from mcp_npc_tasks.calls.arguments import Arguments, Reference, about
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Refusal, Reply
from mcp_npc_tasks.players.events import number_events, read_events, sift_events

_PAGE = 100
_PAGE_BYTES = 100_000
_SIFTED = 10_000  # the most events that one call with a filter looks through


class Since(Arguments):
    after: Annotated[
        int,
        Field(ge=0),
        about("The last event id that you have. Default 0.", "已读到的最后一个事件 id。默认 0。"),
    ] = 0
    stamp: Annotated[
        str,
        Field(max_length=64),
        about("That event's stamp, to notice a restore.", "该事件的 stamp，用于发现数据库被恢复。"),
    ] = ""
    of_player: Annotated[Reference, about("Only this player's events.", "只要该玩家的事件。")] = ""
    types: Annotated[
        Sequence[Reference], Field(max_length=50), about("Only these types.", "只要这些类型。")
    ] = ()


class Feed(Reply):
    status: Literal["ok"] = "ok"
    events: Sequence[dict[str, Any]]
    next_after: int
    next_stamp: str | None = None
    has_more: bool


async def list_events(call: Call, sent: Since) -> Feed:
    among = _SIFTED if sent.of_player or sent.types else _PAGE
    await number_events(call.tx, sent.after, among + 1)
    if sent.after:
        known = await read_events(call.tx, sent.after - 1, 1)
        if not known or sent.stamp not in ("", known[0]["stamp"]):
            raise await _another_history(call, sent.after)
    events, reached = await sift_events(
        call.tx, sent.after, among, _PAGE, sent.of_player, sent.types
    )
    sizes = accumulate(len(to_json(event)) + 1 for event in events)
    page = events[: max(1, sum(size <= _PAGE_BYTES for size in sizes))]
    if len(page) < len(events):
        reached = page[-1]["id"]
    edge = await read_events(call.tx, reached - 1, 2) if reached else []
    return Feed(
        events=page,
        next_after=reached,
        next_stamp=edge[0]["stamp"] if edge else None,
        has_more=len(edge) > 1,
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
