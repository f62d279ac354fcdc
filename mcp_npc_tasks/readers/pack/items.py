"""The items table, and the currencies that every world has."""

from collections.abc import Iterable
from dataclasses import replace

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.cells import MAX_COUNT, Numbers
from mcp_npc_tasks.readers.pack.choices import Choices, ItemKind
from mcp_npc_tasks.readers.pack.manifest import FILE, Currency, Manifest
from mcp_npc_tasks.readers.pack.rows import TableRow, named
from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.faults import Report, quoted
from mcp_npc_tasks.world.kinds import CURRENCIES, EQUIPMENT, REGULAR_REWARDS, Kind
from mcp_npc_tasks.world.model import MAX_LEVEL, Item
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.settings import Renames

_CURRENCY_PRICES = {Kind.GOLD: 1, Kind.XP: 1, Kind.K_POINTS: 100, Kind.SKILL_POINTS: 1_500}
_ONE_AT_A_TIME = (*EQUIPMENT, Kind.MOD, Kind.INTEL, Kind.OTHER)
_STACK = 20
_PRICED_ONE = "gold and xp are the measure of value and always cost 1"


def declared_currencies(manifest: Manifest, renames: Renames, report: Report) -> dict[str, Item]:
    """Gold and xp, and those that world.toml names."""
    currencies: dict[str, Item] = {}
    usual = [kind for kind in CURRENCIES if kind in REGULAR_REWARDS or kind in manifest.currencies]
    for key in dict.fromkeys([*usual, *manifest.currencies]):
        own, where = manifest.currencies.get(key, Currency()), f"currencies.{key}"
        if isinstance(key, Kind):
            usual_name = manifest.language.either(key.value, chinese.KINDS[key])
            name = own.name or renames.reward_types.get(key) or usual_name
            item = Item(name, key, own.price or _CURRENCY_PRICES[key], MAX_COUNT)
        else:
            item = Item(own.name or key, Kind.OTHER, own.price or 1, MAX_COUNT)
            item = replace(item, id=key, own_kind=key, own_currency=True)
            if fold(key) in map(fold, [*Kind, *chinese.KINDS.values()]):
                cause = f"this word is taken; use {', '.join(CURRENCIES)} or a word of your own"
                report.fault(FILE, where, cause)
            elif own.price is None:
                cause = "a currency of your own needs a price; add one, or use gold or xp"
                report.fault(FILE, where, cause)
        if key in REGULAR_REWARDS and own.price not in (None, 1):
            report.fault(FILE, f"{where}.price", f"{_PRICED_ONE}; remove the price")
        if key is Kind.GOLD and not own.spendable:
            report.fault(FILE, f"{where}.spendable", "prices are paid in gold; remove this")
        taken = {fold(s) for other in currencies.values() for s in (other.name, *other.aliases)}
        for spelling in (item.name, *own.aliases):
            if fold(spelling) in taken:
                cause = f"{quoted(spelling)} already means another currency; rename one"
                report.fault(FILE, where, cause)
        currencies[key] = replace(item, aliases=own.aliases, spendable=own.spendable)
    return currencies


def read_items(
    rows: Iterable[TableRow],
    currencies: dict[str, Item],
    kinds: Choices[ItemKind],
    renames: Renames,
    numbers: Numbers,
) -> Index[Item]:
    reserved = {fold(s): c for c in currencies.values() for s in (c.name, *c.aliases)}
    entries = named(rows, {spelling: own.name for spelling, own in reserved.items()})
    currencies, listed = dict(currencies), dict[Kind, TableRow]()
    goods = []
    for name, row in entries.items():
        namesake = reserved.get(fold(name))
        kind, own = row.one("kind", kinds) or ItemKind(namesake.kind if namesake else Kind.MATERIAL)
        item = _item(name, kind, own, row, numbers)
        if row.listing and item.is_currency:
            item = _as_a_game_lists_it(item, row, is_first=kind not in listed)
            kind = item.kind
        if namesake and (namesake.own_currency or namesake.kind is not kind):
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
            others = tuple(s for s in spellings if s != name)
            currencies[kind] = replace(item, aliases=others, spendable=declared.spendable)
    return Index(_answering_to_their_kind([*currencies.values(), *goods], renames))


def _as_a_game_lists_it(item: Item, row: TableRow, is_first: bool) -> Item:
    """A game may give its gold no price, and file a purse of coins under money too."""
    if is_first and item.kind not in REGULAR_REWARDS:
        return item
    if is_first and item.price <= 1:
        return replace(item, price=1)
    cause = f"{quoted(item.name)} cannot be the {item.kind} currency, so its kind is other"
    row.report.warn(row.file, row.entry, cause)
    return replace(item, kind=Kind.OTHER)


def _item(name: str, kind: Kind, own_kind: str, row: TableRow, numbers: Numbers) -> Item:
    if cells.says_nothing(row.cells.get("price")):
        way_out = (
            "put defaults = { price = 0 } beside the file's path in world.toml"
            if row.listing
            else "write one, or 0 for an item that is no reward, or start a heading or note with #"
        )
        row.reject("price", f"{quoted(name)} has none; {way_out}")
    usual_count = 1 if kind in _ONE_AT_A_TIME else _STACK
    return Item(
        name=name,
        kind=kind,
        price=_price_of_one(row, numbers),
        max_count=row.get("max_count", lambda cell: numbers.whole(cell, 1, MAX_COUNT), usual_count),
        level=row.get("level", lambda cell: numbers.whole(cell, 0, MAX_LEVEL), 0),
        crafted=row.get("crafted", cells.flag, False),
        tags=" ".join(row.get("tags", cells.names, ())),
        description=row.get("description", cells.prose, ""),
        aliases=row.aliases,
        id=row.id,
        own_kind=own_kind,
    )


def _price_of_one(row: TableRow, numbers: Numbers) -> int:
    bundle = row.get("price_per", lambda cell: numbers.whole(cell, 1, MAX_COUNT), 1)
    price, rest = divmod(row.get("price", numbers.price, 0 if row.listing else bundle), bundle)
    if rest:
        cause = f"price: one of the {bundle} costs a fraction, which is rounded up to {price + 1}"
        row.report.warn(row.file, row.entry, cause)
    return price + bool(rest)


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
