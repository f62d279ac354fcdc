"""A game with two players on one connection.

The game says in `_meta` who is talking to whom, reports what really happened in its own voice
(the role `host`), and collects what each player has earned. A model would choose the tool
and its arguments in `take_a_quest` and `turn_in`; it never sees or sets `_meta`.

Run `python examples/game_loop.py`. It starts its own server, on a temporary database.
"""

import asyncio
import logging
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

GIVER = "Captain Marrow"


class Game:
    def __init__(self, client):
        self.client = client
        self.last_event = 0
        self.last_paid = {}  # by player: a real game saves it in the same write as the inventory

    async def call(self, tool, arguments, *, expect="ok", **identity):
        meta = {f"npc-tasks/{key}": value for key, value in identity.items()}
        reply = (await self.client.call_tool(tool, arguments, meta=meta)).structured_content
        if expect and reply["status"] != expect:
            raise RuntimeError(reply)
        return reply

    async def take_a_quest(self, player, wish):
        who = {"player": player, "npc": GIVER}
        wanted = {
            "task_type": "clear_stage",
            "reward_types": {"regular": ["gold"]},
            "requirement_keywords": [wish],
        }
        terms = (await self.call("prepare_task_context", wanted, **who))["suggested_draft"]
        draft = await self.call("draft_agent_task", terms, expect="draft_created", **who)
        words = {
            "draft_id": draft["draft_id"],
            "title": terms["title"],
            "description": "The Watch wants the way made safe.",
            "get_dialogue": exchange("Clear it and report back.", "Yes, Captain."),
            "finish_dialogue": exchange("Adequate. Draw your pay.", "Thank you, Captain."),
        }
        return await self.call("confirm_agent_task", words, expect="confirmed", **who)

    async def report_victory(self, player, battle_id, cleared):
        """Safe to send again after a crash: the same event_id counts once."""
        report = {"event_id": battle_id, "cleared": cleared}
        await self.call("report_progress", report, player=player, role="host")

    async def turn_in(self, player, quest):
        task, npc = {"task_id": quest["task_id"]}, quest["finish_npc"]
        reply = await self.call("turn_in_task", task, expect=None, player=player, npc=npc)
        if reply["status"] != "completed":
            print(f"{player} is turned away: {reply['message']}")
        await self.collect(player)

    async def collect(self, player):
        """Safe to call at any time, such as after a crash or a load: each payout comes once."""
        while True:
            since = {"after": self.last_paid.get(player, 0)}
            page = await self.call("list_payouts", since, player=player, role="host")
            for payout in page["payouts"]:
                pay = ", ".join(f"{x['count']} {x['item_name']}" for x in payout["rewards"])
                print(f"{player} is paid for {payout['task_id']}: {pay}")
                self.last_paid[player] = payout["id"]
            if not page["has_more"]:
                return

    async def follow_events(self):
        while True:
            feed = await self.call("list_events", {"after": self.last_event}, role="host")
            for event in feed["events"]:
                apply(event)
            self.last_event = feed["next_after"]
            if not feed["has_more"]:
                return


def exchange(order, answer):
    return [
        {"name": GIVER, "title": "Captain of the Watch", "text": order},
        {"name": "$PC", "title": "$PC_TITLE", "text": answer},
    ]


def apply(event):
    """Where a game updates its own quest log."""
    if event["type"] == "task_confirmed":
        print(f"{event['player']} takes {event['task_id']}: {event['title']}")


async def play(game):
    wishes = {"ann": "crabs", "bo": "pier"}
    quests = {player: await game.take_a_quest(player, wish) for player, wish in wishes.items()}
    await game.follow_events()

    # Only ann has won her fight, whatever bo tells the captain.
    await game.report_victory("ann", "battle-1", quests["ann"]["finish_requirements"])
    for player, quest in quests.items():
        await game.turn_in(player, quest)

    await game.report_victory("bo", "battle-2", quests["bo"]["finish_requirements"])
    await game.turn_in("bo", quests["bo"])


async def main():
    # The host's tools are unlisted on purpose, and the SDK warns of each call to one.
    logging.getLogger("client").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        serve = ["-m", "mcp_npc_tasks", "serve", "--db", str(Path(folder, "game.sqlite"))]
        async with Client(StdioServerParameters(command=sys.executable, args=serve)) as client:
            await play(Game(client))


if __name__ == "__main__":
    asyncio.run(main())
