"""One turn at a time for each player, in the order of arrival, across every worker."""

import logging
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import anyio

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.composition import Composition
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.converse import tables
from mcp_npc_tasks.store.database import StorageError

logger = logging.getLogger(__name__)

MOST_IN_QUEUE = 16
_SPARE_SECONDS = 15  # for a turn's own calls
_POLL_SECONDS = 0.05

Shown = dict[str, str]  # by NPC, the seal of the offer in their last reply


@asynccontextmanager
async def in_order(composition: Composition, model_seconds: float) -> AsyncIterator[Shown | None]:
    """Runs the block once the player's earlier turns are over. It holds no transaction.

    A turn that had to wait is given what had been shown when it arrived.
    """
    with anyio.CancelScope(shield=True):  # a ticket that is stored must be handed back
        ticket, on_arrival = await composition.write(partial(_join, model_seconds))
    try:
        first = on_arrival is None
        while not first:
            await anyio.sleep(_POLL_SECONDS)
            first = await composition.read(partial(_is_first, ticket))
        yield on_arrival
    finally:
        with anyio.CancelScope(shield=True):
            await _leave(composition, ticket)


async def _join(model_seconds: float, call: Call) -> tuple[int, Shown | None]:
    # The machine's time, since the engine's clock may stand still.
    player, now = call.caller.player, int(time.time())
    await call.tx.run(tables.DROP_EXPIRED, player=player, now=now)
    ahead = await call.tx.all(tables.QUEUE, player=player, now=now)
    if len(ahead) >= MOST_IN_QUEUE:
        raise Refusal(
            "unavailable",
            call.tell("{count} turns of this player are waiting.", count=len(ahead)),
            call.tell("Nothing changed. Wait for their replies."),
        )
    ticket = ahead[-1]["ticket"] + 1 if ahead else 1
    expires_at = now + (len(ahead) + 1) * (math.ceil(model_seconds) + _SPARE_SECONDS)
    await call.tx.run(tables.JOIN_QUEUE, player=player, ticket=ticket, expires_at=expires_at)
    return ticket, await shown_offers(call) if ahead else None


async def shown_offers(call: Call) -> Shown:
    rows = await call.tx.all(tables.SHOWN, player=call.caller.player)
    return {row["npc"]: row["seal"] for row in rows}


async def _is_first(ticket: int, call: Call) -> bool:
    queue = await call.tx.all(tables.QUEUE, player=call.caller.player, now=int(time.time()))
    return not queue or queue[0]["ticket"] >= ticket


async def _leave(composition: Composition, ticket: int) -> None:
    player = composition.caller.player
    try:
        await composition.write(
            lambda call: call.tx.run(tables.LEAVE_QUEUE, player=player, ticket=ticket)
        )
    except StorageError as error:
        logger.warning("The next turn of %s waits for this one to expire: %s", player, error)
