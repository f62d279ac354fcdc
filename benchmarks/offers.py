"""Offers that a world makes with no model, as JSON for a reader to judge, and how varied they are.

    python -m benchmarks.offers [--world FOLDER] [--count 200] [--chapter N] > offers.json
    python -m benchmarks.offers --all FOLDER [--srd FOLDER]

One player asks each NPC for work in turn, and declines. Written quests are passed over. `--all`
writes a file each, shuffled, for Lowwater, Qingshi, the starter pack's bare tables and the SRD.
"""

import argparse
import json
import shutil
import sys
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random

import anyio

from benchmarks.harness import scratch
from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.readers.pack import BUILTIN, TEMPLATE
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.written import Written

_EXAMPLES = Path(__file__).parents[1] / "examples"


async def offers(world: World, db: Path, count: int, chapter: int = 1) -> list[Json]:
    """The replies of `converse` that made an offer."""
    found: list[Json] = []
    world = replace(world, written=Written())
    npcs = [npc.name for npc in world.npcs.values() if npc.chapter <= chapter]
    options = {"toolsets": ["converse"], "background": False, "chapter": chapter}
    async with open_engine(world, db, **options) as engine:  # type: ignore[arg-type]
        for npc in islice(cycle(npcs), 3 * count):
            session = engine.session("player", npc)
            reply = await session.send("converse", {"choice": "ask_for_work"})
            if "offer" in reply:
                found.append(reply)
                await session.send("converse", {"choice": "decline"})
            if len(found) == count:
                break
    return found


def variety(replies: list[Json]) -> str:
    reasons = [reply["offer"].get("reason") for reply in replies]
    gaps = (
        next((n for n, other in enumerate(reasons[at + 1 :], 1) if other == reason), len(reasons))
        for at, reason in enumerate(reasons)
    )
    types = Counter(reply["offer"]["terms"]["task_type"] for reply in replies)
    [(commonest, times)] = types.most_common(1)
    return (
        f"{len(replies)} offers, {sum(map(bool, reasons))} with a reason, "
        f"{len({*reasons})} different. The nearest repeat is {min(gaps)} offers on. "
        f"Of {len(types)} types, {commonest} is commonest: {times / len(replies):.0%}."
    )


def dump(world: World, count: int, chapter: int) -> list[Json]:
    with scratch() as folder:
        replies = anyio.run(offers, world, folder / "offers.sqlite", count, chapter)
    print(f"{world.name}: {variety(replies)}", file=sys.stderr)
    return [
        {"npc": x["npc"], "persona": world.npcs[x["npc"]].persona, "speech": x["speech"]}
        for x in replies
    ]


def as_json(shown: list[Json]) -> bytes:
    return json.dumps(shown, ensure_ascii=False, indent=1).encode()


def dump_all(into: Path, srd: Path | None, count: int) -> None:
    into.mkdir(parents=True, exist_ok=True)
    with scratch() as folder:
        others = shutil.ignore_patterns("*.toml", "locale")
        worlds = {
            "lowwater": BUILTIN,
            "qingshi": _EXAMPLES / "worlds/qingshi",
            "bare": shutil.copytree(TEMPLATE, folder / "bare", ignore=others),
        }
        if srd:
            worlds["srd"] = shutil.copytree(srd, folder / "srd", copy_function=shutil.copyfile)
            worlds["srd"].chmod(0o700)
            shutil.copyfile(_EXAMPLES / "recipes/srd.toml", worlds["srd"] / "world.toml")
            shutil.copyfile(_EXAMPLES / "recipes/srd-wants.toml", worlds["srd"] / "wants.toml")
        for name, path in worlds.items():
            shown = dump(load_world(path), count, 1)
            Random(0).shuffle(shown)
            (into / f"offers-{name}.json").write_bytes(as_json(shown))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--world", type=Path)
    parser.add_argument("--all", type=Path, help="the folder to write to")
    parser.add_argument("--srd", type=Path, help="a folder with the SRD's JSON files")
    parser.add_argument("--lang")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--chapter", type=int, default=1)
    asked = parser.parse_args()
    if asked.all:
        dump_all(asked.all, asked.srd, asked.count)
    else:
        world = load_world(asked.world, asked.lang)
        sys.stdout.buffer.write(as_json(dump(world, asked.count, asked.chapter)))


if __name__ == "__main__":
    main()
