"""Lowwater from the first scene to the ending, with no host and only what the server sends."""

import re

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.scripting import handshake
from mcp_npc_tasks.errors import is_refusal
from tests.support import Clock, builtin

GIVERS = ["Captain Marrow", "Old Halyard", "Brannoch", "Doctor Quill", "Vesper Crake"]
MOST_QUESTS = 60


class Player:
    def __init__(self, session):
        self.session, self.told, self.attempts, self.stages = session, [], 0, {}

    async def call(self, tool, **arguments):
        """Waits for a closed road to open."""
        for _ in range(10):
            reply = await self.session.call(tool, **arguments)
            if "route_impassable" not in str(reply.get("validation_errors")):
                break
            await self.session.call("dice_checks", world_time_advance={"minutes": 360})
        assert not is_refusal(reply), reply
        self.told += [reply["story"]] if "story" in reply else []
        return reply

    async def next_stage(self, journal):
        """The one that the goal points to or, if that is too hard yet, the hardest that is not."""
        places = (await self.call("get_table_state"))["places"]
        names = [name for place in places for name in place.get("stages", [])]
        for name in set(names) - self.stages.keys():
            self.stages[name] = (await self.call("look_up", name=name))["found"][0]
        return max(
            (s["name"] in journal["goal"], s["min_levels"]["easy"], s["name"])
            for s in self.stages.values()
            if "loot" in s
        )[-1]

    async def quest(self, giver, stage):
        await self.call("talk_to_npc", npc=giver)
        wish = {"task_type": "clear_stage", "requirement_keywords": [stage, "easy"]}
        context = await self.call("prepare_task_context", **wish)
        draft = await self.call("draft_agent_task", **context["suggested_draft"])
        quest = await self.call("confirm_agent_task", **handshake(draft))
        [goal], cleared = quest["finish_requirements"], False
        while not cleared:
            self.attempts += 1
            cleared = (await self.call("attempt_stage", **goal, approach="salvage"))["cleared"]
        await self.call("turn_in_task", task_id=quest["task_id"])

    async def shop(self):
        """Buys the dearest piece of gear at hand that would help now."""
        state = await self.call("get_table_state")
        wares = [
            (shop["prices"][name], name)
            for shop in state["shops"]
            for name, adds in shop.get("adds", {}).items()
            if re.fullmatch(r"\+\d+", adds) and shop["prices"][name] <= state["purse"]["gold"]
        ]
        if wares:
            price, name = max(wares)
            terms = {"amount": str(price), "unit": "gold", "price_source": "gm_narrated"}
            action = {"player": state["player"], "type": "purchase", "target": name} | terms
            [offer] = (await self.call("dice_checks", economy_actions=[action]))["purchases"]
            await self.call("settle_purchase", proposal_id=offer["proposal_id"], decision="accept")


async def test_the_goal_leads_from_the_first_scene_to_the_ending_in_one_sitting(sqlite_db):
    story, options = builtin().story, {"clock": Clock(), "background": False}
    async with open_engine(builtin(), sqlite_db, seed=lambda _: bytes(32), **options) as engine:
        player = Player(engine.session("player"))
        journal = await player.call("get_journal")
        player.told.append(journal["story_so_far"])
        quests = 0
        while journal["story_so_far"] != story.endings[-1].text:
            quests += 1
            assert quests <= MOST_QUESTS, journal["goal"]
            await player.quest(GIVERS[quests % len(GIVERS)], await player.next_stage(journal))
            await player.shop()
            journal = await player.call("get_journal")

    assert player.told == [*story.openings.values(), story.endings[-1].text]
    assert journal["goal"].startswith("The story is over")
    assert quests >= 15
    assert player.attempts < 2.5 * quests
