"""The newest negotiation calls, and refusals of any tool, kept for the dashboard.

It is not game state. It is written apart from the calls, and may lose rows rather than delay one.
"""

import json
import logging
import re
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import anyio
import sqlalchemy as sa

from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.engine.casts import UNSTORABLE
from mcp_npc_tasks.engine.dispatch import Dispatcher, Request, repeating
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.quests.records import DRAFT
from mcp_npc_tasks.store.database import Transaction, insert_rows
from mcp_npc_tasks.store.schema import SERIAL
from mcp_npc_tasks.store.statements import Statement

logger = logging.getLogger(__name__)

D = TypeVar("D", bound=Dispatcher)

MOST_ROWS = 5000
MOST_WAITING = 1000
SENT_BYTES, ANSWER_BYTES, NAME_BYTES = 2000, 1500, 256  # the last holds any player id
_MOST_CAUSES, _KEY_BYTES = 12, 60
_FLUSH_SECONDS = 1.0
_WRITE_SECONDS = 5.0


# In a MetaData of its own: the shared one lists what a refusal must leave unchanged.
call_log = sa.Table(
    "call_log",
    sa.MetaData(),
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("at_ms", sa.BigInteger, nullable=False),  # orders the calls of several workers
    sa.Column("player", sa.Text, nullable=False),
    sa.Column("npc", sa.Text),  # where the call itself tells
    sa.Column("tool", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("draft_id", sa.BigInteger),  # as named: perhaps nobody's, or another player's
    sa.Column("reward_value", sa.BigInteger),
    sa.Column("sent", sa.Text, nullable=False),  # the arguments as JSON, perhaps cut short
    sa.Column("answer", sa.Text, nullable=False),  # a line for each fault, or the terms
    sa.Column("causes", sa.Text),  # of a refusal, with spaces between
)

_newest = sa.select(sa.func.max(call_log.c.id)).scalar_subquery()
_PRUNE = Statement(
    sa.delete(call_log).where(call_log.c.id <= _newest - sa.bindparam("kept", type_=sa.BigInteger))
)


@asynccontextmanager
async def logging_calls(dispatcher: D) -> AsyncIterator[D]:
    """The same dispatcher, logging every refusal, and all calls of the tools declared `logged`."""
    log = _Log(dispatcher)
    try:
        async with repeating(log.flush, _FLUSH_SECONDS):
            yield replace(dispatcher, listeners=[*dispatcher.listeners, log.note])
    finally:
        await log.flush()


@dataclass(frozen=True)
class _Log:
    dispatcher: Dispatcher
    waiting: deque[Json] = field(default_factory=lambda: deque(maxlen=MOST_WAITING))

    async def note(self, request: Request, reply: Json) -> None:
        is_logged = self.dispatcher.registry.entries[request.tool].tool.logged
        if is_logged or is_refusal(reply):
            try:
                # Other tools' arguments may be a sealed entry, or a whole save.
                kept = request if is_logged else replace(request, arguments={})
                self.waiting.append(_row(kept, reply, self.dispatcher.clock()))
            except Exception as error:
                logger.warning("The call log skips a call of %s: %r", request.tool, error)

    async def flush(self) -> None:
        if not (rows := list(self.waiting)):
            return
        self.waiting.clear()
        try:
            # Shielded, so that stopping loses no batch that is on its way.
            with anyio.fail_after(_WRITE_SECONDS, shield=True):
                await self.dispatcher.database.write(partial(_append, rows))
        except Exception as error:
            logger.warning("The call log lost %d calls: %r", len(rows), error)


def _row(request: Request, reply: Json, now: float) -> Json:
    npc = reply.get("npc") or request.caller.npc
    named = reply.get("draft_id") or request.arguments.get("draft_id")
    return {
        "at_ms": int(now * 1000),
        "player": _cut(request.caller.player, NAME_BYTES),
        "npc": npc and _cut(npc, NAME_BYTES),
        "tool": request.tool,
        "status": reply["status"],
        "draft_id": number_of(DRAFT, str(named)),
        "reward_value": None if is_refusal(reply) else reply.get("reward_value"),
        "sent": _cut(json.dumps(request.arguments, ensure_ascii=False), SENT_BYTES),
        "answer": _cut("\n".join(_answer(reply)), ANSWER_BYTES),
        "causes": " ".join(_causes(reply)) if is_refusal(reply) else None,
    }


def _causes(refusal: Json) -> list[str]:
    """Its faults' codes, or the arguments that it asks about, or else its status."""
    causes = {fault["code"] for fault in refusal.get("validation_errors", ())}
    for why in ("missing", "invalid"):
        for doubt in refusal.get("clarify", {}).get(why, ()):
            causes.add(f"{why}:" + re.sub(r"\.\d+|\s", "", _cut(doubt["key"], _KEY_BYTES)))
    return sorted(causes)[:_MOST_CAUSES] or [refusal["status"]]


def _answer(reply: Json) -> list[str]:
    if faults := reply.get("validation_errors"):
        return [f"{fault['code']}: {fault['message']} {fault['fix']}" for fault in faults]
    if is_refusal(reply):
        return [f"{reply['message']} {reply['next']}"]
    if "task_id" in reply:
        return [f"{reply['task_id']}: {reply['description']}"]
    if "draft_summary" in reply:
        return [reply["draft_summary"], *reply["warnings"]]
    if budget := reply.get("reward_budget"):
        return [f"reward_budget: {budget['final_min']:,} – {budget['final_max']:,}"]
    return [f"{reply['npc']}: {reply['affinity_level']}"] if "npc" in reply else []


def _cut(text: str, most_bytes: int) -> str:
    data = UNSTORABLE.sub("\ufffd", text[: most_bytes + 1]).encode()
    if len(data) <= most_bytes:
        return data.decode()
    return data[: most_bytes - len("…".encode())].decode(errors="ignore") + "…"


async def _append(rows: Sequence[Json], tx: Transaction) -> None:
    await tx.lock(call_log.name)  # two workers would prune the same rows
    await insert_rows(tx, call_log, rows)
    await tx.run(_PRUNE, kept=MOST_ROWS)
