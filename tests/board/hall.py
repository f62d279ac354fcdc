"""The village with a guild, and short ways to do things at its board."""

import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

from mcp_npc_tasks.engine.registry import audit
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.guild.reader import read_guilds
from tests.support import lines
from tests.village import village

GUILD = """
[[rarities]]
name = "common"
[[rarities]]
name = "rare"
from_reward = 5000
from_level = 5

[[guilds]]
name = "Hall"
lead_player = "lead"
approval = true
[[guilds]]
name = "Annex"
lead = "Elder"
approval = true
rework_timeout = false
dispute_timeout_days = false

[purses]
Smith = 2500
"""
ORE_WANTED = """
[[postings]]
npc = "Smith"
guild = "Annex"
title = "Ore wanted"
checklist = [{ stage = "Mine" }, { item = "Iron Ore", count = 2 }]
reward = 1000
deadline_hours = 50
"""
_reports = count()


def with_guild(text, language=Language.EN, **settings):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "guild.toml").write_text(text, encoding="utf-8")
        world = replace(village(language, **settings), folder=Path(folder))
        return replace(world, guilds=read_guilds(world))


HALL = with_guild(GUILD)
STOCKED = with_guild(GUILD + ORE_WANTED)


def job(**changes):
    """Arguments for post_board_task."""
    return {
        "title": "A song",
        "brief": "For the harvest.",
        "checklist": [{"text": "It rhymes"}, {"text": "It is short"}],
        "reward": 1000,
        "deadline": "10d",
    } | changes


async def report(player, **progress):
    await player.host.ok("report_progress", event_id=str(next(_reports)), **progress)


async def cast(game, *names, gold=10_000):
    """A connection for each player. The first has money."""
    players = [game.acting(player=name) for name in names]
    await report(players[0], gained=lines(gold=gold))
    return players


async def post(player, **changes):
    return (await player.ok("post_board_task", **job(**changes)))["task"]["task_id"]


async def act(player, task_id, action, **details):
    return (await player.ok("act_on_board_task", task_id=task_id, action=action, **details))["task"]


async def denied(status, player, task_id, action, **details):
    reply = await player.refused(
        status, "act_on_board_task", task_id=task_id, action=action, **details
    )
    return reply["validation_errors"][0]["code"]


async def look(player, task_id, **details):
    return (await player.ok("get_board_task", task_id=task_id, **details))["task"]


async def listed(player, **filters):
    return [task["task_id"] for task in (await player.ok("list_board", **filters))["tasks"]]


async def purse(player):
    return (await player.ok("get_journal"))["purse"]["gold"]


async def notices(player):
    """Newest first."""
    return [notice["text"] for notice in (await player.ok("get_journal")).get("notices", [])]


async def feed(game):
    events = []
    while page := (await game.host.ok("list_events", after=len(events)))["events"]:
        events += page
    return events


async def differences(game):
    """What `verify` would print."""
    return await game.engine.database.read(audit)
