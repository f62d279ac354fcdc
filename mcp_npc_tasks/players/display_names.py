"""The names that players choose, and by which others see them on the board and at the table."""

import re
from collections.abc import Collection
from functools import lru_cache

import sqlalchemy as sa

from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.declarations import shared
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import Statement, select, upsert
from mcp_npc_tasks.world.names import loose

LONGEST = 24
# Other players' models read it, so it has no room for markup, an account or much of a sentence.
SHAPE = re.compile(rf"\w[\w '’·.-]{{0,{LONGEST - 1}}}")

player_names = sa.Table(
    "player_names",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("spelling", sa.Text, nullable=False, unique=True),
    info=shared(),
)
_BY_SPELLING = select(player_names, "spelling")
_SET = upsert(player_names, "name", "spelling")


async def claim(tx: Transaction, player: str, name: str) -> bool:
    """Gives the player this name, unless another has it."""
    await tx.lock("player_names")
    holder = await tx.first(_BY_SPELLING, spelling=loose(name))
    if holder and holder["player"] != player:
        return False
    await tx.run(_SET, player=player, name=name, spelling=loose(name))
    return True


async def names_of(tx: Transaction, players: Collection[str]) -> dict[str, str]:
    """The names of those who have chosen one, by id."""
    values = {f"p{n}": player for n, player in enumerate(players)}
    rows = await tx.all(_among(len(values)), **values) if values else ()
    return {row["player"]: row["name"] for row in rows}


@lru_cache
def _among(count: int) -> Statement:
    wanted = player_names.c.player.in_([sa.bindparam(f"p{n}") for n in range(count)])
    return Statement(sa.select(player_names).where(wanted).order_by(player_names.c.player))
