"""Publishes a quest with the engine in this process: no server, no MCP and no model."""

import asyncio
import tempfile
from pathlib import Path

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.scripting import handshake


async def main(db: Path) -> None:
    async with open_engine(db=db) as engine:
        pip = engine.session(player="ann", npc="Pip")
        context = await pip.call("prepare_task_context", task_type="greet", reward_types={})
        draft = await pip.call("draft_agent_task", **context["suggested_draft"])
        print("Offered:", draft["draft_summary"])
        quest = await pip.call("confirm_agent_task", **handshake(draft))
        print("Published:", quest["task_id"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder, "game.sqlite")))
