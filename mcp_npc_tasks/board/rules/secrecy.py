"""Who may read what members have written about a task."""

from mcp_npc_tasks.board.rules.step import Actor
from mcp_npc_tasks.board.rules.task import Entry, Task


def may_read_remarks(task: Task, actor: Actor) -> bool:
    return actor.is_operator or actor.member in task.parties


def readable_entries(task: Task, actor: Actor) -> list[Entry]:
    """Until a contest closes, nobody else learns even that an entrant has submitted."""
    opened = task.state != "in_contest" and may_read_remarks(task, actor)
    submitted = (entry for entry in task.entries if entry.submitted_at is not None)
    return [entry for entry in submitted if opened or entry.member == actor.member]
