"""How large a pack may be."""

from mcp_npc_tasks.world.pack.report import Unreadable

MAX_ROWS = 200_000
MAX_MEGABYTES = 50
MAX_COLUMNS = 1_000
MAX_LINES = 2_000_000  # with the empty ones, of which Excel can save a million
MAX_CELLS = 10_000_000  # of a sheet, which is held as a full rectangle
MAX_CHAPTERS = 100
MAX_COUNT = 1_000_000
MAX_TEXT_LENGTH = 1_000
HEADER_WITHIN = 50  # rows from the top


def check_size(size: int, what: str = "the file") -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise Unreadable(
            f"{what} is {size / 2**20:,.1f} MB, past the limit of {MAX_MEGABYTES} MB; "
            "remove the rows and columns that quests do not need"
        )


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Unreadable(
            f"the table is past the limit of {MAX_ROWS:,} rows; "
            "remove the rows that quests do not need"
        )
