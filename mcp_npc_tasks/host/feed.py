"""list_events and list_payouts: all that happened, and what one player has earned, in order."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, Any

from pydantic import Field
from pydantic_core import to_json

from mcp_npc_tasks.calls.arguments import Arguments, Reference, about
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Ok, Refusal
from mcp_npc_tasks.players.events import number_events, read_events, sift_events, with_known_ids
from mcp_npc_tasks.players.payouts import payouts_after

_PAGE = 100
_PAGE_BYTES = 100_000
_SIFTED = 10_000  # the most events that one call with a filter looks through


class Since(Arguments):
    after: Annotated[int, Field(ge=0), about("The last event id that you have. Default 0.")] = 0
    stamp: Annotated[
        str, Field(max_length=64), about("That event's stamp, to notice a restore.")
    ] = ""
    of_player: Annotated[Reference, about("Only this player's events.")] = ""
    types: Annotated[Sequence[Reference], Field(max_length=50), about("Only these types.")] = ()


class Feed(Ok):
    events: list[dict[str, Any]]
    next_after: int
    next_stamp: str | None = None
    has_more: bool


class LastPaid(Arguments):
    after: Annotated[int, Field(ge=0), about("The id of the last payout applied. Default 0.")] = 0


class Payouts(Ok):
    payouts: list[dict[str, Any]]
    has_more: bool


async def list_payouts(call: Call, sent: LastPaid) -> Payouts:
    found = await payouts_after(call.tx, call.caller.player, sent.after, _PAGE + 1)
    page = _that_fit(await with_known_ids(call.tx, found[:_PAGE]))
    return Payouts(
        payouts=page,
        has_more=len(page) < len(found),
        next=call.tell(
            "Apply each in order, and keep its id with the inventory, to pass as after."
        ),
    )


def _that_fit(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    sizes = accumulate(len(to_json(entry)) + 1 for entry in entries)
    return entries[: max(1, sum(size <= _PAGE_BYTES for size in sizes))]


async def list_events(call: Call, sent: Since) -> Feed:
    among = _SIFTED if sent.of_player or sent.types else _PAGE
    last = await number_events(call.tx, sent.after, among + 1)
    known = await read_events(call.tx, sent.after - 1, 1) if sent.after else []
    if sent.after and (not known or sent.stamp not in ("", known[0]["stamp"])):
        raise await _another_history(call, sent.after)
    reached = min(sent.after + among, last)
    events = await sift_events(call.tx, sent.after, reached, _PAGE, sent.of_player, sent.types)
    page = _that_fit(events)
    if len(page) < len(events) or len(page) == _PAGE:
        reached = page[-1]["id"]
    edge = [event for event in (*known, *page[-1:]) if event["id"] == reached]
    if reached and not edge:
        edge = await read_events(call.tx, reached - 1, 1)
    return Feed(
        events=page,
        next_after=reached,
        next_stamp=edge[0]["stamp"] if edge else None,
        has_more=last > reached,
        next=call.tell("Pass next_after as after."),
    )


async def _another_history(call: Call, after: int) -> Refusal:
    return Refusal(
        "state_conflict",
        call.tell(
            "This database does not have your event {after}: it was restored or replaced.",
            after=after,
        ),
        call.tell(
            "Go back to an event whose stamp still matches, or to after=0, and read on from there."
        ),
    )
