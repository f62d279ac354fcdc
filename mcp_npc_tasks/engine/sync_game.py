"""After a confirmation in Crazy Flash Night: export, and say whether the game has the quest."""

import logging

from mcp_npc_tasks.engine.dispatch import Listener, Request
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.quests.export import export_quests, is_in_the_game
from mcp_npc_tasks.store.database import Database
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)


def game_files_listener(database: Database, world: World, sync_game: bool) -> Listener:
    """Adds `in_game_files` to the reply to each confirmation, after exporting if `sync_game`."""

    async def after_reply(request: Request, reply: Json) -> None:
        if reply["status"] != "confirmed":
            return
        task_id, is_there = reply["task_id"], False
        try:
            if sync_game:
                await _export(database, world, task_id)
            is_there = await is_in_the_game(database, world, request.caller.player, task_id)
        except (UserError, OSError) as error:
            logger.warning("%s may not be in the game's files: %s", task_id, error)
            reply["warnings"] = [*reply.get("warnings", ()), str(error)]
        reply["in_game_files"] = is_there
        if not is_there:
            reply["next"] = _not_there_yet(world, sync_game)

    return after_reply


async def _export(database: Database, world: World, task_id: str) -> None:
    for left_out in (await export_quests(database, world)).left_out:
        if left_out.task_id == task_id:
            raise UserError(str(left_out))


def _not_there_yet(world: World, sync_game: bool) -> str:
    if sync_game:
        return world.tell(
            "The quest is saved, but the game cannot show it yet. Tell the player so; the same "
            "call again retries the export."
        )
    return world.tell(
        "The quest is saved, but is not in the game's files. Tell the player so: it appears after "
        "`mcp-npc-tasks export`, or at once with 'Write quests into the game' (--sync-game) on."
    )
