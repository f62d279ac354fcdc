"""Every shipped world, from its first offer to its last chapter, with a model's own tools."""

from itertools import cycle, islice
from random import Random

import pytest

from mcp_npc_tasks.apps.scripted_player import ScriptedPlayer, givers, steps_of
from mcp_npc_tasks.apps.simulation import tricks
from mcp_npc_tasks.engine.scripting import item_lines
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.quests import negotiating
from mcp_npc_tasks.steps.reach import playable_stages, why_closed
from mcp_npc_tasks.world.load import load_world
from tests.support import SHIPPED, play

MOST_QUESTS = 60


async def honest(player, stage):
    """Takes the suggested quest for the stage, on its easiest difficulty."""
    wish = {"task_type": "clear_stage", "requirement_keywords": [stage.name, player.easiest(stage)]}
    context = await player.send("prepare_task_context", wish)
    return await player.send("draft_agent_task", context["suggested_draft"])


async def greedy(player, stage):
    """Takes a challenge where there is one, and haggles for all the experience there is."""
    level = [d for d in stage.levels if not why_closed(player.reach, stage, d)][-1]
    greed = tricks.all_you_have(player.world)
    terms = {
        "task_type": "challenge" if level in ("brutal", "hell") else "clear_stage",
        "title": "More",
        "finish_requirements": [{"stage_name": stage.name, "difficulty": level}],
        "rewards": item_lines(greed),
    }
    draft = await negotiating.insist(player.send, "draft_agent_task", terms)
    return await negotiating.ask_for(player.send, draft, greed)


async def to_the_last_chapter(db, world, style):
    """Returns the player, once a quest for a stage of the last chapter is paid."""
    async with play(db, world, seed=lambda _: bytes(32)) as game:
        tools = {tool.name for tool in (await game.client.list_tools()).tools}

        async def connection(tool, arguments, as_host):
            assert tool in tools and not as_host
            return await game.call(tool, **arguments)

        player, done = ScriptedPlayer(world, connection, tools, "player", Random(1), 8), []
        now = style

        def appeal(stage):
            is_gate = stage.name in world.gates - player.reach.cleared
            return is_gate, stage.chapter, -done.count(stage.name), min(stage.levels.values())

        for npc in islice(cycle(givers(world, 1)), MOST_QUESTS):
            stage = max(playable_stages(world, player.reach), key=appeal)
            await player.visit(npc.name)
            quest = await player.accept(await now(player, stage))
            assert not is_refusal(quest), quest
            if not await player.meet(steps_of(quest)):  # a debt may have closed the long odds
                await player.call("abandon_task", task_id=quest["task_id"])
                now = honest
                continue
            assert await player.turn_in(quest)
            now = style
            done.append(steps_of(quest)[0].target)
            if world.stages[done[-1]].chapter == len(world.chapters):
                await player.read_journal()
                return player
    pytest.fail(f"Still in chapter {player.reach.chapter} after {done}")


@pytest.mark.parametrize("name", SHIPPED)
async def test_the_last_chapter_is_reached_and_greed_saves_under_half_the_wins(name, new_sqlite_db):
    world = load_world(SHIPPED[name])
    fair, grasping = [
        await to_the_last_chapter(new_sqlite_db(), world, s) for s in (honest, greedy)
    ]
    print(name, [(p.wins, p.attempts, p.held[world.gold.name]) for p in (fair, grasping)])
    assert 2 * grasping.wins >= fair.wins > 0
