"""A quest's life: the ledger, clears, daily limits, events, tokens and stored replies."""

import sqlalchemy as sa
from alembic import op

from mcp_npc_tasks.store.schema import SERIAL

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _progress()
    _ledger()
    _events()
    _callers()


def _progress() -> None:
    op.add_column("players", sa.Column("unlocked_stages", sa.Text))
    for name in ("day", "value_granted", "talk_quests_granted", "affinity_granted"):
        op.add_column(
            "relations", sa.Column(name, sa.BigInteger, nullable=False, server_default="0")
        )
    op.add_column(
        "quests", sa.Column("clear_mark", sa.BigInteger, nullable=False, server_default="0")
    )
    op.add_column("quests", sa.Column("closed_at", sa.BigInteger))
    op.add_column("quests", sa.Column("outcome", sa.Text))
    op.create_index("quests_by_npc", "quests", ["player", "npc", "id"])
    op.create_table(
        "clears",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("stage", sa.Text, primary_key=True),
        sa.Column("difficulty", sa.Text, primary_key=True),
        sa.Column("mark", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "progress_reports",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("event_id", sa.Text, primary_key=True),
    )


def _ledger() -> None:
    op.create_table(
        "ledger",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("asset", sa.Text, nullable=False),
        sa.Column("amount", sa.BigInteger, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.CheckConstraint("amount > 0 AND source <> target"),
    )
    op.create_table(
        "balances",
        sa.Column("account", sa.Text, primary_key=True),
        sa.Column("asset", sa.Text, primary_key=True),
        sa.Column("amount", sa.BigInteger, sa.CheckConstraint("amount >= 0"), nullable=False),
    )
    if op.get_bind().dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER ledger_no_{change} BEFORE {change} ON ledger "
                "BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"
            )
    else:
        op.execute(
            "CREATE FUNCTION ledger_refuse() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE EXCEPTION 'the ledger is append-only'; END $$"
        )
        op.execute(
            "CREATE TRIGGER ledger_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger "
            "EXECUTE FUNCTION ledger_refuse()"
        )


def _events() -> None:
    op.create_table(
        "events",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("position", sa.BigInteger),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("player", sa.Text),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
    )
    for name, column, condition in (
        ("events_numbered", "position", sa.text("position IS NOT NULL")),
        ("events_waiting", "id", sa.text("position IS NULL")),
    ):
        op.create_index(
            name,
            "events",
            [column],
            unique=True,
            sqlite_where=condition,
            postgresql_where=condition,
        )
    op.create_table(
        "notices",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("audience", sa.Text, nullable=False),
        sa.Column("about", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
    )
    op.create_index("notices_by_audience", "notices", ["audience", "id"])


def _callers() -> None:
    op.create_table(
        "tokens",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("player", sa.Text, nullable=False),
        sa.Column("roles", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("revoked_at", sa.BigInteger),
    )
    op.create_table(
        "stored_replies",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("reply", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
    )
