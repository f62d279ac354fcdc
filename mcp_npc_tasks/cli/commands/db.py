"""Move a database from SQLite to PostgreSQL."""

from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.connect import existing_sqlite_path, is_postgres


def copy(
    source: Annotated[str, typer.Option("--from", envvar="NPC_TASKS_FROM", help="A SQLite file.")],
    to: Annotated[str, typer.Option(help="The postgresql:// URL of an empty database.")],
) -> None:
    """Copy everything, or nothing. Stop the server first: later calls are not copied."""
    if is_postgres(source) or not is_postgres(to):
        raise UserError("Give --from a SQLite file and --to a postgresql:// URL.")
    from mcp_npc_tasks.store.postgres.copying import copy_to_postgres
    from mcp_npc_tasks.store.postgres.opening import parse_address

    address = parse_address(to)
    rows = anyio.run(copy_to_postgres, existing_sqlite_path(source), address)
    print(f"Copied {sum(rows.values())} rows in {len(rows)} tables to {address.label}.")
    print("Check it with `verify`, then serve it with --db.")


command = {"copy": copy}
