"""A task on the board. A member is named by their ledger account, such as player:ann."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from mcp_npc_tasks.players.rules import is_npc_account
from mcp_npc_tasks.steps.registry import consumed
from mcp_npc_tasks.world.guild import Job
from mcp_npc_tasks.world.step import Starts, Step, Steps

State = Literal[
    "pending_approval",
    "open",
    "claimed",
    "in_contest",
    "submitted",
    "rework",
    "reviewing",
    "disputed",
    "settled",
    "cancelled",
    "refunded",
]
FINAL: tuple[State, ...] = ("settled", "cancelled", "refunded")
LIVE: tuple[State, ...] = tuple(state for state in get_args(State) if state not in FINAL)

MemberAction = Literal[
    "claim",
    "enter",
    "checkpoint",
    "submit",
    "release",
    "offer_transfer",
    "transfer_accept",
    "accept",
    "reject",
    "select_winner",
    "dispute",
    "edit",
    "cancel",
    "approve",
    "reject_approval",
    "resolve",
]
ClockAction = Literal[
    "open_expire",
    "checkpoint_warning",
    "checkpoint_miss",
    "hold_timeout",
    "contest_close",
    "review_warning",
    "review_auto_accept",
    "rework_timeout",
    "dispute_timeout",
]
Action = MemberAction | ClockAction

BOARD = "board"
ESCROW = f"escrow:{BOARD}-"


@dataclass(frozen=True, slots=True)
class Taker:
    """The holder of piecework, or one entrant of a contest."""

    member: str
    submitted_at: int | None = None
    met: tuple[bool, ...] = ()  # each checklist line, as the submission left it
    starts: Starts = ()  # of each step: only later work counts


@dataclass(frozen=True, slots=True)
class Remark:
    member: str
    action: str
    at: int
    text: str
    failed_lines: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Task:
    """A task, stored as JSON under these names: a new field needs a default."""

    terms: Job
    publisher: str
    asset: str
    rarity: int
    state: State
    created_at: int
    deadline: int
    changed_at: int  # no timer fires before this
    entries: tuple[Taker, ...] = ()  # those who have submitted stand in the order that they did
    offered_to: str | None = None
    winner: str | None = None
    waits_until: int | None = None  # for a checkpoint, a review, rework or a ruling
    warn_at: int | None = None
    misses: int = 0
    rejections: int = 0
    remarks: tuple[Remark, ...] = ()
    posting: str | None = None  # the key of the world's posting that it came from

    @property
    def holder(self) -> str | None:
        is_held = self.terms.template == "piecework" and self.entries
        return self.entries[0].member if is_held else None

    @property
    def takers(self) -> tuple[str, ...]:
        return tuple(entry.member for entry in self.entries)

    @property
    def parties(self) -> tuple[str, ...]:
        return (self.publisher, *self.takers)

    @property
    def submitters(self) -> tuple[str, ...]:
        return tuple(entry.member for entry in self.entries if entry.submitted_at is not None)

    @property
    def steps(self) -> Steps:
        return tuple(line for line in self.terms.checklist if isinstance(line, Step))

    @property
    def must_be_met(self) -> bool:
        """Whether work that falls short is refused: an NPC posted it, or it takes goods."""
        return is_npc_account(self.publisher) or bool(consumed(self.steps))

    @property
    def server_reviews(self) -> bool:
        """Whether the server judges it: it must be met, and every line is an objective."""
        objectives_only = all(isinstance(line, Step) for line in self.terms.checklist)
        return objectives_only and self.must_be_met

    def entry_of(self, member: str | None) -> Taker | None:
        return next((entry for entry in self.entries if entry.member == member), None)


# Where two fall due together, the one listed first fires.
_TIMERS: dict[State, dict[ClockAction, str]] = {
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
    """When the clock acts on the task as it stands. A timer that was overtaken does not exist."""
    return [
        Timer(action, max(at, task.changed_at))
        for action, field in _TIMERS.get(task.state, {}).items()
        if (at := getattr(task, field)) is not None
    ]


def next_timer(task: Task) -> Timer | None:
    return min(timers(task), key=lambda timer: timer.at, default=None)


def awaits_work(task: Task) -> bool:
    """Whether it can be paid only for work that has yet to be handed in."""
    if task.state == "in_contest":
        return not task.submitters
    return task.state in ("pending_approval", "open", "claimed", "rework")


def rewound(task: Task, now: int) -> Task:
    """A task that changed under a clock that was ahead, as if that change had happened now."""
    ahead, born_ahead = task.changed_at - now, max(task.created_at - now, 0)
    return replace(
        task,
        created_at=task.created_at - born_ahead,
        deadline=task.deadline - born_ahead,
        changed_at=now,
        waits_until=task.waits_until and task.waits_until - ahead,
        warn_at=task.warn_at and task.warn_at - ahead,
    )
