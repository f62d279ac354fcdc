"""Reading and changing a player's state, inside the caller's transaction."""

from dataclasses import dataclass

from mcp_npc_tasks.players import tables
from mcp_npc_tasks.players.rules import Reach, Start, level_in
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.world.model import Npc, World


@dataclass(frozen=True, slots=True)
class Player:
    id: str
    reach: Reach
    npc: str | None  # the last one that talk_to_npc chose


@dataclass(frozen=True, slots=True)
class Relation:
    affinity: int
    drafts_made: int = 0
    refused_at: int | None = None


async def load_player(tx: Transaction, world: World, start: Start, player: str) -> Player:
    row = await tx.first(tables.PLAYER, player=player)
    if row is None:
        return Player(
            player, Reach(start.chapter, level_in(world, start.chapter, start.level)), None
        )
    chapter = world.chapter(row["chapter"] or start.chapter).number
    level = row["level"] or level_in(world, chapter, start.level)
    return Player(player, Reach(chapter, level), row["npc"])


async def load_relation(tx: Transaction, player: str, npc: Npc) -> Relation:
    row = await tx.first(tables.RELATION, player=player, npc=npc.name)
    if row is None:
        return Relation(npc.affinity)
    affinity = npc.affinity if row["affinity"] is None else row["affinity"]
    return Relation(affinity, row["drafts_made"], row["refused_at"])
