"""A small world with targets, for quests that are more than stages and items."""

import tempfile
from functools import cache
from itertools import count
from pathlib import Path

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.load import load_world
from tests.support import lines

FILES = {
    "world.toml": """
id = "harrow"
[budget]
low = 100
[currencies]
reputation = { price = 10, spendable = false }
[[chapters]]
[[chapters]]
min_level = 30
""",
    "items.csv": """name,price,kind
Pelt,10,material
Ledger,40,intel
Salve,20,medicine
Torch,5,material
Cloak,60,material
Star Iron,90,material
""",
    "stages.csv": """name,area,chapter,level,difficulties,loot,targets
Mine,Hills,1,1,easy; brutal,Pelt x4,Rat x5; Rat-catcher x2
Cellars,Town,1,1,easy,Ledger,Rat x3
Crater,Waste,2,30,easy,Star Iron,Wyrm
""",
    "targets.csv": """name,action,level,area,chapter,max_count
Rat,defeat,1,Town,1,20
Rat-catcher,defeat,3,Hills,1,8
Ogre,defeat,18,Hills,1,8
Wyrm,defeat,30,Waste,2,1
Well,use,1,Town,1,1
Beacon,use,1,Hills,1,3
Pier,visit; search,1,Town,1,1
Alley,search,1,Town,1,1
Pilgrim,escort,2,Hills,1,1
""",
    "npcs.csv": """name,role,area,chapter,shop
Captain,senior,Town,1,
Clerk,scholar,Town,1,Salve; Torch; Cloak
Smith,merchant,Hills,1,
Keeper,ordinary,Hills,1,
Hermit,ordinary,Waste,2,
""",
}
TABLE = 'attributes = ["str"]\n[player]\nattributes = { str = 10 }\n[attempts]\nminutes = 60\n'
# Work pays 200 to 600, and an errand up to 300, as often as asked.
GENEROUS = 'pricing = "band"\nlow = 100\n[effort]\nerrand = 0.75\nerrands_a_day = 100\nrepeat = 1'
_reports = count()


@cache
def harrow(table="", budget="", language=Language.EN):
    files = FILES | ({"table.toml": table} if table else {})
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(
                text.replace("low = 100", budget or GENEROUS), encoding="utf-8"
            )
        return load_world(Path(folder), language)


def step(action, target, count=1):
    return {"action": action, "target": target, "count": count}


def tale(*steps, task_type="story", gold=200, **terms):
    """Arguments for draft_agent_task."""
    return {
        "task_type": task_type,
        "title": "A tale",
        "rewards": lines(gold=gold),
        "steps": list(steps),
    } | terms


async def report(game, *did, **more):
    return await game.host.ok(
        "report_progress", event_id=f"e{next(_reports)}", did=list(did), **more
    )


async def entry(game, quest):
    """The quest as the journal shows it."""
    quests = (await game.ok("get_journal"))["active_quests"]
    return next(each for each in quests if each["task_id"] == quest["task_id"])


async def have(game, quest):
    return [objective["have"] for objective in (await entry(game, quest))["objectives"]]
