"""The Luanti mod's pack and calls, with no Luanti. `client_checks` runs the real game."""

import json
import shutil

import pytest

from mcp_npc_tasks.world.load import load_world
from tests.support import ROOT, play

# As the mod writes them, with every number a float. Another mod's item is also called Coin.
ITEMS = [
    {"id": "npc_tasks:coin", "kind": "gold", "name": "Coin", "price": 1.0},
    {"id": "default:coal_lump", "kind": "material", "name": "Coal Lump", "price": 12.0},
    {"id": "default:pick_stone", "kind": "other", "name": "Stone Pickaxe", "price": 8.0},
    {"id": "loot:coin", "kind": "other", "name": "Coin", "price": 30.0},
]
TARGETS = [
    {"action": action, "id": node, "level": 0.0, "max_count": most, "name": name, "worth": worth}
    for action, node, name, most, worth in (
        ("dig", "default:stone_with_coal", "Coal Ore", 64.0, 14.0),
        ("place", "default:cobble", "Cobblestone", 64.0, 2.0),
        ("craft", "default:pick_stone", "Stone Pickaxe", 2.0, 6.0),
    )
]


@pytest.mark.parametrize(
    ("giver", "actions"), [("Brenna", ["dig", "hand_in"]), ("Osric", ["place", "craft", "hand_in"])]
)
async def test_each_giver_gives_its_kinds_of_work_and_pays_in_coins(
    tmp_path, sqlite_db, giver, actions
):
    pack = shutil.copytree(ROOT / "examples/luanti/npc_tasks/starter", tmp_path / "npc_tasks")
    for name, rows in (("items", ITEMS), ("targets", TARGETS)):
        (pack / f"{name}.json").write_text(json.dumps(rows), encoding="utf-8")
    async with play(sqlite_db, load_world(pack), npc=giver, toolsets=["converse"]) as game:

        async def latest(event):
            feed = await game.host.ok("list_events", of_player="player", types=[event])
            return feed["events"][-1]

        last_paid = 0.0
        for action in actions:
            for choice in ("ask_for_work", "accept"):
                await game.ok("converse", choice=choice)
            [step] = (await latest("task_confirmed"))["steps"]
            assert step["action"] == action
            thing, count = step["target_id"], float(step["count"])
            sent = {"after": last_paid, "turn": {"npc": giver, "choice": "turn_in"}}
            if action == "hand_in":
                held = [{"item_name": name, "count": count} for name in (thing, "stairs:slab_wood")]
                sent["state"] = {"inventory": held, "skip_unknown": True}
            else:
                did = [{"action": action, "target": thing, "count": count}]
                sent["reports"] = [{"event_id": action, "did": did}]

            [completed] = (await game.host.ok("sync_player", **sent))["payouts"]
            last_paid = float(completed["id"])
            assert [line["item_id"] for line in completed["rewards"]] == ["npc_tasks:coin"]
            taken = [line["item_id"] for line in completed["handed_in"]]
            assert taken == (["default:coal_lump"] if action == "hand_in" else [])
