"""The calls of one turn, made as the player, and a record of what they committed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mcp_npc_tasks.calls.call import STOCK_WORDS, Caller
from mcp_npc_tasks.calls.composition import Json, Session
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.calls.retries import part_key
from mcp_npc_tasks.converse.rules.meeting import Meeting
from mcp_npc_tasks.converse.rules.outcome import as_event
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.readers.lines import Occasion
from mcp_npc_tasks.world.model import Npc, World


@dataclass
class Dealings:
    world: World
    session: Callable[[Caller], Session]
    caller: Caller
    npc: Npc
    key: str | None = None  # the turn's idempotency key
    needs_button: bool = False  # no typed yes confirms
    happened: list[Json] = field(default_factory=list)
    occasion: Occasion = field(default_factory=Occasion)
    _writes: int = 0
    _terms: Json | None = None  # of the pending draft, as last seen

    @property
    def session_without_npc(self) -> Session:
        """For the tools and prompts, which then are the same for every NPC."""
        return self.session(replace(self._player, npc=None))

    @property
    def _player(self) -> Caller:
        """The player and no more, whatever roles the game's own token has."""
        return Caller(self.caller.player, self.npc.name)

    async def meet(self) -> Meeting:
        """Talks to the NPC. Unless the game has named them, the player first has to walk there."""
        is_free = self.caller.npc is None
        return await self.look(
            await self.must("talk_to_npc", {"npc": self.npc.name}, walking=is_free)
        )

    async def look(self, talk: Json) -> Meeting:
        """Adds the journal to what talk_to_npc replies."""
        quests = (await self.must("get_journal"))["active_quests"]
        self._terms = talk.get("pending_draft", {}).get("terms")
        return Meeting(self.npc, talk, quests[::-1])

    async def must(self, tool: str, arguments: Json | None = None, walking: bool = False) -> Json:
        reply = await self.send(tool, arguments or {}, walking=walking)
        if is_refusal(reply):
            raise Refusal(reply["status"], reply["message"], reply["next"])
        return reply

    async def send(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        *,
        stock_words: bool = False,
        walking: bool = False,
    ) -> Json:
        """Makes one call. A refusal is a reply, but a failure of the server ends the turn."""
        caller = replace(self._player, npc=None) if walking else self._player
        if stock_words:
            caller = replace(caller, roles=caller.roles | {STOCK_WORDS})
        session = self.session(caller)
        key = part_key(self.key, self._writes) if self.key else None
        reply = await session.send(tool, arguments, idempotency_key=key)
        if reply["status"] == "unavailable":
            unknown = reply.get("outcome_unknown")
            raise Refusal("unavailable", reply["message"], reply["next"], outcome_unknown=unknown)
        if session.writes(tool) and not is_refusal(reply):
            self._writes += 1
            if reply["status"] != "draft_updated" or reply["terms"] != self._terms:
                self.happened.append(as_event(reply, tool))
            self._terms = reply.get("terms", self._terms)
        return reply
