"""Recognising renamed currencies in a database of format 0005, which recorded no names."""

import json
from collections.abc import Collection

import sqlalchemy as sa

from mcp_npc_tasks.board.tables import tasks
from mcp_npc_tasks.players.ledger import WORLD, ledger
from mcp_npc_tasks.quests.tables import draft_versions
from mcp_npc_tasks.saves.rows import every_row
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.statements import Statement
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import World

# Only gold is ever put in escrow, granted to an NPC or paid for a purchase.
_GOLD = Statement(
    sa.union(
        sa.select(tasks.c.asset),
        sa.select(ledger.c.asset).where(
            (ledger.c.reason == "purse")
            | (ledger.c.reason.like("purchase-%") & (ledger.c.target == WORLD))
        ),
    )
)


async def currency_roles(tx: Transaction, world: World, items: Collection[str]) -> dict[str, str]:
    """The role of each stored item name that the books show to have been a currency's."""
    roles = {row["asset"]: str(Kind.GOLD) for row in await tx.all(_GOLD)}
    strangers = {name for name in items if not world.items.find(name)} - roles.keys()
    for name in strangers:
        if (role := world.kinds.find(name)) in world.currencies:  # its default name
            roles[name] = str(role)
    if strangers := strangers - roles.keys():
        seen = {item.name for name in items if (item := world.items.find(name))}
        prices = await _implied_prices(tx, world, strangers, roles)
        for role, currency in world.currencies.items():
            alike = [name for name, price in prices.items() if price == currency.price]
            if len(alike) == 1 and currency.name not in seen and role not in roles.values():
                roles.setdefault(alike[0], str(role))
    return roles


async def _implied_prices(
    tx: Transaction, world: World, strangers: set[str], roles: dict[str, str]
) -> dict[str, float]:
    """What each name was worth, from drafts in which it is the only reward of unknown price."""
    prices = {}
    async for row in every_row(tx, draft_versions):
        value, unknown = row["reward_value"], []
        for line in json.loads(row["terms"])["rewards"]:
            name = line["item_name"]
            if name in strangers:
                unknown.append(line)
            elif item := world.currencies.get(roles.get(name, "")) or world.items.find(name):
                value -= item.price * line["count"]
        if len(unknown) == 1:
            prices[unknown[0]["item_name"]] = value / unknown[0]["count"]
    return prices
