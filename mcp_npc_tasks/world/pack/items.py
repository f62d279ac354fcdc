"""The items table, and the currencies that every world has."""

from collections.abc import Iterable
from dataclasses import replace

from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.faults import Report, quoted
from mcp_npc_tasks.world.kinds import CURRENCIES, EQUIPMENT, REGULAR_REWARDS, Kind
from mcp_npc_tasks.world.model import MAX_LEVEL, Item
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.pack import cells, choices
from mcp_npc_tasks.world.pack.cells import MAX_COUNT, Numbers
from mcp_npc_tasks.world.pack.manifest import FILE, Currency, Manifest
from mcp_npc_tasks.world.pack.rows import Aliases, TableRow, named
from mcp_npc_tasks.world.settings import Renames

_CURRENCY_PRICES = {Kind.GOLD: 1, Kind.XP: 1, Kind.K_POINTS: 100, Kind.SKILL_POINTS: 1_500}
_ONE_AT_A_TIME = (*EQUIPMENT, Kind.MOD, Kind.INTEL, Kind.OTHER)
_STACK = 20
_PRICED_ONE = "gold and xp are the measure of value and always cost 1"


def declared_currencies(manifest: Manifest, renames: Renames, report: Report) -> dict[Kind, Item]:
    """Gold and xp, and the other two where world.toml names them."""
    declared = {Kind(key): currency for key, currency in manifest.currencies.items()}
    currencies: dict[Kind, Item] = {}
    for kind in CURRENCIES:
        if kind not in declared and kind not in REGULAR_REWARDS:
            continue
        own = declared.get(kind, Currency())
        usual = manifest.language.say(kind.value, chinese.KINDS[kind])
        name = own.name or renames.reward_types.get(kind) or usual
        if kind in REGULAR_REWARDS and own.price not in (None, 1):
            report.fault(FILE, f"currencies.{kind}.price", f"{_PRICED_ONE}; remove the price")
        taken = {fold(s) for other in currencies.values() for s in (other.name, *other.aliases)}
        for spelling in (name, *own.aliases):
            if fold(spelling) in taken:
                cause = f"{quoted(spelling)} already means another currency; rename one"
                report.fault(FILE, f"currencies.{kind}", cause)
        price = own.price or _CURRENCY_PRICES[kind]
        currencies[kind] = Item(name, kind, price, MAX_COUNT, aliases=own.aliases)
    return currencies


def read_items(
    rows: Iterable[TableRow],
    currencies: dict[Kind, Item],
    manifest: Manifest,
    renames: Renames,
    numbers: Numbers,
) -> Index[Item]:
    kinds = choices.kinds(renames, manifest.kinds)
    reserved = {fold(s): c for c in currencies.values() for s in (c.name, *c.aliases)}
    entries = named(rows)
    aliases = Aliases(entries)
    aliases.owners = {spelling: c.name for spelling, c in reserved.items()} | aliases.owners
    currencies, listed = dict(currencies), dict[Kind, TableRow]()
    goods = []
    for name, row in entries.items():
        namesake = reserved.get(fold(name))
        kind = row.one("kind", kinds) or (namesake.kind if namesake else Kind.MATERIAL)
        item = _item(name, kind, row, numbers, aliases.of(name, row))
        if namesake and namesake.kind is not kind:
            cause = f"{quoted(name)} is a currency; rename the item, or the currency in {FILE}"
            row.fault("name", cause)
        elif not item.is_currency:
            goods.append(item)
        elif kind in REGULAR_REWARDS and item.price != 1:
            row.fault("price", f"{_PRICED_ONE}; write 1, or give the item another name and kind")
        elif (first := listed.setdefault(kind, row)) is not row:
            row.fault("kind", f"{first.entry} is already the {kind} currency; change one's kind")
        else:
            declared = currencies.get(kind, item)
            spellings = dict.fromkeys((*item.aliases, declared.name, *declared.aliases))
            currencies[kind] = replace(item, aliases=tuple(s for s in spellings if s != name))
    return Index(_answering_to_their_kind([*currencies.values(), *goods], renames))


def _item(name: str, kind: Kind, row: TableRow, numbers: Numbers, aliases: tuple[str, ...]) -> Item:
    if cells.says_nothing(row.cells.get("price")):
        row.fault(
            "price", f"{quoted(name)} has none; write one, or 0 for an item that is no reward"
        )
    usual_count = 1 if kind in _ONE_AT_A_TIME else _STACK
    return Item(
        name=name,
        kind=kind,
        price=row.get("price", numbers.price, 1),
        max_count=row.get("max_count", lambda cell: numbers.whole(cell, 1, MAX_COUNT), usual_count),
        level=row.get("level", lambda cell: numbers.whole(cell, 0, MAX_LEVEL), 0),
        crafted=row.get("crafted", cells.flag, False),
        tags=" ".join(row.get("tags", cells.names, ())),
        description=row.get("description", cells.prose, ""),
        aliases=aliases,
        id=row.id,
    )


def _answering_to_their_kind(items: list[Item], renames: Renames) -> list[Item]:
    """Add a kind's names to its only item, as models use the reward type `gold` for the item."""
    taken = {fold(alias) for item in items for alias in item.aliases}
    for kind in (*CURRENCIES, Kind.UPGRADE_STONE, Kind.PET_STONE):
        found = [position for position, item in enumerate(items) if item.kind is kind]
        if len(found) == 1:
            item = items[found[0]]
            spellings = (kind.value, chinese.KINDS[kind], renames.reward_types.get(kind, item.name))
            more = [s for s in dict.fromkeys(spellings) if s != item.name and fold(s) not in taken]
            items[found[0]] = replace(item, aliases=(*item.aliases, *more))
    return items
