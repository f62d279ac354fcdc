"""Reading what table.toml says of attempts, bonuses and shops."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from mcp_npc_tasks.readers.ruleset.document import Document
from mcp_npc_tasks.readers.toml_file import TomlFile, shipped_toml
from mcp_npc_tasks.world.faults import quoted
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import Item, World
from mcp_npc_tasks.world.names import Index, Vocabulary
from mcp_npc_tasks.world.ruleset.model import Attempts, Bonuses, Shops, Trait


def read_attempts(
    world: World, document: Document, attributes: Index[Trait], file: TomlFile
) -> Attempts:
    entry, path = document.attempts, "attempts.attributes"
    tested = [
        (file.name("stage", world.stages, path, stage), file.name("attribute", attributes, path, a))
        for stage, a in entry.attributes.items()
    ]
    usual = file.name("attribute", attributes, "attempts.attribute", entry.attribute)
    defaults = shipped_toml(__package__)["attempts"]
    defaults["loot"] = dict.fromkeys(Difficulty, Fraction(1))

    def by_difficulty(key: str) -> dict[str, Any]:
        """A difficulty with no figure takes the default for its rank."""
        ids = world.difficulties.ids
        figures = {id: defaults[key][Difficulty.at(rank, len(ids))] for rank, id in enumerate(ids)}
        for name, figure in getattr(entry, key).items():
            if id := _id(file, "difficulty", world.difficulties, f"attempts.{key}", name):
                figures[id] = figure
        return figures

    return entry.as_a(
        Attempts,
        attribute=usual or next(iter(attributes), ""),
        attributes={stage: attribute for stage, attribute in tested if stage and attribute},
        **{key: by_difficulty(key) for key in ("dc", "levels", "loot")},
    )


def read_bonuses(world: World, document: Document, skills: Index[Trait], file: TomlFile) -> Bonuses:
    entry, path = document.bonuses, "bonuses.approaches"
    approaches = [
        (file.name("stage", world.stages, path, stage), file.names("skill", skills, path, fitting))
        for stage, fitting in entry.approaches.items()
    ]
    if approaches and not entry.max_approach:
        file.fault(path, "no approach adds anything; set max_approach under [bonuses]")
    consumables = file.values("item", world.items, "bonuses.consumables", entry.consumables)
    for name in consumables:
        if not world.items[name].spendable:
            file.fault("bonuses.consumables", f"{quoted(name)} is never spent; take it off")
    return entry.as_a(
        Bonuses,
        approaches={stage: fitting for stage, fitting in approaches if stage},
        gear=file.values("item", world.items, "bonuses.gear", entry.gear),
        consumables=consumables,
    )


def read_shops(
    world: World, document: Document, attributes: Index[Trait], skills: Index[Trait], file: TomlFile
) -> Shops:
    entry = document.shops
    refused = {
        _id(file, "kind", world.kinds, "shops.refused_kinds", k) for k in entry.refused_kinds
    }
    tested = file.name("attribute", attributes, "shops.haggle_attribute", entry.haggle_attribute)
    if entry.haggle_discount and not entry.haggle_attribute:
        file.fault("shops.haggle_attribute", "haggling rolls an attribute; name it")
    if entry.friend_discount + entry.haggle_discount >= 1:
        file.fault("shops", "the discounts come to the whole price; lower them")
    bought = (
        item.name
        for item in world.items.values()
        if entry.sell_share and _has_a_market(world, item) and item_kind(item) not in refused
    )
    skill = file.name("skill", skills, "shops.haggle_skill", entry.haggle_skill)
    return entry.as_a(
        Shops, buys=frozenset(bought), haggle_attribute=tested or "", haggle_skill=skill
    )


def read_wares(world: World) -> Mapping[str, tuple[str, ...]]:
    sellers = defaultdict(list)
    for npc in world.npcs.values():
        for name in npc.shop:
            if _has_a_market(world, world.items[name]):
                sellers[name].append(npc.name)
    return {name: tuple(npcs) for name, npcs in sellers.items()}


def item_kind(item: Item) -> str:
    return item.own_kind or item.kind


def _has_a_market(world: World, item: Item) -> bool:
    """Whether an item can be bought and sold. A rare item's low price is no price."""
    is_goods = item.spendable and not item.is_currency
    return is_goods and item.price >= world.settings.rewards.min_price


def _id(file: TomlFile, noun: str, among: Vocabulary[str], path: str, name: str) -> str | None:
    if (found := among.find(name)) is None:
        choices = ", ".join(among.labels.values())
        file.fault(path, f"there is no {noun} {quoted(name)}; use one of {choices}")
    return found
