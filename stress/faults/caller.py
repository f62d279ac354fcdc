"""A careful client: it sends a call until it is answered, and records what it was told."""

import asyncio
import json
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.host.tools import TOOLSET
from stress.findings import Findings
from stress.wire import DroppedError, Json, meta_of, post, tool_call

_PATIENCE_SECONDS = 90
_HOST_TOOLS = {tool.name for tool in TOOLSET.tools}
_UNSURE = ("dropped", "outcome_unknown")


class RoundError(Exception):
    """An answer that no sound server gives. The round cannot go on."""


@dataclass
class Record:
    """What must be true of the database if every answer was."""

    acknowledged: dict[str, Json] = field(default_factory=dict)  # by idempotency key
    denied: set[str] = field(default_factory=set)  # keys of calls said to have changed nothing
    events: Counter[tuple[str, str]] = field(default_factory=Counter)
    states: dict[str, str] = field(default_factory=dict)  # of quests, board tasks and purchases
    balances: Counter[tuple[str, str]] = field(default_factory=Counter)
    feed: list[Json] = field(default_factory=list)
    drops: list[float] = field(default_factory=list)


@dataclass
class Caller:
    port: int
    token: str
    findings: Findings
    record: Record = field(default_factory=Record)
    _keys: "count[int]" = field(default_factory=count)

    async def ok(self, tool: str, arguments: Json, *, keyed: bool = True, **who: str) -> Json:
        reply = await self.call(tool, arguments, keyed=keyed, **who)
        if is_refusal(reply):
            raise RoundError(f"{tool} {arguments}: {reply}")
        return reply

    async def call(self, tool: str, arguments: Json, *, keyed: bool, **who: str) -> Json:
        """Keeps its key only while the outcome is unsure, so a false "nothing changed" shows."""
        key, unsure = None, False
        if tool in _HOST_TOOLS:  # naming a player gives up the token's role
            who["role"] = "host"
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if keyed and not unsure:
                key = f"key-{next(self._keys)}"
            outcome, reply = await self._send(tool, arguments, meta_of(**who, idempotency_key=key))
            self.findings.figures[f"calls: {outcome}"] += 1
            if outcome == "answered":
                if key and is_refusal(reply):
                    self.record.denied.add(key)
                elif key:
                    self.record.acknowledged[key] = reply
                return reply
            if key and not unsure and outcome in _UNSURE:
                unsure = True
                await self._count_fate(outcome, key, who["player"])
            elif key and not unsure:
                self.record.denied.add(key)
            await asyncio.sleep(0.1)
        raise RoundError(f"{tool} was not answered in {_PATIENCE_SECONDS} s")

    async def _count_fate(self, outcome: str, key: str, player: str) -> None:
        """A call that is always refused says `state_conflict` only if its key has been used."""
        meta = meta_of(player=player, idempotency_key=key)
        probed, reply = await self._send("cancel_agent_task", {"draft_id": "none"}, meta)
        if probed == "answered" and reply["status"] == "state_conflict":
            self.findings.figures[f"calls: {outcome}, and seen to have been committed"] += 1

    async def _send(self, tool: str, arguments: Json, meta: Json) -> tuple[str, Json]:
        body = json.dumps(tool_call(1, tool, arguments, meta)).encode()
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                status, message = await post(
                    self.port, body, {"Authorization": f"Bearer {self.token}"}
                )
        except DroppedError:
            self.record.drops.append(time.monotonic())
            return "dropped", {}
        except TimeoutError:
            raise RoundError(f"{tool} hung") from None
        if status == 503:
            return "503", {}
        if status != 200 or "result" not in message:
            raise RoundError(f"{tool}: HTTP {status}, {message}")
        reply = message["result"]["structuredContent"]
        if reply["status"] != "unavailable":
            return "answered", reply
        return "outcome_unknown" if reply.get("outcome_unknown") else "unavailable", reply
