"""The rolls of every campaign, in the order that they were made. No seed is read."""

from mcp_npc_tasks.apps.dashboard.reading import Page, Reading, newest
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.store.database import Row
from mcp_npc_tasks.store.statements import Statement, matching, select
from mcp_npc_tasks.tabletop.service.rolls import ROLL, Record, record_of
from mcp_npc_tasks.tabletop.tables import rolls

_ROLL = select(rolls, "campaign", "number")
_ROLLS = Statement(newest(rolls.c.serial))
_ROLLS_OF_PLAYER = Statement(newest(rolls.c.serial, matching(rolls, "player")))


async def read_rolls(reading: Reading) -> Page[tuple[Row, Record]]:
    """A search names one roll as the ledger does: its campaign, a slash and its id."""
    campaign, _, roll = reading.query.q.rpartition("/")
    if reading.query.q:
        rows = await reading.tx.all(_ROLL, campaign=campaign, number=number_of(ROLL, roll) or 0)
        return Page([(row, record_of(row)) for row in rows])
    page = await reading.page(_ROLLS_OF_PLAYER if reading.query.player else _ROLLS, "serial")
    return Page([(row, record_of(row)) for row in page.rows], page.following)
