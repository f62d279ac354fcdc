"""Bearer tokens. Each names a player and its roles, and only its hash is stored."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.declarations import shared
from mcp_npc_tasks.store.schema import SERIAL, metadata
from mcp_npc_tasks.store.statements import Statement, insert, select, update

# A server with no tokens looks for the first this often, and not on every request.
NOTICED_WITHIN_SECONDS = 0.5

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("player", sa.Text, nullable=False),
    sa.Column("roles", sa.Text, nullable=False),
    sa.Column("created_at", sa.BigInteger, nullable=False),
    sa.Column("revoked_at", sa.BigInteger),
    info=shared(),
)

_ADD = insert(tokens, leaving=["revoked_at"])
_ALL = Statement(sa.select(tokens).order_by(tokens.c.id))
_ANY = Statement(sa.select(tokens.c.id).limit(1))
_BY_DIGEST = select(tokens, "digest")
_BY_ID = select(tokens, "id")
_REVOKE = update(tokens, "revoked_at")


@dataclass(frozen=True, slots=True)
class Token:
    id: int
    player: str
    roles: tuple[str, ...]
    created_at: int
    revoked_at: int | None


def _token(row: Row) -> Token:
    roles = tuple(row["roles"].split())
    return Token(row["id"], row["player"], roles, row["created_at"], row["revoked_at"])


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


async def create(tx: Transaction, player: str, roles: Iterable[str], now: int) -> tuple[int, str]:
    """The token's id and its secret, which cannot be had again."""
    secret = f"npct_{secrets.token_urlsafe(32)}"
    stored_roles = " ".join(sorted({"player", *roles}))
    row = await tx.one(
        _ADD, digest=_digest(secret), player=player, roles=stored_roles, created_at=now
    )
    return row["id"], secret


async def find(tx: Transaction, secret: str) -> Token | None:
    row = await tx.first(_BY_DIGEST, digest=_digest(secret))
    return _token(row) if row and row["revoked_at"] is None else None


async def every(tx: Transaction) -> list[Token]:
    return [_token(row) for row in await tx.all(_ALL)]


async def are_in_use(tx: Transaction) -> bool:
    """Whether any token was ever made, so that revoking the last does not open the server."""
    return await tx.first(_ANY) is not None


async def revoke(tx: Transaction, token_id: int, now: int) -> Token | None:
    row = await tx.first(_BY_ID, id=token_id)
    if row and row["revoked_at"] is None:
        await tx.run(_REVOKE, id=token_id, revoked_at=now)
    return _token(row) if row else None
