"""What every feature's `tables` module builds on.

Columns are only text and integers, so that both databases return the same Python values: JSON is
text, a time is whole seconds since the epoch, and a flag is 0 or 1.
"""

import sqlalchemy as sa

from mcp_npc_tasks.store.declarations import shared

metadata = sa.MetaData()

LARGEST_INTEGER = 2**63 - 1

# SQLite numbers rows itself only for a key declared exactly as INTEGER.
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

about = sa.Table(
    "about",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
    info=shared(),
)
