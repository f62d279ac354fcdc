"""`serve --sync-game`: the game's files follow each confirmation."""

import logging

from mcp_npc_tasks.engine.dispatch import Listener, Request
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.quests.export import export_quests
from mcp_npc_tasks.store.database import Database
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)


def exporter(database: Database, world: World) -> Listener:
    """A listener that exports after each confirmation, and warns in the reply if it cannot."""

    async def after_reply(request: Request, reply: Json) -> None:
        if reply["status"] == "confirmed" and (cause := await _export(reply["task_id"])):
            logger.warning("The game's files were not updated: %s", cause)
            reply["warnings"] = [cause]
            reply["next"] = world.say(
                "The quest is saved, but the game cannot show it yet. Tell the player so; "
                "the same call again retries the export.",
                "任务已保存，但游戏里暂时还看不到。请如实告诉玩家；再次发送同一调用会重试导出。",
            )

    async def _export(task_id: str) -> str | None:
        """Why this quest is not in the game."""
        try:
            report = await export_quests(database, world)
        except (UserError, OSError) as error:
            return str(error)
        return next((str(lost) for lost in report.left_out if lost.task_id == task_id), None)

    return after_reply
