import json

import pytest

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.quests.export import export_quests
from mcp_npc_tasks.world.load import load_world
from tests.support import handshake, play
from tests.world.cfn import miniature
from tests.world.cfn.game import snapshot


async def test_the_game_follows_a_confirmation_and_a_failed_export_is_admitted(db, tmp_path):
    miniature.build(tmp_path)
    world = load_world(tmp_path)
    file = world.folder / "task/agent_tasks.json"
    intact = file.read_bytes()
    async with play(db, world, npc=next(iter(world.npcs)), sync_game=True) as game:
        context = await game.ok("prepare_task_context", task_type="greet", reward_types={})
        words = handshake(await game.ok("draft_agent_task", **context["suggested_draft"]))
        file.write_text("{ damaged", encoding="utf-8")
        failed = await game.ok("confirm_agent_task", **words)
        assert "agent_tasks.json" in failed["warnings"][0] and failed["in_game_files"] is False
        file.write_bytes(intact)
        retried = await game.ok("confirm_agent_task", **words)
        assert "warnings" not in retried and retried["in_game_files"] is True
    assert json.loads(file.read_text(encoding="utf-8"))["tasks"][-1]["title"].startswith(
        "$AGENT_TITLE_"
    )


async def test_without_syncing_a_confirmation_says_whether_it_has_been_exported(db, tmp_path):
    world = load_world(miniature.build(tmp_path / "data"))
    before = snapshot(world.folder)
    async with play(db, world, npc=miniature.GIVER) as game:
        context = await game.ok("prepare_task_context", task_type="greet", reward_types={})
        words = handshake(await game.ok("draft_agent_task", **context["suggested_draft"]))
        confirmed = await game.ok("confirm_agent_task", **words)
        assert confirmed["in_game_files"] is False and "--sync-game" in confirmed["next"]
        assert snapshot(world.folder) == before
        await export_quests(game.engine.database, world)
        again = await game.ok("confirm_agent_task", **words)
    assert again["in_game_files"] is True and "--sync-game" not in again["next"]


async def test_a_pack_has_no_game_to_follow(db):
    with pytest.raises(UserError, match="--sync-game"):
        async with play(db, sync_game=True):
            pass
