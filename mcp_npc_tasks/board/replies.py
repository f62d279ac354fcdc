"""The replies of the board tools. Whatever a member wrote stands in a field named quoted_*."""

from collections.abc import Mapping, Sequence

from mcp_npc_tasks.calls.recap import DueView
from mcp_npc_tasks.calls.replies import Ok, View


class TaskSummary(View):
    task_id: str
    state: str
    template: str
    guild: str
    quoted_title: str
    publisher: str
    reward: int
    rarity: str
    deadline: str
    holder: str | None = None
    entrant_count: int | None = None
    winner: str | None = None
    allowed_actions: Sequence[str]


class LineView(View):
    quoted_text: str | None = None
    action: str | None = None
    target: str | None = None
    stage_name: str | None = None
    difficulty: str | None = None
    item_name: str | None = None
    count: int | None = None
    met: bool | None = None  # of an objective, for the caller who is working on it


class SubmissionView(View):
    member: str
    at: str
    lines_met: Sequence[bool]
    quoted_text: str | None = None
    quoted_answers: Sequence[str] | None = None


class RemarkView(View):
    member: str
    action: str
    at: str
    quoted_text: str | None = None
    failed_lines: Sequence[int] | None = None


class TaskView(TaskSummary):
    quoted_brief: str
    checklist: Sequence[LineView]
    timers: Sequence[DueView] | None = None
    entrants: Sequence[str] | None = None
    offered_to: str | None = None
    missed_checkpoints: int | None = None
    rejections: int | None = None
    submissions: Sequence[SubmissionView] | None = None
    remarks: Sequence[RemarkView] | None = None


class MemberView(View):
    now: str
    member: str
    purse: int
    currency: str
    quoted_names: Mapping[str, str] | None = None  # that the other members have chosen


class BoardPage(MemberView, Ok):
    rarity_cap: str
    tasks: Sequence[TaskSummary]
    next_cursor: str | None = None


class OneTask(MemberView, Ok):
    task: TaskView


class OwnerSet(Ok):
    player: str
    owner: str
