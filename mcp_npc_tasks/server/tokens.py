"""Bearer tokens. Each names a player and its roles, and only its hash is stored."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, fields

import sqlalchemy as sa

from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.declarations import shared
from mcp_npc_tasks.store.schema import SERIAL, metadata
from mcp_npc_tasks.store.statements import Statement, insert, matching, update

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

# A token that began as an invitation. Its row in `tokens` has the digest of its access token.
sign_ins = sa.Table(
    "sign_ins",
    metadata,
    sa.Column(
        "id", sa.BigInteger, sa.ForeignKey("tokens.id"), primary_key=True, autoincrement=False
    ),
    sa.Column("invitation", sa.Text, nullable=False, unique=True),
    sa.Column("ends_at", sa.BigInteger, nullable=False),  # unless its next step is taken by then
    sa.Column("client", sa.Text),  # in words
    sa.Column("request", sa.Text),  # what the client asked for, as JSON
    sa.Column("audience", sa.Text),
    sa.Column("code", sa.Text, unique=True),
    sa.Column("family", sa.Text, unique=True),  # the part that all its refresh tokens share
    sa.Column("refresh", sa.Text),
    sa.Column("access_ends_at", sa.BigInteger),
    info=shared(),
)

WHOLE = sa.select(tokens, *(c for c in sign_ins.c if c.name != "id")).outerjoin(sign_ins)
_ADD = insert(tokens, leaving=["revoked_at"])
_ALL = Statement(WHOLE.order_by(tokens.c.id))
_ANY = Statement(sa.select(tokens.c.id).limit(1))
BY_DIGEST = Statement(WHOLE.where(matching(tokens, "digest")))
_BY_ID = Statement(WHOLE.where(matching(tokens, "id")))
_REVOKE = update(tokens, "revoked_at")


@dataclass(frozen=True, slots=True)
class Token:
    id: int
    player: str
    roles: tuple[str, ...]
    created_at: int
    revoked_at: int | None
    # The rest is a sign-in's. Until its invitation is used, it has no client.
    ends_at: int | None
    client: str | None
    audience: str | None
    access_ends_at: int | None


def _token(row: Row) -> Token:
    values = {each.name: row[each.name] for each in fields(Token)}
    return Token(**{**values, "roles": tuple(row["roles"].split())})


def new_secret() -> str:
    return f"npct_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    # 80 random bits or more cannot be guessed, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


async def create(tx: Transaction, player: str, roles: Iterable[str], now: int) -> tuple[int, str]:
    """The token's id and its secret, which cannot be had again."""
    secret = new_secret()
    stored_roles = " ".join(sorted({"player", *roles}))
    row = await tx.one(
        _ADD, digest=digest(secret), player=player, roles=stored_roles, created_at=now
    )
    return row["id"], secret


async def find(tx: Transaction, secret: str) -> Token | None:
    row = await tx.first(BY_DIGEST, digest=digest(secret))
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
