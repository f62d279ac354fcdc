import json

import pytest

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.world.load import load_world
from tests.support import handshake, play
from tests.world.cfn import miniature


async def test_the_game_follows_a_confirmation_and_a_failed_export_is_admitted(db, tmp_path):
    miniature.build(tmp_path)
    world = load_world(tmp_path)
    file = world.folder / "task/agent_tasks.json"
    intact = file.read_bytes()
    async with play(db, world, npc=next(iter(world.npcs)), sync_game=True) as game:
        context = await game.ok("prepare_task_context", task_type="greet", reward_types={})
        words = handshake(await game.ok("draft_agent_task", **context["suggested_draft"]))
        file.write_text("{ damaged", encoding="utf-8")
        assert "agent_tasks.json" in (await game.ok("confirm_agent_task", **words))["warnings"][0]
        file.write_bytes(intact)
        assert "warnings" not in await game.ok("confirm_agent_task", **words)
    assert json.loads(file.read_text(encoding="utf-8"))["tasks"][-1]["title"].startswith(
        "$AGENT_TITLE_"
    )


async def test_a_pack_has_no_game_to_follow(db):
    with pytest.raises(UserError, match="--sync-game"):
        async with play(db, sync_game=True):
            pass
