"""The village with ids, and ways to edit it."""

import tempfile
from dataclasses import replace
from pathlib import Path

from mcp_npc_tasks.readers.guild.reader import read_guilds
from mcp_npc_tasks.world.model import ItemLine
from tests.board.hall import GUILD, ORE_WANTED
from tests.support import lines, publish, stage
from tests.village import ITEMS, NO_LIMITS, NPCS, STAGES, errand, village


def id_of(name):
    return name.lower().replace(" ", "-") + "#"


def edited(names=None, *, without=(), by="id", postings=True, limits=NO_LIMITS):
    """The village with entries renamed or left out. `by` is what tells an entry from then on."""
    names = names or {}

    def now(name):
        return names.get(name, name)

    def kept(old_names):
        return tuple(now(name) for name in old_names if name not in without)

    def entries(old_entries, changes=lambda entry: {}):
        new = {}
        for old in old_entries:
            if old.name not in without:
                is_merged = now(old.name) in new
                aliased = (by == "alias" or is_merged) and old.name in names
                id = id_of(old.name) if by == "id" and not getattr(old, "is_currency", 0) else ""
                entry = new.get(now(old.name)) or replace(
                    old, name=now(old.name), id=id, **changes(old)
                )
                new[entry.name] = replace(entry, aliases=entry.aliases + (old.name,) * aliased)
        return list(new.values())

    def of_stage(old):
        loot = (ItemLine(now(x.item_name), x.count) for x in old.loot if kept([x.item_name]))
        return {"after": kept(old.after), "loot": tuple(loot)}

    def of_npc(old):
        return {"shop": kept(old.shop), "spar_stage": old.spar_stage and now(old.spar_stage)}

    world = village(
        items=entries(ITEMS),
        stages=entries(STAGES, of_stage),
        npcs=entries(NPCS, of_npc),
        limits=limits,
    )
    text = GUILD + (ORE_WANTED if postings and not {"Mine", "Iron Ore"} & {*without} else "")
    for number, old in enumerate(names):
        text = text.replace(f'"{old}"', f'"\0{number}"').replace(f"\n{old} =", f'\n"\0{number}" =')
    for number, new in enumerate(names.values()):
        text = text.replace(f'"\0{number}"', f'"{new}"')
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "guild.toml").write_text(text, encoding="utf-8")
        return replace(world, guilds=read_guilds(replace(world, folder=Path(folder))))


FIRST = edited()


async def ore_quest(giver, mine="Mine", ore="Iron Ore", gold="gold"):
    """Publishes a quest to clear the mine and hand in two ore, and gives its id."""
    terms = errand(
        "clear_and_gather",
        finish_requirements=stage(mine),
        finish_submit_items=lines({ore: 2}),
        rewards=lines({gold: 50_000}),
    )
    return (await publish(giver, **terms))["task_id"]


async def statuses(player):
    return {task["task_id"]: task["status"] for task in (await player.ok("list_tasks"))["tasks"]}


async def save_of(player):
    return (await player.host.ok("save_player"))["save"]


async def load(player, save):
    return await player.host.ok("load_player", save=save)
