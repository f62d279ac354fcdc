"""When the clock next acts on a task.

A timer follows from the task as it stands, so one that a later change overtook no longer exists.
"""

from dataclasses import dataclass

from mcp_npc_tasks.board.rules.task import ClockAction, State, Task

_Field = str
# Where two fall due together, the one listed first fires.
_TIMERS: dict[State, dict[ClockAction, _Field]] = {
    "open": {"open_expire": "deadline"},
    "claimed": {
        "hold_timeout": "deadline",
        "checkpoint_miss": "waits_until",
        "checkpoint_warning": "warn_at",
    },
    "in_contest": {"contest_close": "deadline"},
    "submitted": {"review_auto_accept": "waits_until", "review_warning": "warn_at"},
    "reviewing": {"review_auto_accept": "waits_until", "review_warning": "warn_at"},
    "rework": {"rework_timeout": "waits_until"},
    "disputed": {"dispute_timeout": "waits_until"},
}


@dataclass(frozen=True, slots=True)
class Timer:
    action: ClockAction
    at: int


def timers(task: Task) -> list[Timer]:
    return [
        Timer(action, max(at, task.changed_at))
        for action, field in _TIMERS.get(task.state, {}).items()
        if (at := getattr(task, field)) is not None
    ]


def next_timer(task: Task) -> Timer | None:
    return min(timers(task), key=lambda timer: timer.at, default=None)
