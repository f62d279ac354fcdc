"""Deeds, deadlines and pricing, and what an edited world or a loaded save needs."""

import warnings

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _deeds_and_deadlines()
    _conversations()
    _saves()
    _notes()
    _dashboard()


def _deeds_and_deadlines() -> None:
    op.create_table(
        "deeds",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("action", sa.Text, primary_key=True),
        sa.Column("target", sa.Text, primary_key=True),
        sa.Column("total", sa.BigInteger, nullable=False),
    )
    op.add_column("players", sa.Column("hosted", sa.BigInteger))
    op.add_column("players", sa.Column("game_minutes", sa.BigInteger))
    op.execute(
        "INSERT INTO players (player, hosted) SELECT DISTINCT player, 1 FROM progress_reports "
        "WHERE true ON CONFLICT (player) DO UPDATE SET hosted = 1"
    )
    op.add_column("drafts", sa.Column("pricing", sa.Text))
    op.add_column("players", sa.Column("earnings", sa.Text))
    # SQLite cannot drop a constraint. It rebuilds the table, which leaves a nameless check behind.
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),
        op.batch_alter_table("quests", recreate="always" if is_sqlite else "never") as quests,
    ):
        if not is_sqlite:
            quests.drop_constraint("quests_status_check")
        quests.add_column(sa.Column("tracking", sa.Text))
        quests.create_check_constraint(
            "quests_status_check",
            "status IN ('active', 'completed', 'abandoned', 'expired', 'void')",
        )


def _saves() -> None:
    op.add_column("progress_reports", sa.Column("digest", sa.Text))
    if op.get_bind().dialect.name == "sqlite":
        for table in ("drafts", "quests", "purchases", "notices"):
            _never_reuse_ids(table)


def _never_reuse_ids(table: str) -> None:
    """A load deletes rows, and without AUTOINCREMENT SQLite would give their ids to others."""
    query = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND sql NOT NULL ORDER BY type DESC"
    create, *indexes = op.get_bind().exec_driver_sql(query, (table,)).scalars().all()
    columns = create.partition("(")[2].replace("PRIMARY KEY (id)", "PRIMARY KEY (id AUTOINCREMENT)")
    for statement in (
        f"CREATE TABLE rebuilt ({columns}",
        f"INSERT INTO rebuilt SELECT * FROM {table}",
        f"DROP TABLE {table}",
        f"ALTER TABLE rebuilt RENAME TO {table}",
        *indexes,
    ):
        op.get_bind().exec_driver_sql(statement)


def _notes() -> None:
    op.create_table(
        "notes",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("npc", sa.Text, primary_key=True),
        sa.Column("text", sa.Text, primary_key=True),
        sa.Column("number", sa.BigInteger, nullable=False),
    )
    op.create_index("quests_by_npc_and_status", "quests", ["player", "npc", "status"])


def _conversations() -> None:
    op.create_table(
        "exchanges",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("npc", sa.Text, primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("speech", sa.Text, nullable=False),
    )
    op.create_table(
        "turn_queue",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("ticket", sa.BigInteger, primary_key=True),
        sa.Column("expires_at", sa.BigInteger, nullable=False),
    )


def _dashboard() -> None:
    """An order for the rolls, the causes of refusals, and an index for each list."""
    op.add_column("rolls", sa.Column("serial", sa.BigInteger))
    op.execute(
        "UPDATE rolls SET serial = ranked.place FROM (SELECT campaign, number, "
        "row_number() OVER (ORDER BY at, number) AS place FROM rolls) AS ranked "
        "WHERE rolls.campaign = ranked.campaign AND rolls.number = ranked.number"
    )
    op.drop_index("rolls_by_time")
    op.add_column("call_log", sa.Column("causes", sa.Text))
    op.execute(
        "UPDATE call_log SET causes = status "
        "WHERE status NOT IN ('ok', 'draft_created', 'draft_updated', 'confirmed', 'cancelled')"
    )
    for name, table, columns, where in (
        ("rolls_in_order", "rolls", "serial", None),
        ("rolls_of_player_in_order", "rolls", "player serial", None),
        ("calls_in_order", "call_log", "at_ms id player npc tool draft_id", None),
        ("calls_by_cause", "call_log", "tool causes draft_id", None),
        ("quests_of_all_by_status", "quests", "status id", None),
        ("pending_drafts", "drafts", "id", "status = 'pending'"),
        ("ledger_by_source", "ledger", "source id", "source <> 'world'"),
        ("ledger_by_target", "ledger", "target id", "target <> 'world'"),
        ("escrow_payouts", "ledger", "id", "substr(source, 1, 13) = 'escrow:board-'"),
    ):
        only = sa.text(where) if where else None
        op.create_index(name, table, columns.split(), sqlite_where=only, postgresql_where=only)
