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
    "want offered",  # how many times
    "want met",  # for the NPC `name`: the game minute at which the want `detail` last was
    "want declined",  # for the NPC `name`: the marks of the last offer that was turned down
    "told",  # by the NPC `name`, or by none: the checksum of what `converse` last said on `detail`
]
_NAMES = {"gone target": "target"} | dict.fromkeys(["gone npc", "want met", "want declined"], "npc")


def _named(row: Values) -> str | None:
    return "npc" if row["kind"] == "told" and row["name"] else _NAMES.get(row["kind"])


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

    def under(self, kind: Kind, name: str) -> dict[str, int]:
        """Those of one kind and name, by their detail."""
        return {key[2]: n for key, n in self.rows.items() if key[:2] == (kind, name)}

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
