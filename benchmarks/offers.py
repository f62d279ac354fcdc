"""Offers that a world makes with no model, as JSON for a reader to judge, and how varied they are.

    python -m benchmarks.offers [--world FOLDER] [--count 200] [--chapter N] > offers.json

One player asks each NPC for work in turn, and declines. Written quests are passed over.
"""

import argparse
import json
import sys
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import anyio

from benchmarks.harness import scratch
from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World


async def offers(world: World, db: Path, count: int, chapter: int = 1) -> list[Json]:
    """The replies of `converse` that made an offer."""
    found: list[Json] = []
    npcs = [npc.name for npc in world.npcs.values() if npc.chapter <= chapter]
    options = {"toolsets": ["converse"], "background": False, "chapter": chapter}
    async with open_engine(world, db, **options) as engine:  # type: ignore[arg-type]
        for npc in islice(cycle(npcs), 3 * count):
            session = engine.session("player", npc)
            reply = await session.send("converse", {"choice": "ask_for_work"})
            while "quest" in reply.get("offer", ()) and reply["happened"]:
                reply = await session.send("converse", {"choice": "other_work"})
            if "offer" in reply:
                found += [reply] * ("quest" not in reply["offer"])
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--world", type=Path)
    parser.add_argument("--lang")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--chapter", type=int, default=1)
    asked = parser.parse_args()
    world = load_world(asked.world, asked.lang)
    with scratch() as folder:
        replies = anyio.run(offers, world, folder / "offers.sqlite", asked.count, asked.chapter)
    shown = [
        {"npc": x["npc"], "persona": world.npcs[x["npc"]].persona, "speech": x["speech"]}
        for x in replies
    ]
    sys.stdout.buffer.write(json.dumps(shown, ensure_ascii=False, indent=1).encode())
    print(variety(replies), file=sys.stderr)


if __name__ == "__main__":
    main()
