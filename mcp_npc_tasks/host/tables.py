"""The reports that have already been counted."""

import sqlalchemy as sa

from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import upsert

progress_reports = sa.Table(
    "progress_reports",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("event_id", sa.Text, primary_key=True),
)

CLAIM_REPORT = upsert(progress_reports)
