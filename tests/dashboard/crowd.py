"""A game of 40 players, in which the third has done a little of everything."""

from contextlib import asynccontextmanager, closing

import httpx2
from mcp import Client

from mcp_npc_tasks.apps.dashboard.app import Dashboard
from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.engine.call_log import logging_calls
from mcp_npc_tasks.engine.identity import Credentials
from mcp_npc_tasks.server.build import build_server
from tests.harrow import FILES, GENEROUS, report, step, tale
from tests.support import Game, handshake, lines

THIRD = "p03"
_TABLE = """
dice_system = "d100"
attributes = ["str"]
player.attributes = { str = 70 }
npcs.Smith.attributes = { str = 45 }
"""


def write_world(folder):
    folder.mkdir()
    more = {"table.toml": _TABLE, "guild.toml": '[[guilds]]\nname = "Hall"\n'}
    for name, text in (FILES | more).items():
        (folder / name).write_text(text.replace("low = 100", GENEROUS), encoding="utf-8")
    return folder


@asynccontextmanager
async def logged(game):
    """The game with its calls logged, as under `serve`."""
    credentials = Credentials(Caller("player", None, frozenset({"player", "host"})))
    async with (
        logging_calls(game.engine) as dispatcher,
        Client(build_server(dispatcher, lambda ctx: credentials)) as client,
    ):
        yield Game(client, dispatcher)


@asynccontextmanager
async def browsing(world, db):
    """An HTTP client of a dashboard in this process."""
    with closing(Dashboard(world, db)) as dashboard:
        transport = httpx2.ASGITransport(dashboard.app)
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as http:
            yield http


async def publish_as(game, title, *steps, **terms):
    """Publishes a quest under another title than its draft's."""
    draft = await game.ok("draft_agent_task", **tale(*steps, **terms))
    return (await game.ok("confirm_agent_task", **handshake(draft, title=title)))["task_id"]


async def play_quests(game):
    """One player's quests 1 to 4: paid, ready after it, abandoned, and half done."""
    game = game.acting(npc="Captain")
    await report(game, game_minutes=1000)
    choices = lines(Salve=1, Torch=2)
    paid = await publish_as(
        game, "鼠患 in the cellars", step("use", "Well"), reward_choices=choices
    )
    await report(game, step("use", "Well"))
    await game.ok("turn_in_task", task_id=paid, choice="Torch")
    await publish_as(game, "A look at the pier", step("visit", "Pier"), follows=paid)
    await game.ok("abandon_task", task_id=await publish_as(game, "Too big", step("defeat", "Ogre")))
    steps = step("defeat", "Rat", 5), step("search", "Alley")
    await publish_as(game, "Five tails", *steps, in_order=True, deadline_minutes=600)
    await report(game, step("visit", "Pier"), step("defeat", "Rat", 2), game_minutes=1100)
    await game.ok("remember", note="Afraid of ogres.")
    for _ in range(2):
        await game.call("draft_agent_task", **tale(step("use", "Well"), gold=99_999))
    await game.call("turn_in_task", task_id="quest-4")


async def play_rolls(game, players):
    """Within one second, at tables of their own: the first player rolls most."""
    checks = [
        {"difficulty": "extreme", "dc_reason": "It is rusted shut.", "reason": "first"},
        {"modifier": 10, "modifier_reason": "A lever.", "reason": "second"},
        {"opponent": "Smith", "reason": "third"},
    ]
    for player, check in zip([players[0], *players], checks, strict=False):
        check |= {"player": player, "attribute": "str"}
        await game.acting(player=player).ok("dice_checks", checks=[check])


async def play_board(game):
    """The first of seven tasks is the last to close."""
    ann, bo = game.acting(player="p01"), game.acting(player="p02")
    await report(ann, gained=lines(gold=5000))
    job = {"brief": "Soon.", "reward": 200, "deadline": "10d", "checklist": [{"text": "Done"}]}
    first = (await ann.ok("post_board_task", title="Paid last", **job))["task"]["task_id"]
    for number in range(6):
        task = (await ann.ok("post_board_task", title=f"Job {number}", **job))["task"]["task_id"]
        await ann.ok("act_on_board_task", task_id=task, action="cancel")
    await bo.ok("act_on_board_task", task_id=first, action="claim")
    await bo.ok("act_on_board_task", task_id=first, action="submit", text="Done.", answers=["Yes"])
    await ann.ok("act_on_board_task", task_id=first, action="accept", verdicts=[True])


async def play_crowd(game):
    await play_quests(game.acting(player=THIRD))
    await play_rolls(game, [THIRD, "p01"])
    await play_board(game)
    for number in range(1, 41):
        player = game.acting(player=f"p{number:02}", npc="Clerk")
        if number > 10:
            await publish_as(player, "An errand", task_type="greet", gold=100)
        await game.acting(player=f"p{number:02}").ok("talk_to_npc", npc="Keeper")
