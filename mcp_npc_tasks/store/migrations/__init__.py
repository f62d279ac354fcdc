"""Bringing a database up to date. Alembic is imported only when there is work for it."""

import logging
from pathlib import Path

import sqlalchemy as sa

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.database import NoDatabaseError
from mcp_npc_tasks.store.schema import about

logger = logging.getLogger(__name__)

_FOLDER = Path(__file__).parent
# Each file is named v<revision>_<subject>.py.
REVISIONS = sorted(file.name[1:5] for file in (_FOLDER / "versions").glob("v*.py"))
HEAD = REVISIONS[-1]
# Up to format 0006, tables were made without row security. Any other that is there before an
# upgrade either has it already or is not ours.
_MADE_OPEN = frozenset(
    """
    about alembic_version balances board_listings board_owners board_postings board_purses
    board_submissions board_tasks call_log campaigns clears deeds draft_versions drafts events
    exchanges game_exports ledger notes notices players progress_reports purchases quests
    relations rolls seats stored_replies tokens turn_queue
    """.split()  # noqa: SIM905
)


def checked_revision(
    connection: sa.Connection, label: str, world_id: str | None, *, create: bool = True
) -> str | None:
    """The database's revision, or None if it is empty. Refuses one that is not ours to change."""
    tables = set(sa.inspect(connection).get_table_names())
    if not tables:
        if world_id is None or not create:
            raise NoDatabaseError(
                f"There is no database at {label}: it is empty. Name the one that `serve` uses."
            )
        return None
    if not {"alembic_version", about.name} <= tables:
        raise UserError(f"{label} is not a database of this server's. Give --db another.")
    revision = str(connection.scalar(sa.text("SELECT version_num FROM alembic_version")))
    if revision not in REVISIONS:
        raise UserError(
            f"{label} was written by a newer mcp-npc-tasks (format {revision}; this one reads up "
            f"to {HEAD}). Upgrade, or give --db another database."
        )
    owner = connection.scalar(sa.select(about.c.value).where(about.c.key == "world"))
    if world_id is not None and owner != world_id:
        raise UserError(
            f"{label} belongs to the world {owner!r}, not {world_id!r}. "
            "Give --world that world, or --db another database."
        )
    return revision


def upgrade(connection: sa.Connection, new_world_id: str | None = None, to: str = HEAD) -> None:
    """Run the migrations in the caller's transaction. Only an empty database takes a world."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    before = set(sa.inspect(connection).get_table_names())
    command.upgrade(config, to)
    if connection.dialect.name == "postgresql":
        _close_to_other_roles(connection, before - _MADE_OPEN)
    if new_world_id is not None:
        connection.execute(sa.insert(about).values(key="world", value=new_world_id))


def _close_to_other_roles(connection: sa.Connection, leaving: set[str]) -> None:
    """Turn on row security with no policy, which only a table's owner gets past.

    Some hosts, such as Supabase, grant every new table to a role whose key is public.
    """
    for name in sorted(set(sa.inspect(connection).get_table_names()) - leaving):
        connection.exec_driver_sql(f'ALTER TABLE "{name}" ENABLE ROW LEVEL SECURITY')


def announce(label: str, revision_before: str | None) -> None:
    """Log a committed upgrade. A new database where an old one was meant is a mistyped --db."""
    if revision_before is None:
        logger.info("Created a new, empty database at %s", label)
    else:
        logger.info("Upgraded %s from format %s to %s", label, revision_before, HEAD)
