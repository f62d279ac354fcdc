"""Where a player stands with one NPC, and what that NPC has granted them today."""

from dataclasses import dataclass, field

from mcp_npc_tasks.players import tables
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import Grants
from mcp_npc_tasks.store.database import Transaction, read_once
from mcp_npc_tasks.world.model import Npc
from mcp_npc_tasks.world.settings import MAX_AFFINITY

_SECONDS_A_DAY = 24 * 60 * 60


@dataclass(frozen=True, slots=True)
class Relation:
    player: str
    npc: str
    affinity: int
    drafts_made: int = 0
    refused_at: int | None = None
    today: Grants = field(default_factory=Grants)
    day: int = 0  # on which `today` was counted, if any of it was


@read_once(tables.relations)
async def load_relation(tx: Transaction, player: str, npc: Npc, now: int) -> Relation:
    row = await tx.first(tables.RELATION, player=player, npc=npc.name)
    if row is None:
        return Relation(player, npc.name, npc.affinity)
    today, day = Grants(), 0
    # A clock that steps back over midnight does not begin a new day.
    if row["day"] - now // _SECONDS_A_DAY in (0, 1):
        day = row["day"]
        today = Grants(row["value_granted"], row["talk_quests_granted"], row["affinity_granted"])
    affinity = npc.affinity if row["affinity"] is None else row["affinity"]
    return Relation(player, npc.name, affinity, row["drafts_made"], row["refused_at"], today, day)


async def charge(tx: Transaction, relation: Relation, now: int, grants: Grants) -> None:
    await tx.run(
        tables.SET_GRANTS,
        player=relation.player,
        npc=relation.npc,
        day=max(relation.day, now // _SECONDS_A_DAY),
        value_granted=relation.today.value + grants.value,
        talk_quests_granted=relation.today.talk_quests + grants.talk_quests,
        affinity_granted=relation.today.affinity + grants.affinity,
    )


async def shift_affinity(
    tx: Transaction, relation: Relation, now: int, delta: int, reason: str, *, limited: bool = True
) -> int:
    """Returns the new affinity, which stops at either end of the scale.

    A rise that is `limited` counts against the day's limit.
    """
    affinity = max(0, min(relation.affinity + delta, MAX_AFFINITY))
    if affinity != relation.affinity:
        player, npc = relation.player, relation.npc
        await tx.run(tables.SET_AFFINITY, player=player, npc=npc, affinity=affinity)
        change = {"npc": npc, "delta": affinity - relation.affinity, "affinity": affinity}
        await record_event(tx, now, "affinity_changed", player, **change, reason=reason)
    if limited and affinity > relation.affinity:
        await charge(tx, relation, now, Grants(affinity=affinity - relation.affinity))
    return affinity
