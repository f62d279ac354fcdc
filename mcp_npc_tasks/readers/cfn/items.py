"""Items, with what the mod lists, recipes, K-point shop and tasks add to them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element

from mcp_npc_tasks.readers.cfn.figures import Figures
from mcp_npc_tasks.readers.cfn.folder import (
    DataFolder,
    child,
    name_fault,
    prose,
    string,
    strings,
    whole,
)
from mcp_npc_tasks.readers.cfn.tasks import Task, most_used
from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.faults import Fault, WorldError
from mcp_npc_tasks.world.kinds import EQUIPMENT, Kind
from mcp_npc_tasks.world.model import MAX_LEVEL, MAX_PRICE, Item
from mcp_npc_tasks.world.names import Index, fold

_BY_TYPE = {"武器": Kind.WEAPON, "防具": Kind.ARMOR}
_BY_USE = {"药剂": Kind.MEDICINE, "弹夹": Kind.AMMO, "材料": Kind.MATERIAL, "情报": Kind.INTEL}


def read_items(folder: DataFolder, figures: Figures, tasks: Iterable[Task]) -> Index[Item]:
    found: dict[str, Item] = {}
    for each in _listed_items(folder, figures):
        found.setdefault(each.name, each)  # of two with one name, the game keeps the first
    _require_currencies(found, figures)
    used = most_used(tasks, {name for name in found if found[name].kind in EQUIPMENT})
    recipes = _recipes(folder, {name for name in found if found[name].is_currency})
    shown_as = Counter(fold(item.aliases[0]) for item in found.values())

    def completed(item: Item) -> Item:
        aliases = [alias for alias in item.aliases if shown_as[fold(alias)] == 1]
        if item.is_currency:
            aliases.append(item.kind.value)
        most = figures.max_count.of(item.kind, used[item.name])
        return replace(
            item,
            max_count=min(most, item.max_count or most),
            crafted=item.name in recipes,
            recipes=tuple(recipes.get(item.name, ())),
            aliases=tuple(a for a in aliases if a != item.name and not name_fault(a)),
        )

    return Index(map(completed, found.values()))


def _listed_items(folder: DataFolder, figures: Figures) -> Iterator[Item]:
    grades, k_shop = _mod_grades(folder), _rows(folder, "kshop", "kshop")
    shelves = {string(row.get("item")): string(row.get("type")) for row in k_shop}
    for file in folder.listed("items", "items"):
        for number, element in enumerate(folder.xml(file).iterfind("item"), start=1):
            try:
                yield _item(element, file, figures, grades, shelves)
            except ValueError as fault:
                folder.warn(file, child(element, "name") or f"item {number}", f"{fault}; skipped")


def _item(
    element: Element, file: str, figures: Figures, grades: dict[str, str], shelves: dict[str, str]
) -> Item:
    """As its own element has it: the alias is its display name, and a count of 0 is no limit."""
    name, type_, use = (child(element, tag) for tag in ("name", "type", "use"))
    if fault := name_fault(name):
        raise ValueError(fault)
    kind = figures.kinds.get(name) or _kind(type_, use, file, is_mod=name in grades)
    price = 1 if kind in (Kind.GOLD, Kind.XP) else figures.prices.get(name)
    tags = [type_, use, chinese.KINDS[kind] if kind is not Kind.OTHER else ""]
    tags += [element.get("weapontype", "").strip(), child(element, "data/clipname")]
    tags += [grades.get(name, ""), shelves.get(name, "")]
    return Item(
        name=name,
        kind=kind,
        price=_number(element, "price", MAX_PRICE) if price is None else price,
        level=_number(element, "data/level", MAX_LEVEL) if kind in EQUIPMENT else 0,
        max_count=_number(element, "maxvalue", MAX_PRICE) if kind is Kind.INTEL else 0,
        tags=" ".join(dict.fromkeys(filter(None, tags))),
        description=prose(child(element, "description")),
        aliases=(child(element, "displayname"),),
    )


def _kind(type_: str, use: str, file: str, is_mod: bool) -> Kind:
    kind = _BY_TYPE.get(type_) or _BY_USE.get(use, Kind.OTHER)
    if kind is Kind.MEDICINE and "食品" in file:
        return Kind.FOOD
    if kind is Kind.MATERIAL and is_mod:
        return Kind.MOD
    if kind is Kind.MATERIAL and "食材" in file:
        return Kind.INGREDIENT
    return kind


def _number(element: Element, path: str, highest: int) -> int:
    text = child(element, path)
    number = whole(text or 0)
    if number is None or not 0 <= number <= highest:
        raise ValueError(f"{path} is {text!r}, not a whole number from 0 to {highest:,}")
    return number


def _require_currencies(found: Mapping[str, Item], figures: Figures) -> None:
    missing = [
        Fault("items/list.xml", name, "is in no listed item file, and rewards are paid in it")
        for name, kind in figures.kinds.items()
        if kind in (Kind.GOLD, Kind.XP) and name not in found
    ]
    if missing:
        raise WorldError(missing)


def _mod_grades(folder: DataFolder) -> dict[str, str]:
    grades: dict[str, str] = {}
    # Releases from before mods have no such list. A broken one is fatal: its mods would pass
    # for plain materials, which any NPC may give.
    if folder.has("items/equipment_mods/list.xml"):
        for file in folder.listed("items/equipment_mods", "items"):
            grade = PurePosixPath(file).stem.partition("_")[0]
            grades |= {child(mod, "name"): grade for mod in folder.xml(file).iter("mod")}
    return grades


def _recipes(folder: DataFolder, currencies: set[str]) -> dict[str, list[tuple[str, ...]]]:
    """For each product, the materials of each way to make it."""
    recipes: dict[str, list[tuple[str, ...]]] = {}
    for row in _rows(folder, "crafting", "list", ".json"):
        names = (line.partition("#")[0].strip() for line in strings(row.get("materials")))
        materials = tuple(name for name in names if name not in currencies)
        recipes.setdefault(string(row.get("name")), []).append(materials)
    return recipes


def _rows(
    folder: DataFolder, directory: str, tag: str, suffix: str = ""
) -> Iterator[dict[str, Any]]:
    for file, rows in folder.each_listed(directory, tag, lambda f: folder.json(f, list), suffix):
        for number, row in enumerate(rows, start=1):
            if isinstance(row, dict):
                yield row
            else:
                folder.warn(file, f"entry {number}", "is not an object; skipped")
