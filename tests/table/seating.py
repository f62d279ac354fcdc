"""The village with a table.toml, and dice that a test knows beforehand."""

import tempfile
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.readers.ruleset.reader import read_ruleset
from mcp_npc_tasks.tabletop.rules.dice import face
from tests.support import lines, play
from tests.village import ITEMS, NPCS, village

ZEROS = bytes(32)  # its first d20s are 15, 16, 6, 2, 12

TABLE = """
start = { day = 1, time = "23:30" }
skills = ["stealth", "lore", "swim"]
stats = ["hp", "luck"]
currency_units = { copper = 1, gold = 100 }

[player]
attributes = { str = 16, dex = 9, con = 10, int = 12, wis = 10, cha = 10 }
skills = { stealth = 45 }
stats = { hp = 9, luck = 40 }
place = "Green"

[companions.dog]
name = "Biscuit"
attributes = { str = 8, dex = 14, con = 10, int = 3, wis = 14, cha = 12 }
place = "Green"

[npcs.Smith]
attributes = { str = 12, dex = 14 }
skills = { lore = 45 }
armour = 9

[places]
Green = { links = ["Bridge", "Ford"], npcs = ["Smith"], stages = ["Yard"] }
Bridge = { closed = true, links = ["Hills"] }
Ford = { cut_links = ["Hills"] }
Hills = { stages = ["Mine", "Deep Mine"] }
Tower = { closed = true, stages = ["Crypt"] }

[events]
b = { day = 2, time = "00:30", label = "B", effects = [{ move = "Smith", to = "Ford" }] }
a = { day = 2, time = "00:30", label = "A", effects = [{ open_link = ["Hills", "Ford"] }] }
c = { day = 1, time = "23:45", label = "C" }

[events.d]
day = 2
time = "00:31"
label = "D"
effects = [{ open = "Bridge" }, { move = "Elder", to = "Tower" }]

[events.e]
day = 2
time = "00:32"
label = "E"
effects = [{ move = "Elder", to = "Green" }]
"""
D100 = """
dice_system = "d100"
d100 = { attribute_scale = 5, untrained = { lore = 5 }, stat_checks = ["luck"], idea_roll = true }
"""


@cache
def world_with(top="", table=TABLE, language=Language.EN, **settings):
    """Money is counted in copper, and the smith even lists xp among his wares."""
    items = [replace(ITEMS[0], name="copper"), *ITEMS[1:]]
    npcs = [replace(NPCS[0], shop=(*NPCS[0].shop, "xp")), *NPCS[1:]]
    world = village(language, items=items, npcs=npcs, **settings)
    return with_table(world, f"{top}\n{table}")


def edited(world, table=TABLE, **changes):
    """The world with some items or NPCs changed, by name. None takes an item out."""
    items = [
        replace(item, **changes.get(item.name, {}))
        for item in world.items.values()
        if changes.get(item.name, {}) is not None
    ]
    npcs = [replace(npc, **changes.get(npc.name, {})) for npc in world.npcs.values()]
    world = village(items=items, npcs=npcs)
    return with_table(world, table)


def with_table(world, text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "table.toml").write_text(text, encoding="utf-8")
        return replace(world, ruleset=read_ruleset(replace(world, folder=Path(folder))))


def seed_giving(*faces, sides=20):
    seeds = (number.to_bytes(32, "big") for number in count())
    return next(s for s in seeds if all(face(s, n, sides) == f for n, f in enumerate(faces)))


@asynccontextmanager
async def at_table(db, world=None, *, seed=ZEROS, copper=0, **options):
    """Ann, in her own campaign."""
    async with play(
        db, world or world_with(), player="ann", seed=lambda campaign: seed, **options
    ) as game:
        if copper:
            await game.host.ok("set_player_state", inventory=lines(copper=copper))
        yield game


async def seat(game, *players, table="Friday"):
    for player in players:
        await game.acting(player=player).host.ok("seat_player", table=table)


def check(player="ann", **fields):
    return {"player": player, "attribute": "str"} | fields


async def roll(game, **fields):
    [result] = (await game.ok("dice_checks", checks=[check(**fields)]))["checks"]
    return result


def going(location, *via, player="ann", kind="move"):
    return {"player": player, "kind": kind, "location": location, "via": list(via)}


def ware(target="Potion", amount="5", **terms):
    priced = {"amount": amount, "unit": "gold", "price_source": "gm_narrated"}
    return {"player": "ann", "type": "purchase", "target": target} | priced | terms


async def propose(game, *arguments, **terms):
    reply = await game.ok("dice_checks", checks=[], economy_actions=[ware(*arguments, **terms)])
    [purchase] = reply["purchases"]
    return purchase


async def holdings(game):
    account = player_account(game.meta.get("npc-tasks/player", "ann"))
    return await game.engine.database.read(lambda tx: ledger.holdings(tx, account))
