"""What the state machine is given, and what it gives back."""

from dataclasses import dataclass
from typing import Literal

from mcp_npc_tasks.board.rules.task import Action, Task
from mcp_npc_tasks.language import Language, Speaker
from mcp_npc_tasks.world.guild import Guild
from mcp_npc_tasks.world.step import Starts


@dataclass(frozen=True, slots=True)
class Actor:
    member: str
    is_operator: bool = False


CLOCK = Actor("clock")  # no account has this name


@dataclass(frozen=True, slots=True)
class Facts:
    """What is true of the actor, outside the task."""

    shares_owner: bool = False  # with the publisher
    kin: frozenset[str] = frozenset()  # of an operator: the members with the same owner
    rarity_cap: int = 0
    tasks_claimed: int = 0
    starts: Starts = ()  # for one who takes the task now
    objectives_met: frozenset[int] = frozenset()  # places in the checklist


@dataclass(frozen=True, slots=True)
class Command:
    action: Action
    text: str = ""
    answers: tuple[str, ...] = ()
    verdicts: tuple[bool, ...] = ()
    member: str | None = None
    outcome: Literal["settled", "refunded"] | None = None
    add_reward: int | None = None
    deadline: int | None = None


@dataclass(frozen=True, slots=True)
class Turn(Speaker):
    """One actor tries one command on a task."""

    task: Task
    guild: Guild
    facts: Facts
    command: Command
    actor: Actor
    now: int
    language: Language


@dataclass(frozen=True, slots=True)
class Deposit:
    """From the publisher's purse into escrow."""

    amount: int


@dataclass(frozen=True, slots=True)
class Payout:
    """The whole escrow."""

    member: str


@dataclass(frozen=True, slots=True)
class HandOver:
    """The goods that the checklist asks for, from this member to the publisher."""

    member: str


@dataclass(frozen=True, slots=True)
class Tell:
    audiences: tuple[str, ...]
    words: str


@dataclass(frozen=True, slots=True)
class KeepSubmission:
    member: str
    text: str
    answers: tuple[str, ...]


Effect = Deposit | Payout | HandOver | Tell | KeepSubmission


@dataclass(frozen=True, slots=True)
class Change:
    task: Task
    effects: tuple[Effect, ...] = ()
    announced: bool = True  # in the event feed
