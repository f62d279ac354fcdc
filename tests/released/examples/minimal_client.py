"""The least that publishes a quest: talk, prepare, draft, confirm.

Run `python examples/minimal_client.py`. It starts its own server, on a temporary database.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise RuntimeError(result.structured_content)
    return result.structured_content


async def publish_a_quest(client):
    npc = await call(client, "talk_to_npc", npc="Mother Tansy")
    context = await call(
        client,
        "prepare_task_context",
        task_type="gather",
        reward_types={"regular": ["gold"], "optional": ["medicine"]},
        requirement_keywords=["crab meat"],
    )
    draft = await call(client, "draft_agent_task", **context["suggested_draft"])
    print("Offered:", draft["draft_summary"])

    # In a game a model writes these words, once the player has said yes.
    tansy = {"name": npc["npc"], "title": npc["title"]}
    player = {"name": "$PC", "title": "$PC_TITLE"}
    quest = await call(
        client,
        "confirm_agent_task",
        draft_id=draft["draft_id"],
        title="Something for the pot",
        description="The inn is full and the larder is empty.",
        get_dialogue=[
            tansy | {"text": "Forty to feed, duck, and nothing to feed them."},
            player | {"text": "Keep the water boiling."},
        ],
        finish_dialogue=[
            player | {"text": "Will this do?"},
            tansy | {"text": "It will. Now sit down, you look thin."},
        ],
    )
    print("Published:", quest["task_id"], quest["title"])


async def main():
    with tempfile.TemporaryDirectory() as folder:
        serve = ["-m", "mcp_npc_tasks", "serve", "--db", str(Path(folder, "game.sqlite"))]
        async with Client(StdioServerParameters(command=sys.executable, args=serve)) as client:
            await publish_a_quest(client)


if __name__ == "__main__":
    asyncio.run(main())
