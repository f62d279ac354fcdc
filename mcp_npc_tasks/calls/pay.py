"""What the toolsets share about pay: a player's earnings, debt and promised rewards."""

from dataclasses import replace
from functools import lru_cache

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger, tables
from mcp_npc_tasks.players.earnings import EARNINGS, Earnings
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.ruleset.model import MINUTES_A_DAY
from mcp_npc_tasks.world.step import Promise

_parsed = lru_cache(maxsize=64)(EARNINGS.validate_json)  # they change only with a payout


def today(call: Call, player: Player) -> int:
    """A day is the host's or a real one, and never the table's, whose clock a model can wind."""
    return (call.now // 60 if player.game_minutes is None else player.game_minutes) // MINUTES_A_DAY


def earnings_of(call: Call, player: Player) -> Earnings:
    stored = _parsed(player.earnings or "{}")
    return stored.on(today(call, player), player.game_minutes is not None)


async def save_earnings(call: Call, player: Player, earnings: Earnings) -> Player:
    stored = EARNINGS.dump_json(earnings).decode()
    await call.tx.run(tables.SET_EARNINGS, player=player.id, earnings=stored)
    return replace(player, earnings=stored)


async def collect(call: Call, player: Player, reason: str, fee: int = 0) -> tuple[int, int]:
    """Takes the player's debt and this fee from their purse, as far as it goes.

    Returns the gold taken, and the debt that remains. `player` must have today's stored earnings.
    """
    earnings, purse = earnings_of(call, player), player_account(player.id)
    if not (due := earnings.debt + fee):
        return 0, 0
    gold = call.world.gold.name
    if taken := min(due, await ledger.balance(call.tx, purse, gold)):
        await ledger.move(call.tx, purse, ledger.WORLD, [ItemLine(gold, taken)], reason, call.now)
    if due - taken != earnings.debt:
        await save_earnings(call, player, replace(earnings, debt=due - taken))
    return taken, due - taken


async def other_promises(call: Call, player: Player) -> list[Promise]:
    """What NPCs have promised this player outside quests."""
    asked = (toolset.promises for toolset in call.toolsets if toolset.promises)
    return [promise for promises in asked for promise in await promises(call, player)]


async def why_paid_twice(call: Call, player: Player, promise: Promise) -> Violation | None:
    """Why the player cannot take this promise on, beside those that they already hold."""
    judge = next(
        (toolset.judge_promise for toolset in call.toolsets if toolset.judge_promise), None
    )
    return await judge(call, player, promise) if judge else None
