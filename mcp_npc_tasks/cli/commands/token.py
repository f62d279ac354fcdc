"""Create, list and revoke the bearer tokens that `serve` takes over HTTP."""

import sys
import time
from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.cli.databases import existing_database, world_database
from mcp_npc_tasks.cli.options import DbOption, WorldOption
from mcp_npc_tasks.engine.identity import Role
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players.rules import PLAYER_ID_RULE, is_player_id, iso_time
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.store.schema import LARGEST_INTEGER


def create(
    player: Annotated[str, typer.Option(help="The player that the token acts as.")],
    role: Annotated[
        list[Role] | None, typer.Option(help="A role besides player. May be repeated.")
    ] = None,
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Print a new token. It is shown only this once."""
    if not is_player_id(player):
        raise UserError(f"--player must be {PLAYER_ID_RULE[0]}.")

    async def run() -> tuple[bool, int, str]:
        async with world_database(world, db) as database:
            in_use = await database.read(tokens.are_in_use)
            return in_use, *await database.write(
                lambda tx: tokens.create(tx, player, role or (), int(time.time()))
            )

    in_use, token_id, secret = anyio.run(run)
    if not in_use:
        time.sleep(tokens.NOTICED_WITHIN_SECONDS)
    print(secret)
    print(
        f"Token {token_id}, for {player}. Send it as: Authorization: Bearer TOKEN", file=sys.stderr
    )
    if not in_use:
        print("From now on, serve over HTTP and the dashboard require a token.", file=sys.stderr)


def list_tokens(world: WorldOption = None, db: DbOption = None) -> None:
    """List the tokens, without their secrets."""

    async def read() -> list[tokens.Token]:
        async with existing_database(world, db, read_only=True) as database:
            return await database.read(tokens.every)

    found = anyio.run(read)
    print("id\tplayer\troles\tcreated\trevoked")
    for token in found:
        revoked = "-" if token.revoked_at is None else iso_time(token.revoked_at)
        roles = ",".join(token.roles)
        print(token.id, token.player, roles, iso_time(token.created_at), revoked, sep="\t")


def revoke(
    token_id: Annotated[int, typer.Argument(min=0, max=LARGEST_INTEGER, help="From `token list`.")],
    world: WorldOption = None,
    db: DbOption = None,
) -> None:
    """Refuse a token from its next request on."""

    async def write() -> tokens.Token | None:
        async with existing_database(world, db) as database:
            return await database.write(lambda tx: tokens.revoke(tx, token_id, int(time.time())))

    token = anyio.run(write)
    if token is None:
        raise UserError(f"There is no token {token_id}. `token list` shows the ids.")
    print(f"Token {token.id}, for {token.player}, is revoked.")


command = {"create": create, "list": list_tokens, "revoke": revoke}
