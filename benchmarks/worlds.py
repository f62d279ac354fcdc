"""The worlds that are measured. Their daily limits are raised, so one player can go on and on."""

import csv
import shutil
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from random import Random

from benchmarks.harness import Json, rounds
from mcp_npc_tasks.readers.pack import BUILTIN

_CHAPTERS, _LEVELS_A_CHAPTER, _NPCS = 5, 10, 100
# Raised and not switched off, so that the server still does the work of checking them.
_EFFORT = "[effort]\nerrands_a_day = 1000\nrepeat = 1\n"
_LIMITS = "\n[limits]\ndaily_value = 1000\ndaily_talk_quests = 100000\ndaily_affinity = 100000\n"


def _words(text: str) -> list[str]:
    return text.split()


_QUALITIES = _words("""
    Ancient Ashen Battered Bitter Blackened Blessed Bright Broken Buried Burning Crimson Crooked
    Cursed Distant Drowned Dusty Elder Fabled Forgotten Frozen Gilded Grim Haunted Hidden Hollow
    Howling Imperial Jagged Lesser Lonely Lucky Misty Northern Pale Quiet Restless Royal Ruined
    Sacred Scorched Shattered Silent Sunken Tangled Twisted Veiled Wandering Weeping Wild Withered
""")
_STUFFS = _words("""
    Amber Basalt Birch Bone Brass Bronze Cedar Cinder Cobalt Copper Coral Crystal Ebony Ember Flint
    Garnet Granite Iron Ivory Jade Marble Moss Obsidian Onyx Pearl Quartz Silver Thorn Willow Wyrm
""")
_THINGS = {
    "medicine": _words("Salve Tonic Elixir Poultice Draught"),
    "ammo": _words("Arrows Bolts Darts Pellets"),
    "material": _words("Ingot Plank Shard Thread Powder Resin"),
    "ingredient": _words("Root Spice Mushroom Berries"),
    "food": _words("Stew Loaf Pie"),
    "weapon": _words("Sword Axe Spear Longbow Mace Dagger"),
    "armor": _words("Helm Cuirass Greaves Shield Cloak"),
    "mod": _words("Rune Grip Sight"),
    "intel": _words("Letter Map Ledger"),
    "upgrade_stone": ["Whetstone"],
    "other": _words("Idol Locket"),
}
_SITES = _words("Abbey Barrow Bridge Caverns Citadel Crossing Fen Mine Pass Quarry Ruins Tower")
_USES = _words("healing fire frost poison stealth trade ritual travel smithing cooking light")
_FIRST_NAMES = _words("Ada Bram Cora Dov Edda Finn Greta Hugo Isa Joss Kira Lorn Mina Noll")
_SURNAMES = _words("Ashby Brook Carver Dunn Ellery Frost Garrow Hale Irons Jessop")


def builtin(folder: Path, *, active_quests: bool = True) -> Path:
    """Without `active_quests`, a player may hold any number."""
    shutil.copytree(BUILTIN, folder)
    manifest = folder / "world.toml"
    text = manifest.read_text(encoding="utf-8").replace("[effort]\n", _EFFORT) + _LIMITS
    manifest.write_text(text if active_quests else f"{text}active_quests = false\n", "utf-8")
    return folder


def large(folder: Path) -> Path:
    """Ten times the size of Crazy Flash Night, and the same in every run."""
    random = Random(0)
    items = _items(random, rounds(20_000, quick=400))
    names = [item["name"] for item in items]
    stages = _stages(random, rounds(2_000, quick=60), names)
    folder.mkdir()
    _write(folder / "items.csv", items)
    _write(folder / "stages.csv", stages)
    _write(folder / "npcs.csv", list(_npcs(random, names, stages)))
    chapters = "".join(
        f'[[chapters]]\nname = "Book {n + 1}"\nmin_level = {n * _LEVELS_A_CHAPTER + 1}\n'
        f"max_level = {(n + 1) * _LEVELS_A_CHAPTER}\n"
        for n in range(_CHAPTERS)
    )
    head = 'id = "large"\nname = "Large"\nlanguage = "en"\n[budget]\nlow = 10_000\nhigh = 30_000\n'
    (folder / "world.toml").write_text(head + chapters + _LIMITS, encoding="utf-8")
    return folder


def _items(random: Random, count: int) -> list[Json]:
    things = [(kind, thing) for kind, names in _THINGS.items() for thing in names]
    chosen = random.sample(list(product(_QUALITIES, _STUFFS, things)), count)
    return [
        {
            "name": f"{quality} {stuff} {thing}",
            "kind": kind,
            "price": round(10 ** random.uniform(2, 4.7)),
            "max_count": random.randint(1, 30),
            "level": random.randint(1, _CHAPTERS * _LEVELS_A_CHAPTER),
            "crafted": "yes" if random.random() < 0.1 else "",
            "tags": "; ".join(random.sample(_USES, 2)),
            "description": f"Made of {stuff.lower()}, and prized for {random.choice(_USES)}.",
        }
        for quality, stuff, (kind, thing) in chosen
    ]


def _stages(random: Random, count: int, items: list[str]) -> list[Json]:
    chosen = random.sample(list(product(_QUALITIES, _STUFFS, _SITES)), count)
    return [
        {
            "name": f"{quality} {stuff} {site}",
            "area": f"{stuff} Reach",
            "chapter": index % _CHAPTERS + 1,
            "difficulties": f"easy; adventure; brutal:{(index % _CHAPTERS + 1) * 8}",
            "loot": "; ".join(f"{x} x{random.randint(1, 9)}" for x in random.sample(items, 4)),
        }
        for index, (quality, stuff, site) in enumerate(chosen)
    ]


def _npcs(random: Random, items: list[str], stages: list[Json]) -> Iterable[Json]:
    names = random.sample(list(product(_FIRST_NAMES, _SURNAMES)), _NPCS)
    for index, name in enumerate(names):
        yield {
            "name": " ".join(name),
            "role": random.choice(["senior", "merchant", "ordinary", "scholar"]),
            "titles": f"Warden of the {random.choice(_SITES)}",
            "affinity": random.randrange(100),
            "persona": f"A {random.choice(_QUALITIES).lower()} soul who lives for trade.",
            "emotions": "calm; glad; cross",
            "spar_stage": stages[index]["name"] if index < len(stages) // 4 else "",
            "shop": "; ".join(random.sample(items, 40)),
        }


def _write(path: Path, rows: list[Json]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
