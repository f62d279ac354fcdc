"""The guild board."""

import sqlalchemy as sa
from alembic import op

from mcp_npc_tasks.store.schema import SERIAL

revision = "0003"
down_revision = "0002"

_FINAL = "'settled', 'cancelled', 'refunded'"
_HELD = "'claimed', 'submitted', 'rework'"
_UNHELD = "'pending_approval', 'open', 'in_contest', 'reviewing'"


def upgrade() -> None:
    _tasks()
    _listings()
    _members()


def _task_id() -> sa.Column[int]:
    return sa.Column("task_id", sa.BigInteger, sa.ForeignKey("board_tasks.id"), primary_key=True)


def _tasks() -> None:
    op.create_table(
        "board_tasks",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("publisher", sa.Text, nullable=False),
        sa.Column("holder", sa.Text),
        sa.Column("winner", sa.Text),
        sa.Column("asset", sa.Text, nullable=False),
        sa.Column("reward", sa.BigInteger, nullable=False),
        sa.Column("due_at", sa.BigInteger),
        sa.Column("record", sa.Text, nullable=False),
        sa.CheckConstraint(f"state IN ({_UNHELD}, {_HELD}, 'disputed', {_FINAL})"),
        sa.CheckConstraint("reward > 0"),
        sa.CheckConstraint(f"state NOT IN ({_HELD}) OR holder IS NOT NULL"),
        sa.CheckConstraint(f"state NOT IN ({_UNHELD}) OR holder IS NULL"),
        sa.CheckConstraint("holder <> publisher AND winner <> publisher"),
        sa.CheckConstraint("(state = 'settled') = (winner IS NOT NULL)"),
        sa.CheckConstraint(f"state NOT IN ({_FINAL}) OR due_at IS NULL"),
    )
    for name, columns, condition in (
        ("board_timers", ["due_at", "id"], sa.text("due_at IS NOT NULL")),
        ("board_holds", ["holder", "id"], sa.text("state = 'claimed'")),
    ):
        op.create_index(
            name, "board_tasks", columns, sqlite_where=condition, postgresql_where=condition
        )
    op.create_table(
        "board_submissions",
        _task_id(),
        sa.Column("member", sa.Text, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("answers", sa.Text, nullable=False),
    )


def _listings() -> None:
    op.create_table(
        "board_listings",
        _task_id(),
        sa.Column("audience", sa.Text, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("template", sa.Text, nullable=False),
        sa.Column("guild", sa.Text, nullable=False),
        sa.Column("rarity", sa.BigInteger, nullable=False),
        sa.CheckConstraint("template IN ('piecework', 'contest') AND rarity >= 0"),
    )
    for tag, filters in enumerate(([], ["guild"], ["rarity"], ["guild", "rarity"]), 1):
        op.create_index(
            "_".join(["board_listings_by_state", *filters]),
            "board_listings",
            ["audience", "state", "template", *filters, sa.text(f"(task_id + {tag})")],
        )


def _members() -> None:
    op.create_table(
        "board_owners",
        sa.Column("member", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
    )
    op.create_table(
        "board_purses",
        sa.Column("npc", sa.Text, primary_key=True),
        sa.Column("granted", sa.BigInteger, sa.CheckConstraint("granted >= 0"), nullable=False),
    )
    op.create_table(
        "board_postings",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("due_at", sa.BigInteger),
    )
