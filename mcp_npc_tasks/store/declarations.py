"""What a table says of itself, in `info=`: whose its rows are, and which columns hold names.

Renames, saves, loads and resets walk these declarations, and know no table by name.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

Values = dict[str, Any]  # one row, by column

# What a column holds: a name of a kind that `players.naming.tables_of` lists, such as "item", or
#   task     a reference, such as quest-7
#   step     the target of the row's `action`
#   account  such as npc:Pip or player:ann
#   stages   a JSON list of them
#   json     with names under the keys that `players.naming` lists
Content = str
Holds = Content | Callable[[Values], Content | None]


@dataclass(frozen=True)
class OnePending:
    """Mirrors a unique index on pending rows. Where a merge makes two, one is given `otherwise`."""

    among: Sequence[str]
    column: str
    otherwise: str


@dataclass(frozen=True)
class Declaration:
    names: Mapping[str, Holds]
    is_players: bool = False
    owner: str | None = None
    summed: Sequence[str] = ()
    one_pending: OnePending | None = None
    unsaved: Mapping[str, Callable[[Values, Values | None], object]] = field(default_factory=dict)
    saved: bool = True
    outlasts_load: bool = False
    mend: Callable[[Values, Values], Values] | None = None


def per_player(
    owner: str | None = "player",
    *,
    summed: Sequence[str] = (),
    one_pending: OnePending | None = None,
    unsaved: Mapping[str, Callable[[Values, Values | None], object]] | None = None,
    saved: bool = True,
    outlasts_load: bool = False,
    **names: Holds,
) -> dict[str, Declaration]:
    """Declares rows that are one player's. Each further keyword is a column, and what it holds.

    owner: the column with the player's id or account. None: whoever owns the foreign key's row.
    summed: columns that add up when two rows become one. Other numbers keep the larger.
    unsaved: columns that no save holds, and how a load fills each, given the loaded row and the
        one with its key that it replaces.
    saved: false for rows that no save holds, and that a load only deletes.
    outlasts_load: a row that the save lacks keeps its key and its unsaved columns.
    """
    declaration = Declaration(
        names, True, owner, summed, one_pending, unsaved or {}, saved, outlasts_load
    )
    return {"declared": declaration}


def shared(
    *,
    summed: Sequence[str] = (),
    mend: Callable[[Values, Values], Values] | None = None,
    **names: Holds,
) -> dict[str, Declaration]:
    """Declares rows that no load touches. `mend` corrects a renamed row, given the old and new."""
    return {"declared": Declaration(names, summed=summed, mend=mend)}


def declared(table: sa.Table) -> Declaration:
    declaration: Declaration = table.info["declared"]
    return declaration
