"""The toolset `host`."""

from typing import Annotated, Literal

from pydantic import Field

from mcp_npc_tasks.calls.arguments import Arguments, Name
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, known, npc_in_conversation
from mcp_npc_tasks.calls.replies import Reply, Violation, refuse_violations
from mcp_npc_tasks.calls.tool import Tool, Toolset
from mcp_npc_tasks.players import tables
from mcp_npc_tasks.players.rules import level_in
from mcp_npc_tasks.world.model import MAX_LEVEL
from mcp_npc_tasks.world.settings import MAX_AFFINITY


class PlayerState(Arguments):
    chapter: Annotated[int, Field(ge=1)] | None = None
    level: Annotated[int, Field(ge=1, le=MAX_LEVEL)] | None = None
    affinity: Annotated[int, Field(ge=0, le=MAX_AFFINITY)] | None = None
    npc: Annotated[Name | None, Field(description="Whose affinity. Default: the current NPC.")] = (
        None
    )


class StateSet(Reply):
    status: Literal["ok"] = "ok"
    chapter: int
    level: int
    npc: str | None = None
    affinity: int | None = None


async def set_player_state(call: Call, sent: PlayerState) -> StateSet:
    world, player = call.world, await calling_player(call)
    chapter, level = sent.chapter or player.reach.chapter, sent.level or player.reach.level
    if chapter > (last := len(world.chapters)):
        message = call.say(f"There is no chapter {chapter}.", f"没有第 {chapter} 章。")
        fix = call.say(f"Use 1 to {last}.", f"请使用 1 到 {last}。")
        raise refuse_violations([Violation("unknown_chapter", "chapter", message, fix)], fix)
    if sent.chapter:
        level = level_in(world, chapter, level)
        await call.tx.run(tables.SET_CHAPTER, player=player.id, chapter=chapter)
    if sent.chapter or sent.level:
        await call.tx.run(tables.SET_LEVEL, player=player.id, level=level)
    npc = known(world, "npc", world.npcs, "npc", sent.npc) if sent.npc else None
    if sent.affinity is not None:
        npc = npc or npc_in_conversation(call, player)
        await call.tx.run(
            tables.SET_AFFINITY, player=player.id, npc=npc.name, affinity=sent.affinity
        )
    return StateSet(
        chapter=chapter,
        level=level,
        npc=npc.name if npc else None,
        affinity=sent.affinity,
        next=call.say("Saved.", "已保存。"),
    )


TOOLSET = Toolset(
    name="host",
    tools=[
        Tool(
            "set_player_state",
            "For the game: set the player's chapter, level or affinity.",
            PlayerState,
            StateSet,
            set_player_state,
            effect="writes",
            idempotent=True,
            destructive=True,
        )
    ],
)
