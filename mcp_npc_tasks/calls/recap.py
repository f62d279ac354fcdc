"""What another toolset adds to the journal, so that one call resumes a game."""

from collections.abc import Sequence
from dataclasses import dataclass

from mcp_npc_tasks.calls.replies import View
from mcp_npc_tasks.players.events import Notice


class DueView(View):
    action: str
    at: str


class BoardWork(View):
    """An unfinished task that the player has posted, taken or been offered."""

    task_id: str
    quoted_title: str
    state: str
    publisher: str
    reward: int
    allowed_actions: Sequence[str]
    next_timer: DueView | None = None


@dataclass(frozen=True, slots=True)
class Recap:
    work: Sequence[BoardWork] = ()
    news: Sequence[Notice] = ()  # those of the notices to everyone that still stand
