"""A save as a game keeps it, and what is packed inside.

The content travels as one compressed text, so that no game's JSON library can turn its numbers
into floats, and gzip's checksum shows any damage.
"""

import base64
import gzip
import io
import zlib
from collections.abc import Mapping
from typing import Annotated

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, FailFast, Field, StrictInt, StrictStr

from mcp_npc_tasks.board.rules.games import Dealing
from mcp_npc_tasks.calls.arguments import Arguments
from mcp_npc_tasks.players.rules import MAX_BALANCE
from mcp_npc_tasks.saves.players import parents, players_tables, saved_columns
from mcp_npc_tasks.saves.rows import key_columns, names_in
from mcp_npc_tasks.saves.things import Thing
from mcp_npc_tasks.store.declarations import Values, declared

FORMAT = 2
MAX_SAVE = 8_000_000  # characters of `data`
MAX_UNPACKED = 64_000_000  # bytes
MAX_VALUES = 3_000_000  # parsing one costs the same memory however short it is
_CHUNK = 1 << 20


class Save(Arguments):
    format: Annotated[int, Field(ge=1)]
    world: Annotated[str, Field(max_length=200)]
    player: Annotated[str, Field(max_length=200)]
    data: Annotated[str, Field(max_length=MAX_SAVE)]


_Row = Annotated[dict[str, StrictInt | StrictStr | None], Field(min_length=1, max_length=100)]


class Content(BaseModel):
    """A stored format: a new field needs a default, as does a new column of a saved table."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    world: str
    player: str
    database: str = ""  # its id
    game: str = ""  # the playthrough, which keeps this id wherever it is loaded
    things: Annotated[list[Thing], FailFast()] = []  # those that the rest names
    purse: Annotated[dict[str, Annotated[int, Field(ge=0, le=MAX_BALANCE)]], FailFast()] = {}
    # What the purse has had from the board of each database. Format 1 has it by task, in `board`.
    dealings: Annotated[dict[str, Annotated[tuple[Dealing, ...], FailFast()]], FailFast()] = {}
    board: Annotated[dict[int, Annotated[dict[str, int], FailFast()]], FailFast()] = {}
    held: Annotated[list[int], FailFast()] = []  # the unfinished board tasks that the player took
    tables: Annotated[dict[str, Annotated[list[_Row], FailFast()]], FailFast()] = {}


def first_game(database: str, player: str) -> str:
    """The id of the game that a player has until another is loaded."""
    return f"{database}/{player}"


class TooLargeError(Exception):
    """The state does not fit a save."""


class DamagedError(Exception):
    """A save is not as `pack` made it."""


def pack(content: Content) -> Save:
    plain = content.model_dump_json(exclude_defaults=True).encode()
    data = base64.b64encode(gzip.compress(plain, compresslevel=6, mtime=0)).decode()
    if len(plain) > MAX_UNPACKED or len(data) > MAX_SAVE or _values_in(plain) > MAX_VALUES:
        raise TooLargeError
    return Save(format=FORMAT, world=content.world, player=content.player, data=data)


def unpack(save: Save) -> Content:
    try:
        plain, values = bytearray(), 0
        with gzip.open(io.BytesIO(base64.b64decode(save.data, validate=True))) as file:
            while chunk := file.read(_CHUNK):
                plain += chunk
                values += _values_in(chunk)
                if len(plain) > MAX_UNPACKED or values > MAX_VALUES:
                    raise TooLargeError
        content = Content.model_validate_json(plain)
        is_sound = (content.world, content.player) == (save.world, save.player) and _fits(content)
    except (ValueError, OSError, EOFError, zlib.error, RecursionError) as error:
        raise DamagedError from error
    if not is_sound:
        raise DamagedError
    return content


def _values_in(text: bytes) -> int:
    """At least the number of values in some JSON, counted without parsing it."""
    return sum(map(text.count, (b",", b"{", b"[")))


def _fits(content: Content) -> bool:
    """Whether each row suits its table, and refers only to rows of the same save."""
    tables = {table.name: table for table in players_tables() if declared(table).saved}
    return content.tables.keys() <= tables.keys() and all(
        _rows_fit(tables[name], rows, content.tables)
        for name, rows in content.tables.items()
        if rows
    )


def _rows_fit(table: sa.Table, rows: list[Values], state: Mapping[str, list[Values]]) -> bool:
    columns, given = {column.name: column for column in saved_columns(table)}, rows[0].keys()
    if not {*key_columns(table), *parents(table)} <= given <= columns.keys():
        return False
    allowed = {
        column: {row.get(parent.name) for row in state.get(parent.table.name, ())}
        for column, parent in parents(table).items()
    }
    for row in rows:
        if row.keys() != given or any(row[column] not in ids for column, ids in allowed.items()):
            return False
        for name, value in row.items():
            column = columns[name]
            if not (column.nullable if value is None else type(value) is column.type.python_type):
                return False
        names_in(table, row)  # raises ValueError for JSON that is none
    return True
