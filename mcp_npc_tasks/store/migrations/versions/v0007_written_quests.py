"""Written quests, payouts that a game collects, the offers that were shown, and signing in."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    _more_ways_to_end()
    _facts()
    _payouts()
    _give_takers_starts()
    _shown_offers()
    _sign_ins()


def _more_ways_to_end() -> None:
    statuses = "'active', 'completed', 'abandoned', 'expired', 'void'"
    more = f"{statuses}, 'failed', 'betrayed'"
    bind = op.get_bind()
    if bind.dialect.name != "sqlite":
        op.drop_constraint("quests_status_check", "quests")
        op.create_check_constraint("quests_status_check", "quests", f"status IN ({more})")
        return
    # SQLite's documented way to loosen a check. Rebuilding the table would forget the ids used.
    version = bind.exec_driver_sql("PRAGMA schema_version").scalar_one()
    bind.exec_driver_sql("PRAGMA writable_schema = ON")
    edit = "UPDATE sqlite_master SET sql = replace(sql, ?, ?) WHERE name = 'quests'"
    bind.exec_driver_sql(edit, (statuses, more))
    bind.exec_driver_sql(f"PRAGMA schema_version = {version + 1}")
    bind.exec_driver_sql("PRAGMA writable_schema = OFF")


def _facts() -> None:
    op.create_table(
        "facts",
        *(
            sa.Column(key, sa.Text, primary_key=True)
            for key in ("player", "kind", "name", "detail")
        ),
        sa.Column("value", sa.BigInteger, nullable=False),
    )


def _payouts() -> None:
    op.create_table(
        "payouts",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("event", sa.BigInteger),
        sa.Column("record", sa.Text),
        sa.Column("at", sa.BigInteger),
    )
    op.execute(
        "INSERT INTO payouts (player, number, event, record, at) "
        "SELECT player, id, id, data, at FROM events WHERE type = 'task_completed'"
    )
    op.create_index("payouts_by_event", "payouts", ["event"])
    op.create_table(
        "board_games",
        sa.Column("member", sa.Text, primary_key=True),
        sa.Column("record", sa.Text, nullable=False),
    )


def _give_takers_starts() -> None:
    """A taker of a board task had one mark for all steps, and now has a start for each."""
    tasks = sa.table("board_tasks", sa.column("id", sa.BigInteger), sa.column("record", sa.Text))
    for id, record in op.get_bind().execute(sa.select(tasks)).all():
        task = json.loads(record)
        steps = sum(not isinstance(line, str) for line in task["terms"].get("checklist", ()))
        for entry in task.get("entries", ()):
            entry.setdefault("starts", [entry.pop("clear_mark")] * steps)
        if task.get("entries"):
            record = json.dumps(task, ensure_ascii=False, separators=(",", ":"))
            op.execute(sa.update(tasks).where(tasks.c.id == id).values(record=record))


def _shown_offers() -> None:
    op.create_table(
        "shown_offers",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("npc", sa.Text, primary_key=True),
        sa.Column("seal", sa.Text, nullable=False),
    )


def _sign_ins() -> None:
    op.create_table(
        "sign_ins",
        sa.Column(
            "id", sa.BigInteger, sa.ForeignKey("tokens.id"), primary_key=True, autoincrement=False
        ),
        sa.Column("invitation", sa.Text, nullable=False, unique=True),
        sa.Column("ends_at", sa.BigInteger, nullable=False),
        sa.Column("client", sa.Text),
        sa.Column("request", sa.Text),
        sa.Column("audience", sa.Text),
        sa.Column("code", sa.Text, unique=True),
        sa.Column("family", sa.Text, unique=True),
        sa.Column("refresh", sa.Text),
        sa.Column("access_ends_at", sa.BigInteger),
    )
    op.create_table(
        "player_names",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("spelling", sa.Text, nullable=False, unique=True),
    )
