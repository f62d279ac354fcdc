"""Items, with what the mod lists, recipes, K-point shop and tasks add to them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple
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
from mcp_npc_tasks.world.kinds import CURRENCIES, EQUIPMENT, Kind
from mcp_npc_tasks.world.model import MAX_LEVEL, MAX_PRICE, Item
from mcp_npc_tasks.world.names import Index, fold

_BY_TYPE = {"武器": Kind.WEAPON, "防具": Kind.ARMOR}
_BY_USE = {"药剂": Kind.MEDICINE, "弹夹": Kind.AMMO, "材料": Kind.MATERIAL, "情报": Kind.INTEL}


class _ItemElement(NamedTuple):
    """What an item's own element says."""

    name: str
    display_name: str
    kind: Kind
    price: int
    level: int
    holding_cap: int | None
    tags: tuple[str, ...]
    description: str


def read_items(folder: DataFolder, figures: Figures, tasks: Iterable[Task]) -> Index[Item]:
    grades = _mod_grades(folder)
    found: dict[str, _ItemElement] = {}
    for each in _entries(folder, figures, grades):
        found.setdefault(each.name, each)  # of two with one name, the game keeps the first
    _require_currencies(found, figures)
    used = most_used(tasks, {name for name in found if found[name].kind in EQUIPMENT})
    recipes = _recipes(folder, {name for name in found if found[name].kind in CURRENCIES})
    k_shelves = {
        string(row.get("item")): string(row.get("type")) for row in _rows(folder, "kshop", "kshop")
    }
    shown_as = Counter(fold(entry.display_name) for entry in found.values())

    def item(entry: _ItemElement) -> Item:
        max_count = figures.max_count.of(entry.kind, used[entry.name])
        aliases = [entry.display_name] if shown_as[fold(entry.display_name)] == 1 else []
        if entry.kind in CURRENCIES:
            aliases.append(entry.kind.value)
        return Item(
            name=entry.name,
            kind=entry.kind,
            price=entry.price,
            max_count=min(max_count, entry.holding_cap or max_count),
            level=entry.level,
            crafted=entry.name in recipes,
            recipes=tuple(recipes.get(entry.name, ())),
            tags=" ".join(dict.fromkeys(filter(None, (*entry.tags, k_shelves.get(entry.name))))),
            description=entry.description,
            aliases=tuple(a for a in aliases if a != entry.name and not name_fault(a)),
        )

    return Index(map(item, found.values()))


def _entries(
    folder: DataFolder, figures: Figures, grades: Mapping[str, str]
) -> Iterator[_ItemElement]:
    for file in folder.listed("items", "items"):
        for number, element in enumerate(folder.xml(file).iterfind("item"), start=1):
            try:
                yield _entry(element, file, figures, grades)
            except ValueError as fault:
                folder.warn(file, child(element, "name") or f"item {number}", f"{fault}; skipped")


def _entry(
    element: Element, file: str, figures: Figures, grades: Mapping[str, str]
) -> _ItemElement:
    name, type_, use = (child(element, tag) for tag in ("name", "type", "use"))
    if fault := name_fault(name):
        raise ValueError(fault)
    kind = figures.kinds.get(name) or _kind(type_, use, file, is_mod=name in grades)
    price = 1 if kind in (Kind.GOLD, Kind.XP) else figures.prices.get(name)
    return _ItemElement(
        name=name,
        display_name=child(element, "displayname"),
        kind=kind,
        price=_number(element, "price", MAX_PRICE) if price is None else price,
        level=_number(element, "data/level", MAX_LEVEL) if kind in EQUIPMENT else 0,
        holding_cap=_number(element, "maxvalue", MAX_PRICE) if kind is Kind.INTEL else None,
        tags=(
            type_,
            use,
            chinese.KINDS[kind] if kind is not Kind.OTHER else "",
            element.get("weapontype", "").strip(),
            child(element, "data/clipname"),
            grades.get(name, ""),
        ),
        description=prose(child(element, "description")),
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


def _require_currencies(found: Mapping[str, _ItemElement], figures: Figures) -> None:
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


def _rows(folder: DataFolder, directory: str, tag: str, suffix: str = "") -> list[dict[str, Any]]:
    rows = []
    with folder.dispensable():
        for file in folder.listed(directory, tag, suffix):
            with folder.dispensable():
                for number, row in enumerate(folder.json(file, list), start=1):
                    if isinstance(row, dict):
                        rows.append(row)
                    else:
                        folder.warn(file, f"entry {number}", "is not an object; skipped")
    return rows
