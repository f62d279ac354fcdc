"""What each NPC sells, from the old single file or the newer file for each shop."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from mcp_npc_tasks.world.cfn.folder import DataFolder
from mcp_npc_tasks.world.cfn.values import string
from mcp_npc_tasks.world.model import Item
from mcp_npc_tasks.world.names import Index, fold


def read_shops(folder: DataFolder, items: Index[Item]) -> dict[str, tuple[str, ...]]:
    """By the owner's folded name. An owner need not be a known NPC."""
    shops: defaultdict[str, list[str]] = defaultdict(list)
    with folder.dispensable():
        for file in folder.listed("shops", "shops"):
            with folder.dispensable():
                unknown: set[str] = set()
                for owner, catalog in _catalogs(folder.json(file, dict)).items():
                    wares = _wares(folder, file, owner, catalog)
                    shops[fold(owner)] += (name for name in wares if name in items)
                    unknown.update(name for name in wares if name not in items)
                folder.warn_unknown(file, "wares", unknown)
    return {owner: tuple(dict.fromkeys(wares)) for owner, wares in shops.items()}


def _catalogs(document: Mapping[str, Any]) -> Mapping[str, object]:
    if "shopId" in document:
        return {string(document["shopId"]): document.get("catalog")}
    return document


def _wares(folder: DataFolder, file: str, owner: str, catalog: object) -> list[str]:
    if not isinstance(catalog, dict):
        folder.warn(file, owner, "has no catalog of slots; skipped")
        return []
    names = (entry.get("name") if isinstance(entry, dict) else entry for entry in catalog.values())
    return list(filter(None, map(string, names)))
