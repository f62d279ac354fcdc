"""Create, list and revoke the tokens and invitations that `serve` takes over HTTP."""

import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.cli.databases import existing_database, world_database
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.engine.assembly import open_engine
from mcp_npc_tasks.engine.identity import Role
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.players.edition import EDITION, edition_of, read_about
from mcp_npc_tasks.players.rules import MAX_PLAYER_ID, PLAYER_ID_RULE, is_player_id, iso_time
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.sign_in import grants
from mcp_npc_tasks.store.database import Transaction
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
        anyio.run(_seat, player, table, world, db)
    ends_at = int(time.time()) + days * 86400
    token_id = _issue(player, world, db, lambda tx, now: grants.invite(tx, player, now, ends_at))
    print(
        f"Invitation {token_id}, for {player}. It works once, until {iso_time(ends_at)}.",
        file=sys.stderr,
    )


async def _seat(player: str, table: str, world: Path | None, db: str | None) -> None:
    loaded = load_world(world)
    async with world_database(world, db) as database:
        served = await database.read(lambda tx: read_about(tx, EDITION))
    if served not in (None, edition_of(loaded)):  # opening it would stop a running server
        raise UserError(
            "--table needs the world as it is served. "
            "Give --world, or after an edit, restart `serve` first."
        )
    async with open_engine(loaded, db, toolsets=["table"], background=False) as engine:
        reply = await engine.session(player, role="host").send("seat_player", {"table": table})
    if is_refusal(reply):
        raise UserError(f"{reply['message']} {reply['next']}")


def _issue(
    player: str,
    world: Path | None,
    db: str | None,
    make: Callable[[Transaction, int], Awaitable[tuple[int, str]]],
) -> int:
    """Prints the secret, and returns its id."""
    if not is_player_id(player):
        raise UserError(f"--player must be {PLAYER_ID_RULE.format(most=MAX_PLAYER_ID)}.")

    async def run() -> tuple[bool, int, str]:
        async with world_database(world, db) as database:
            in_use = await database.read(tokens.are_in_use)
            return in_use, *await database.write(lambda tx: make(tx, int(time.time())))

    in_use, token_id, secret = anyio.run(run)
    if not in_use:
        time.sleep(tokens.NOTICED_WITHIN_SECONDS)
        print("From now on, serve over HTTP and the dashboard require a token.", file=sys.stderr)
    print(secret)
    return token_id


def list_tokens(world: WorldOption = None, db: DbOption = None) -> None:
    """List the tokens, invitations and sign-ins, without their secrets."""

    async def read() -> list[tokens.Token]:
        async with existing_database(world, db, read_only=True) as database:
            return await database.read(tokens.every)

    found = anyio.run(read)
    print("id\tplayer\troles\tcreated\trevoked\texpires\tkind")
    for token in found:
        times = (token.created_at, token.revoked_at, token.ends_at)
        dates = ("-" if each is None else iso_time(each) for each in times)
        kind = (
            f"sign-in: {token.client}"
            if token.client
            else "invitation"
            if token.ends_at
            else "token"
        )
        print(token.id, token.player, ",".join(token.roles), *dates, kind, sep="\t")


def revoke(
    token_id: Annotated[int, typer.Argument(min=0, max=LARGEST_INTEGER, help="From `token list`.")],
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Refuse a token, invitation or sign-in from its next request on."""

    async def write() -> tokens.Token | None:
        async with existing_database(world, db) as database:
            return await database.write(lambda tx: tokens.revoke(tx, token_id, int(time.time())))

    token = anyio.run(write)
    if token is None:
        raise UserError(f"There is no token {token_id}. `token list` shows the ids.")
    print(f"Token {token.id}, for {token.player}, is revoked.")


command = {"create": create, "invite": invite, "list": list_tokens, "revoke": revoke}
