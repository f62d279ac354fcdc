"""What every feature's `tables` module builds on.

Columns are only text and integers, so that both databases return the same Python values: JSON is
text, a time is whole seconds since the epoch, and a flag is 0 or 1.
"""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter

from mcp_npc_tasks.store.declarations import shared

T = TypeVar("T")

metadata = sa.MetaData()

# Reads and writes a type that is stored as JSON. Each is built at its first use, not at start-up.
codec: Callable[[type[T]], TypeAdapter[T]] = cache(TypeAdapter)  # type: ignore[assignment]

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
