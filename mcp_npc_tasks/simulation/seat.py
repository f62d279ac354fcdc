"""One scripted player's line to the server, and what its replies have told them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.engine.dispatch import Dispatcher, Request
from mcp_npc_tasks.engine.registry import HOST
from mcp_npc_tasks.engine.replies import Json, is_refusal
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players.rules import Reach
from mcp_npc_tasks.simulation.records import Style, Tally
from mcp_npc_tasks.world.model import World


def lines(counts: Mapping[str, int]) -> list[Json]:
    return [{"item_name": name, "count": count} for name, count in counts.items() if count]


def counts(item_lines: Sequence[Json] | None) -> Counter[str]:
    return Counter({line["item_name"]: line["count"] for line in item_lines or ()})


@dataclass
class Seat:
    dispatcher: Dispatcher
    tally: Tally
    id: str
    style: Style
    random: Random
    npc: str | None = None
    reach: Reach = field(default_factory=lambda: Reach(1, 1))
    held: Counter[str] = field(default_factory=Counter)

    @property
    def world(self) -> World:
        return self.dispatcher.world

    @property
    def gold(self) -> int:
        return self.held[self.world.gold.name]

    def has_tool(self, name: str) -> bool:
        return name in self.dispatcher.registry.entries

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    async def call(self, tool: str, /, **arguments: Any) -> Json:
        return await self._send(Request(tool, arguments, Caller(self.id, self.npc)))

    async def host(self, tool: str, /, **arguments: Any) -> Json:
        caller = Caller(self.id, self.npc, frozenset({"player", HOST}))
        reply = await self._send(Request(tool, arguments, caller))
        if is_refusal(reply):
            raise UserError(f"The scripted host's {tool} was refused: {reply['message']}")
        return reply

    async def report(self, **progress: Any) -> None:
        reply = await self.host("report_progress", event_id=str(self.tally.calls), **progress)
        self.reach = replace(self.reach, chapter=reply["chapter"], level=reply["level"])

    async def read_journal(self) -> None:
        journal = await self.call("get_journal")
        self.held = Counter(journal["purse"]) + counts(journal["inventory"])
        self.reach = replace(self.reach, chapter=journal["chapter"], level=journal["level"])

    async def _send(self, request: Request) -> Json:
        reply = await self.dispatcher.call(request)
        self.tally.calls += 1
        if reply["status"] == "unavailable":  # figures with calls missing would mislead
            raise UserError(f"The simulation stopped at {request.tool}: {reply['message']}")
        if is_refusal(reply):
            codes = [error["code"] for error in reply.get("validation_errors") or ()]
            self.tally.refusals[codes[0] if codes else reply["status"], self.style] += 1
        elif "level_reached" in reply or "chapter_reached" in reply:
            self.reach = replace(
                self.reach,
                chapter=reply.get("chapter_reached") or self.reach.chapter,
                level=reply.get("level_reached") or self.reach.level,
            )
        return reply
