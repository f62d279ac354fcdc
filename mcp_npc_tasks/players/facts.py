"""What a player's choices have left behind: facts, the endings reached, and who is gone."""

from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.declarations import Values, per_player
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import upsert

Kind = Literal[
    "fact",  # a named whole number
    "ending",  # of the written quest `name`, with the game minute at which `detail` was reached
    "declined",  # 1 for a written quest that was turned down and not taken since
    "staked",  # the day after the last on which a check was played for this NPC or target
    "story",  # 1 for the story's ending, which is final
    "gone npc",  # 1 while the game says so
    "gone target",
]
_GONE = {"gone npc": "npc", "gone target": "target"}


def _named(row: Values) -> str | None:
    return _GONE.get(row["kind"])


facts = sa.Table(
    "facts",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("detail", sa.Text, primary_key=True),
    sa.Column("value", sa.BigInteger, nullable=False),
    info=per_player(name=_named),
)
_SET = upsert(facts, "value")


@dataclass(frozen=True, slots=True)
class Facts:
    """One player's rows. `set` changes them here too, so the rest of the call sees the change."""

    player: str
    rows: dict[tuple[str, str, str], int]  # by kind, name and detail

    def of(self, kind: Kind) -> dict[str, int]:
        """Those of one kind that are not 0."""
        return {name: n for (own, name, _), n in self.rows.items() if own == kind and n}

    @property
    def ended(self) -> dict[str, dict[str, int]]:
        """By written quest and ending: the game minute at which it was last reached."""
        reached: dict[str, dict[str, int]] = {}
        for (kind, quest, ending), minute in self.rows.items():
            if kind == "ending":
                reached.setdefault(quest, {})[ending] = minute
        return reached

    @property
    def gone(self) -> frozenset[str]:
        return frozenset({**self.of("gone npc"), **self.of("gone target")})

    async def set(
        self, tx: Transaction, kind: Kind, name: str, value: int, detail: str = ""
    ) -> None:
        self.rows[kind, name, detail] = value
        await tx.run(_SET, player=self.player, kind=kind, name=name, detail=detail, value=value)
