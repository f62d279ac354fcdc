"""Create, list and revoke the tokens and invitations that `serve` takes over HTTP."""

import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.cli.databases import (
    call_as_host,
    read_database,
    use_database,
    use_or_create_database,
)
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.engine.identity import Role
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players.edition import EDITION, edition_of, read_about
from mcp_npc_tasks.players.rules import MAX_PLAYER_ID, PLAYER_ID_RULE, is_player_id, iso_time
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.sign_in import grants
from mcp_npc_tasks.store.database import Database, Transaction
from mcp_npc_tasks.store.schema import LARGEST_INTEGER
from mcp_npc_tasks.world.load import load_world


def create(
    player: Annotated[str, typer.Option(help="The player that the token acts as.")],
    role: Annotated[
        list[Role] | None, typer.Option(help="A role besides player. May be repeated.")
    ] = None,
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Print a new token. It is shown only this once."""
    token_id = _issue(player, world, db, lambda tx, now: tokens.create(tx, player, role or (), now))
    print(
        f"Token {token_id}, for {player}. Send it as: Authorization: Bearer TOKEN", file=sys.stderr
    )


def invite(
    player: Annotated[str, typer.Option(help="The player that whoever signs in becomes.")],
    days: Annotated[int, typer.Option(min=1, max=90, help="Until the code expires.")] = 7,
    table: Annotated[
        str | None, typer.Option(help="Also seat the player at this shared table.")
    ] = None,
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Print a code with which one person signs in, once, to `serve --public-url`."""
    if table:
        _seat(player, table, world, db)
    ends_at = int(time.time()) + days * 86400
    token_id = _issue(player, world, db, lambda tx, now: grants.invite(tx, player, now, ends_at))
    print(
        f"Invitation {token_id}, for {player}. It works once, until {iso_time(ends_at)}.",
        file=sys.stderr,
    )


def _seat(player: str, table: str, world: Path | None, db: str | None) -> None:
    loaded = load_world(world)
    served = use_or_create_database(
        world, db, lambda own: own.read(lambda tx: read_about(tx, EDITION))
    )
    if served not in (None, edition_of(loaded)):  # opening it would stop a running server
        raise UserError(
            "--table needs the world as it is served. "
            "Give --world, or after an edit, restart `serve` first."
        )
    call_as_host(loaded, db, player, "seat_player", {"table": table}, ["table"])


def _issue(
    player: str,
    world: Path | None,
    db: str | None,
    make: Callable[[Transaction, int], Awaitable[tuple[int, str]]],
) -> int:
    """Prints the secret, and returns its id."""
    if not is_player_id(player):
        raise UserError(f"--player must be {PLAYER_ID_RULE.format(most=MAX_PLAYER_ID)}.")

    async def issue(database: Database) -> tuple[bool, int, str]:
        in_use = await database.read(tokens.are_in_use)
        return in_use, *await database.write(lambda tx: make(tx, int(time.time())))

    in_use, token_id, secret = use_or_create_database(world, db, issue)
    if not in_use:
        time.sleep(tokens.NOTICED_WITHIN_SECONDS)
        print("From now on, serve over HTTP and the dashboard require a token.", file=sys.stderr)
    print(secret)
    return token_id


def list_tokens(world: WorldOption = None, db: DbOption = None) -> None:
    """List the tokens, invitations and sign-ins, without their secrets."""
    found = read_database(world, db, tokens.every)
    print("id\tplayer\troles\tcreated\trevoked\texpires\tkind")
    for token in found:
        times = (token.created_at, token.revoked_at, token.ends_at)
        dates = ("-" if each is None else iso_time(each) for each in times)
        kind = "invitation" if token.ends_at else "token"
        kind = f"sign-in: {token.client}" if token.client else kind
        print(token.id, token.player, ",".join(token.roles), *dates, kind, sep="\t")


def revoke(
    token_id: Annotated[int, typer.Argument(min=0, max=LARGEST_INTEGER, help="From `token list`.")],
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Refuse a token, invitation or sign-in from its next request on."""
    now = int(time.time())
    token = use_database(
        world, db, lambda own: own.write(lambda tx: tokens.revoke(tx, token_id, now))
    )
    if token is None:
        raise UserError(f"There is no token {token_id}. `token list` shows the ids.")
    print(f"Token {token.id}, for {token.player}, is revoked.")


command = {"create": create, "invite": invite, "list": list_tokens, "revoke": revoke}
