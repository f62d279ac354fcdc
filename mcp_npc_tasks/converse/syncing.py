"""sync_player: a game's whole exchange with the server, in one call and in the right order."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from mcp_npc_tasks.calls.arguments import INDEPENDENT, Name, about
from mcp_npc_tasks.calls.call import Call, Caller
from mcp_npc_tasks.calls.composition import Composition, Json
from mcp_npc_tasks.calls.lookups import known
from mcp_npc_tasks.calls.replies import Ok, Refusal, Rejection
from mcp_npc_tasks.calls.retries import key_in_meta
from mcp_npc_tasks.calls.tool import Composed, Tool
from mcp_npc_tasks.calls.translating import translated
from mcp_npc_tasks.converse.turn import Said
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.host.feed import LastPaid
from mcp_npc_tasks.host.progress import EndedArgument, ProgressReport
from mcp_npc_tasks.host.state import PlayerState
from mcp_npc_tasks.language import Told


class Turn(Said):
    npc: Name


class Sync(LastPaid):
    reports: Annotated[
        Sequence[ProgressReport],
        Field(max_length=20),
        about("For report_progress, oldest first."),
        INDEPENDENT,
    ] = ()
    state: Annotated[PlayerState | None, about("For set_player_state."), INDEPENDENT] = None
    turn: Annotated[Turn | None, about("For converse."), INDEPENDENT] = None


class Synced(Ok):
    payouts: Sequence[Json]
    again: bool
    turn: Json | None
    quests: Sequence[Json]
    rejected: Sequence[Rejection] | None


@dataclass(frozen=True)
class _Parts:
    """Makes the calls of one sync. One that is refused does not hold up the others."""

    composition: Composition
    rejected: list[Rejection]

    async def send(
        self, path: str, tool: str, arguments: Json, npc: str | None = None, key: str | None = None
    ) -> Json:
        """The reply, which is empty if it was refused. A failure of the server ends the sync."""
        caller = self.composition.caller
        session = self.composition.session(Caller(caller.player, npc) if npc else caller)
        reply = await session.send(tool, arguments, idempotency_key=key)
        if reply["status"] == "unavailable":
            advice = self.composition.world.tell("Send the same call again.")
            raise Refusal("unavailable", reply["message"], advice)
        if is_refusal(reply):
            self.rejected.append(Rejection(path, reply["status"], reply["message"]))
            return {}
        for each in reply.get("rejected", ()):
            self.rejected.append(replace(Rejection(**each), path=f"{path}.{each['path']}"))
        return reply

    async def take_turn(self, turn: Turn, key: str | None) -> Json:
        world = self.composition.world
        try:
            npc = known(world, "npc", world.npcs, "turn.npc", turn.npc).name
        except Refusal as refusal:
            self.rejected.append(Rejection("turn", refusal.status, f"{refusal} {refusal.next}"))
            return {}
        reply = await self.send("turn", "converse", turn.model_dump(exclude={"npc"}), npc, key)
        if handed := reply.pop("hand_in", None):
            ended = {name: handed[name] for name in EndedArgument.model_fields if name in handed}
            report = {"event_id": secrets.token_hex(8), "ended": [ended]}  # a quest ends only once
            return reply if await self.send("turn", "report_progress", report) else {}
        return reply


async def _as_admitted(call: Call) -> tuple[str | None, list[Rejection], Sequence[int]]:
    return key_in_meta(call), call.rejected, call.positions.get("reports", ())


async def sync_player(composition: Composition, sent: Sync) -> Synced:
    key, rejected, positions = await composition.read(_as_admitted)
    world, parts, turn = composition.world, _Parts(composition, rejected), None
    for index, report in zip(positions, sent.reports, strict=True):
        arguments = report.model_dump(exclude_unset=True)
        await parts.send(f"reports.{index}", "report_progress", arguments)
    page = await parts.send("after", "list_payouts", {"after": sent.after})
    # Until the game has paid, its inventory still lists goods that were handed in.
    is_behind = bool(page["payouts"])
    if not is_behind and (sent.state or sent.turn):
        if sent.state:
            await parts.send("state", "set_player_state", sent.state.model_dump(exclude_unset=True))
        turn = await parts.take_turn(sent.turn, key) if sent.turn else None
        page = await parts.send("after", "list_payouts", {"after": sent.after})
    quests = []
    for quest in (await parts.send("quests", "get_journal", {})).get("active_quests", ()):
        giver = world.npcs.get(quest["giver"])
        quests.append(translated(world, quest) | {"giver_id": giver and (giver.id or giver.name)})
    return Synced(
        payouts=page["payouts"],
        again=is_behind or page["has_more"],
        turn=translated(world, turn or None),
        quests=quests,
        rejected=rejected or None,
        next=world.tell("Forget the reports and pay. If again is true, send the rest once more."),
    )


TOOL = Tool(
    "sync_player",
    Told(
        "For the game: send what the player did, holds and says, and get the NPC's answer, the "
        "pay and the quests in hand."
    ),
    Sync,
    Synced,
    Composed(sync_player),
    effect="writes",
)
