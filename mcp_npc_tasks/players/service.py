"""Reading and changing a player's state, inside the caller's transaction."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import chain
from typing import Any

import sqlalchemy as sa

from mcp_npc_tasks.players import ledger, tables
from mcp_npc_tasks.players.facts import STANDING_FACTS, Facts, facts
from mcp_npc_tasks.players.rules import Start, player_account, saved_or_starting
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.store.database import Row, Transaction, read_once
from mcp_npc_tasks.store.statements import Statement, literal, matching
from mcp_npc_tasks.world.conditions import Standing
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.step import Evidence, Step

_DEEDS_A_STATEMENT = 16
_LONG_AGO = 2**64


@dataclass(frozen=True, slots=True)
class Player:
    """A player's state as it was loaded. Load it again after it has changed."""

    id: str
    reach: Reach
    npc: str | None  # the last one that talk_to_npc chose
    clears: Mapping[tuple[str, str], int]  # as in Evidence
    hosted: bool  # whether a host has ever reported for them
    game_minutes: int | None  # the host's clock, if it reports one
    earnings: str | None  # as JSON
    held: Mapping[str, int]
    facts: Facts

    def standing(self, now: int = 0) -> Standing:
        """What a condition can test, apart from how the player stands with some NPC."""
        reach, facts = self.reach, self.facts
        # A minute that lies ahead was read on another clock, and counts as long ago.
        ended = {
            quest: {key: then if then <= now else then - _LONG_AGO for key, then in own.items()}
            for quest, own in facts.ended.items()
        }
        return Standing(
            reach.chapter,
            reach.level,
            reach.cleared,
            facts=facts.of("fact"),
            held=self.held,
            ended=ended,
            now=now,
            gone=facts.gone,
        )

    def at(self, world: World, now: int = 0) -> "Player":
        """With who is absent, and how the story has ended, worked out for this game minute."""
        standing, written, story = self.standing(now), world.written, world.story
        absent = (name for name in written.presence if not written.is_present(name, standing))
        final = (own for own in story.endings if own.id in self.facts.of("story")) if story else ()
        ending = story and (next(iter(final), None) or story.ending_for(standing))
        reach = replace(
            self.reach, absent=standing.gone.union(absent), ending=ending.id if ending else ""
        )
        return replace(self, reach=reach)


def _part(
    table: sa.Table, kind: str, name: Any, detail: Any = None, value: Any = None
) -> sa.Select[str, str, str, int]:
    """A player's rows of a table, in the one shape that lets one statement read several tables."""
    return sa.select(
        literal(kind).label("kind"),
        name.label("name"),
        sa.cast(detail, sa.Text).label("detail"),
        sa.cast(value, sa.BigInteger).label("value"),
    ).where(matching(table, "account" if "account" in table.c else "player"))


_clears, _balances = tables.clears, ledger.balances
_PARTS = Statement(
    sa.union_all(
        *(
            _part(tables.players, "column", literal(c.name), value=c)
            if isinstance(c.type, sa.BigInteger)
            else _part(tables.players, "column", literal(c.name), detail=c)
            for c in tables.players.c
            if not c.primary_key
        ),
        _part(_clears, "clear", _clears.c.stage, _clears.c.difficulty, _clears.c.mark),
        _part(_balances, "held", _balances.c.asset, value=_balances.c.amount).where(
            _balances.c.amount > 0
        ),
        STANDING_FACTS,
    )
)


@read_once(tables.players, _clears, _balances, facts)
async def load_player(tx: Transaction, world: World, start: Start, player: str) -> Player:
    parts: defaultdict[str, list[Row]] = defaultdict(list)
    for part in await tx.all(_PARTS, player=player, account=player_account(player)):
        parts[part["kind"]].append(part)
    row: defaultdict[str, Any] = defaultdict(lambda: None)
    row |= {c["name"]: c["detail"] or c["value"] for c in parts.pop("column", ())}
    clears = {(c["name"], c["detail"]): c["value"] for c in parts.pop("clear", ())}
    held = dict(sorted((c["name"], c["value"]) for c in parts.pop("held", ())))
    reach = Reach(
        *saved_or_starting(world, start, row["chapter"], row["level"]),
        world.gates.intersection(stage for stage, _ in clears),
        frozenset(json.loads(row["unlocked_stages"])) if row["unlocked_stages"] else None,
    )
    return Player(
        player,
        reach,
        row["npc"],
        clears,
        bool(row["hosted"]),
        row["game_minutes"],
        row["earnings"],
        held,
        Facts(player, chain.from_iterable(parts.values())),
    ).at(world)


async def load_evidence(tx: Transaction, player: Player, steps: Iterable[Step] = ()) -> Evidence:
    """With the totals of only the deeds that these steps count, however many others there are."""
    deeds = {}
    wanted = [*{(s.action, s.target) for s in steps if kind_of(s.action).is_tallied}]
    for start in range(0, len(wanted), _DEEDS_A_STATEMENT):
        batch = wanted[start : start + _DEEDS_A_STATEMENT]
        values = {
            f"{column}_{n}": value
            for n, deed in enumerate(batch)
            for column, value in zip(("action", "target"), deed, strict=True)
        }
        for row in await tx.all(_deed_totals(len(batch)), player=player.id, **values):
            deeds[row["action"], row["target"]] = row["total"]
    return Evidence(player.clears, player.held, deeds)


@cache
def _deed_totals(size: int) -> Statement:
    deeds = tables.deeds
    one_each = (
        sa.select(deeds).where(
            matching(deeds, "player"),
            deeds.c.action == sa.bindparam(f"action_{n}"),
            deeds.c.target == sa.bindparam(f"target_{n}"),
        )
        for n in range(size)
    )
    return Statement(sa.union_all(*one_each))


async def note_host(tx: Transaction, player: Player, game_minutes: int | None = None) -> int | None:
    """Notes that a game speaks for this player. Returns its clock, which never runs backwards."""
    minutes = max((m for m in (player.game_minutes, game_minutes) if m is not None), default=None)
    if not player.hosted or minutes != player.game_minutes:
        await tx.run(tables.SET_HOSTED, player=player.id, hosted=1, game_minutes=minutes)
    return minutes


async def store_done(tx: Transaction, player: Player, done: Iterable[Step]) -> None:
    """Stores clears and deeds, given in the world's exact names."""
    new = reduce(Evidence.after, done, Evidence(player.clears))
    for (action, target), total in new.deeds.items():
        await tx.run(tables.ADD_DEEDS, player=player.id, action=action, target=target, total=total)
    for (stage, difficulty), mark in new.clears.items() - player.clears.items():
        await tx.run(
            tables.SET_CLEAR, player=player.id, stage=stage, difficulty=difficulty, mark=mark
        )
