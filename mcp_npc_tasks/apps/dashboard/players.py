"""Players: finding them, their purses, and how each NPC regards them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from mcp_npc_tasks.apps.dashboard.reading import Page, Reading, newest
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.engine.call_log import call_log
from mcp_npc_tasks.players.ledger import WORLD, balances, holdings, ledger
from mcp_npc_tasks.players.rules import npc_account, player_account
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.players.tables import players, relations
from mcp_npc_tasks.quests.service.meeting import giver_of
from mcp_npc_tasks.quests.tables import notes
from mcp_npc_tasks.store.database import Row
from mcp_npc_tasks.store.statements import LIMIT, Statement, literal, matching, select
from mcp_npc_tasks.tabletop.tables import campaigns, seats
from mcp_npc_tasks.world.names import loose

_MOVES_READ = 200
_NAMES_READ = 2000
_PLAYER = player_account("")


def _names(column: sa.Column[str], prefix: str = "") -> sa.Select[Any]:
    """One page of the players that a column names, each after the prefix."""
    name = sa.func.substr(column, sa.literal_column(str(len(prefix) + 1)), type_=sa.Text)
    first = literal(prefix).concat(sa.bindparam("start", type_=sa.Text))
    page = (
        sa.select(name.label("name"))
        .where(column >= first, column.startswith(literal(prefix)))
        .group_by(column)
        .order_by(column)
        .limit(LIMIT)
    )
    return sa.select(page.subquery())


# A player has no row anywhere until something of theirs changes.
_PLAYERS = Statement(
    sa.union(
        *(_names(table.c.player) for table in (players, relations, seats, call_log)),
        *(_names(column, _PLAYER) for column in (balances.c.account, campaigns.c.id)),
    )
    .order_by("name")
    .limit(LIMIT)
)
_LATEST_MOVES = Statement(newest(ledger.c.id))
_sides = (
    newest(ledger.c.id, side == sa.bindparam("account"), side != literal(WORLD)).subquery()
    for side in (ledger.c.source, ledger.c.target)
)
_MOVES = Statement(
    sa.union_all(*(sa.select(side) for side in _sides)).order_by(sa.desc("id")).limit(LIMIT)
)
_RELATIONS = select(relations, "player")
_NOTES = Statement(
    sa.select(notes).where(matching(notes, "player")).order_by(notes.c.number.desc())
)

Purse = tuple[str, Mapping[str, int]]  # an account, and what it holds


@dataclass(frozen=True)
class Regard:
    npc: str
    affinity: int
    notes: Sequence[str]  # newest first


@dataclass(frozen=True)
class Profile:
    player: Player
    regards: Sequence[Regard]


async def read_players(reading: Reading) -> Page[Purse]:
    """By name: everyone, or those whose name holds what is searched for."""
    part, size = loose(reading.query.q), reading.size
    batch = replace(reading, size=_NAMES_READ if part else size + 1)
    names: list[str] = []
    start: int | str | None = reading.query.start
    # Here, since no database folds case and both Chinese scripts as the rest of the server does.
    while start is not None and len(names) <= size:
        page = await batch.page(_PLAYERS, "name", start=start)
        names += [row["name"] for row in page.rows if part in loose(row["name"])]
        start = page.following
    purses = await _purses(reading, map(player_account, names[:size]))
    return Page(purses, names[size] if len(names) > size else None)


async def read_purses(reading: Reading) -> Page[Purse]:
    """Those that changed last, players before NPCs."""
    moves = await replace(reading, size=_MOVES_READ).page(_LATEST_MOVES)
    moved = dict.fromkeys(row[side] for row in moves.rows for side in ("target", "source"))
    accounts = [a for kind in (_PLAYER, npc_account("")) for a in moved if a.startswith(kind)]
    return Page(await _purses(reading, accounts[: reading.size]))


async def _purses(reading: Reading, accounts: Iterable[str]) -> list[Purse]:
    return [(account, await holdings(reading.tx, account)) for account in accounts]


async def read_moves(reading: Reading) -> Page[Row]:
    return await reading.page(_MOVES, account=player_account(reading.query.player))


async def read_profile(reading: Reading) -> Profile | None:
    tx, name = reading.tx, reading.query.player
    if [row["name"] for row in await tx.all(_PLAYERS, start=name, limit=1)] != [name]:
        return None
    affinities = {row["npc"]: row["affinity"] for row in await tx.all(_RELATIONS, player=name)}
    remembered: dict[str, list[str]] = {}
    for row in await tx.all(_NOTES, player=name):
        remembered.setdefault(row["npc"], []).append(row["text"])
    regards = []
    for npc in sorted({*affinities, *remembered}):
        if (affinity := affinities.get(npc)) is None:
            affinity = giver_of(reading.world, npc).affinity
        regards.append(Regard(npc, affinity, remembered.get(npc, ())))
    return Profile(await calling_player(reading.call_as(name)), regards)
