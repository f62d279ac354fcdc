"""What a player's choices have left behind: facts, the endings reached, and who is gone."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, get_args

import sqlalchemy as sa

from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.declarations import Values, per_player
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import Statement, literal, matching, upsert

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
_COUNT = upsert(facts, "value", add=True)

# A long game leaves many facts about wants, and only the making of an offer needs them.
_of_wants = facts.c.kind.in_([literal(kind) for kind in get_args(Kind) if kind.startswith("want ")])
_own = sa.select(facts.c.kind, facts.c.name, facts.c.detail, facts.c.value).where(
    matching(facts, "player")
)
STANDING_FACTS = _own.where(~_of_wants)
_WANT_FACTS = Statement(
    sa.union_all(
        _own.where(facts.c.kind == literal("want offered")),
        *(
            _own.where(facts.c.kind == literal(kind), matching(facts, "name"))
            for kind in ("want met", "want declined")
        ),
    )
)


class Facts:
    """One player's rows. `set` changes them here too, so the rest of the call sees the change."""

    def __init__(self, player: str, rows: Iterable[Row]) -> None:
        self.player = player
        self._kinds: defaultdict[str, dict[tuple[str, str], int]] = defaultdict(dict)
        for row in rows:
            self._kinds[row["kind"]][row["name"], row["detail"]] = row["value"]

    def of(self, kind: Kind) -> dict[str, int]:
        """Those of one kind that are not 0."""
        return {name: n for (name, _), n in self._kinds[kind].items() if n}

    def under(self, kind: Kind, name: str) -> dict[str, int]:
        """Those of one kind and name, by their detail."""
        return {detail: n for (own, detail), n in self._kinds[kind].items() if own == name}

    @property
    def ended(self) -> dict[str, dict[str, int]]:
        """By written quest and ending: the game minute at which it was last reached."""
        reached: dict[str, dict[str, int]] = {}
        for (quest, ending), minute in self._kinds["ending"].items():
            reached.setdefault(quest, {})[ending] = minute
        return reached

    @property
    def gone(self) -> frozenset[str]:
        return frozenset({**self.of("gone npc"), **self.of("gone target")})

    async def set(
        self, tx: Transaction, kind: Kind, name: str, value: int, detail: str = ""
    ) -> None:
        self._kinds[kind][name, detail] = value
        await tx.run(_SET, player=self.player, kind=kind, name=name, detail=detail, value=value)


async def load_want_facts(tx: Transaction, player: str, npc: str) -> Facts:
    """Which wants the player has been offered, and has met or declined for this NPC."""
    return Facts(player, await tx.all(_WANT_FACTS, player=player, name=npc))


async def count_offer(tx: Transaction, player: str, want: str) -> None:
    await tx.run(_COUNT, player=player, kind="want offered", name=want, detail="", value=1)
