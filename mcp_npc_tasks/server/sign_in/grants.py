"""One sign-in, as it is stored: an invitation, then a code, then tokens that are renewed."""

import secrets
import unicodedata

from mcp.server.auth.provider import AuthorizationCode
from mcp.shared.auth import OAuthToken

from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.tokens import WHOLE, digest, new_secret, sign_ins
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.statements import Statement, matching, update, upsert

CODE_SECONDS = 300
ACCESS_SECONDS = 3600
IDLE_SECONDS = 90 * 86400
# Crockford's base 32, in which a letter that looks like a digit is that digit.
_ALPHABET, _LOOKALIKES = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", str.maketrans("OIL", "011")
_SECRET_LENGTH = len(new_secret())

_BY = {
    column: Statement(WHOLE.where(matching(sign_ins, column), tokens.tokens.c.revoked_at.is_(None)))
    for column in ("invitation", "code", "family")
}
_INVITE = upsert(sign_ins, "invitation", "ends_at")
_SET_CODE = update(sign_ins, "client", "request", "audience", "code", "ends_at")
_SET_REFRESH = update(sign_ins, "family", "refresh", "access_ends_at", "ends_at")
_SET_ACCESS = update(tokens.tokens, "digest")


async def invite(tx: Transaction, player: str, now: int, ends_at: int) -> tuple[int, str]:
    """The sign-in's id, and a code of 80 bits that a person can type."""
    token_id, _ = await tokens.create(tx, player, (), now)
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
    await tx.run(_INVITE, id=token_id, invitation=digest(_plain(code)), ends_at=ends_at)
    return token_id, code


def _plain(typed: str) -> str:
    letters = unicodedata.normalize("NFKC", typed).upper().translate(_LOOKALIKES)
    return "".join(filter(str.isalnum, letters))


async def _find(tx: Transaction, column: str, secret: str) -> Row | None:
    """In a write, the sign-in stays locked."""
    values = {column: digest(secret)}
    if (row := await tx.first(_BY[column], **values)) and tx.writable:
        await tx.lock(f"sign_in:{row['id']}")
        return await tx.first(_BY[column], **values)
    return row


def request_of(row: Row) -> AuthorizationCode:
    return AuthorizationCode.model_validate_json(row["request"])


async def invited(tx: Transaction, typed: str, asked: AuthorizationCode, now: int) -> Row | None:
    """An invitation that is still good. A second press of the button is not a second use."""
    row = await _find(tx, "invitation", _plain(typed))
    is_unused = row and not row["family"] and (not row["request"] or request_of(row) == asked)
    return row if row and is_unused and now < row["ends_at"] else None


async def issue_code(
    tx: Transaction, row: Row, asked: AuthorizationCode, client: str, audience: str, now: int
) -> str:
    code = new_secret()
    values = {"client": client, "request": asked.model_dump_json(), "audience": audience}
    await tx.run(_SET_CODE, id=row["id"], code=digest(code), ends_at=now + CODE_SECONDS, **values)
    return code


async def by_code(tx: Transaction, code: str) -> Row | None:
    return await _find(tx, "code", code)


async def by_refresh_token(tx: Transaction, token: str) -> Row | None:
    """Finds a used one too, however old, by the first half that they all share."""
    return await _find(tx, "family", token[:_SECRET_LENGTH])


async def spend_code(tx: Transaction, code: str, now: int) -> OAuthToken | None:
    row = await by_code(tx, code)
    return await _renew(tx, row, new_secret(), not row["family"], now) if row else None


async def spend_refresh_token(tx: Transaction, token: str, now: int) -> OAuthToken | None:
    row, family = await by_refresh_token(tx, token), token[:_SECRET_LENGTH]
    return await _renew(tx, row, family, row["refresh"] == digest(token), now) if row else None


async def _renew(
    tx: Transaction, row: Row, family: str, is_first_use: bool, now: int
) -> OAuthToken | None:
    if not is_first_use:  # two programs hold it, and either may be the thief
        await tokens.revoke(tx, row["id"], now)
        return None
    access, refresh = new_secret(), family + new_secret()
    ends = {"access_ends_at": now + ACCESS_SECONDS, "ends_at": now + IDLE_SECONDS}
    await tx.run(_SET_REFRESH, id=row["id"], family=digest(family), refresh=digest(refresh), **ends)
    await tx.run(_SET_ACCESS, id=row["id"], digest=digest(access))
    return OAuthToken(
        access_token=access, refresh_token=refresh, expires_in=ACCESS_SECONDS, scope="player"
    )
