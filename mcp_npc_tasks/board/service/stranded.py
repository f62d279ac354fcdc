"""Board tasks that an edit of the world has made impossible."""

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.task import FINAL, Task, awaits_work
from mcp_npc_tasks.board.service.records import stored_from
from mcp_npc_tasks.players.naming import Rename, renamed_row
from mcp_npc_tasks.steps.registry import impossible_targets
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.world.model import World


def obstacles(world: World, task: Task) -> tuple[str, ...]:
    """The names that keep a task from being done. Work that was handed in is still judged."""
    if task.publisher in task.takers and task.state not in FINAL:  # two NPCs were merged
        return (task.publisher,)
    return tuple(impossible_targets(world, task.steps)) if awaits_work(task) else ()


async def stranded_tasks(tx: Transaction, world: World, rename: Rename) -> list[int]:
    """The tasks that have obstacles once they are renamed. A world with no board leaves all be."""
    found = []
    for row in await tx.all(tables.UNFINISHED) if world.guilds else ():
        values = {column: row[column] for column in ("id", "due_at", "record", "owner")}
        if obstacles(world, stored_from(renamed_row({"record": "json"}, values, rename)).task):
            found.append(row["id"])
    return found
