"""The calls of one turn, made as the player, and a record of what they committed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from mcp_npc_tasks.calls.call import STOCK_WORDS, Caller
from mcp_npc_tasks.calls.composition import Composition, Json, Session
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.calls.retries import part_key
from mcp_npc_tasks.converse.rules.meeting import Meeting
from mcp_npc_tasks.converse.rules.outcome import as_event
from mcp_npc_tasks.errors import RefusalStatus
from mcp_npc_tasks.world.model import Npc, World


def refused(reply: Json) -> bool:
    return reply["status"] in get_args(RefusalStatus)


@dataclass
class Dealings:
    composition: Composition
    npc: Npc
    key: str | None  # the turn's idempotency key
    happened: list[Json] = field(default_factory=list)
    _writes: int = 0
    _terms: Json | None = None  # of the pending draft, as last seen

    @property
    def world(self) -> World:
        return self.composition.world

    @property
    def session_without_npc(self) -> Session:
        """For the tools and prompts, which then are the same for every NPC."""
        return self.composition.session(replace(self._caller, npc=None))

    @property
    def _caller(self) -> Caller:
        """The player and no more, whatever roles the game's own token has."""
        return Caller(self.composition.caller.player, self.npc.name)

    async def look(self) -> Meeting:
        talk, journal = await self.must("talk_to_npc"), await self.must("get_journal")
        due = [q for q in reversed(journal["active_quests"]) if q["finish_npc"] == self.npc.name]
        self._terms = talk.get("pending_draft", {}).get("terms")
        return Meeting(self.npc, talk, due)

    async def must(self, tool: str) -> Json:
        reply = await self.send(tool, {})
        if refused(reply):
            raise Refusal(reply["status"], reply["message"], reply["next"])
        return reply

    async def send(
        self, tool: str, arguments: Mapping[str, Any], *, stock_words: bool = False
    ) -> Json:
        """Makes one call. A refusal is a reply, but a failure of the server ends the turn."""
        caller = self._caller
        if stock_words:
            caller = replace(caller, roles=caller.roles | {STOCK_WORDS})
        session = self.composition.session(caller)
        key = part_key(self.key, self._writes) if self.key else None
        reply = await session.send(tool, arguments, idempotency_key=key)
        if reply["status"] == "unavailable":
            unknown = reply.get("outcome_unknown")
            raise Refusal("unavailable", reply["message"], reply["next"], outcome_unknown=unknown)
        if session.writes(tool) and not refused(reply):
            self._writes += 1
            if reply["status"] != "draft_updated" or reply["terms"] != self._terms:
                self.happened.append(as_event(reply, tool))
            self._terms = reply.get("terms", self._terms)
        return reply
