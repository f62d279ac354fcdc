"""Everything that a handler may use."""

import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from mcp_npc_tasks.calls.recap import Recap
from mcp_npc_tasks.calls.replies import Journey, QuestProgress, Rejection
from mcp_npc_tasks.calls.skills import Library
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Language, Speaker
from mcp_npc_tasks.players.events import Notice
from mcp_npc_tasks.players.rules import Start
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.step import Promise, Step

Answer = Literal["accept", "decline", "cancel"]
# The role in which the server sends dialogue that it wrote itself. No token or `_meta` grants it.
STOCK_WORDS = "stock_words"


@dataclass(frozen=True, slots=True)
class Caller:
    """Set by the transport, never by a model's arguments."""

    player: str
    npc: str | None = None  # an exact name, when the conversation is fixed to one NPC
    roles: frozenset[str] = frozenset({"player"})


@dataclass(frozen=True, slots=True)
class Options:
    start: Start = field(default_factory=Start)
    ask_player: bool = False
    new_seed: Callable[[str], bytes] = lambda campaign: secrets.token_bytes(32)  # for its dice


class QuestionForPlayer(Exception):
    """Ends the transaction while a person thinks. The handler then runs again from the top."""

    def __init__(self, question: str) -> None:
        super().__init__(question)
        self.question = question


@dataclass(frozen=True, slots=True)
class Call(Speaker):
    """One tool call, inside its one transaction. A write already holds the player's lock."""

    tool: str
    world: World
    caller: Caller
    tx: Transaction
    now: int  # seconds since the epoch
    options: Options
    library: Library
    toolsets: Sequence["Hooks"]
    meta: Mapping[str, Any]
    rejected: list[Rejection]  # a handler adds its own to admission's
    positions: Mapping[str, Sequence[int]]  # of the kept entries of each independent list
    answers: Mapping[str, Answer] | None  # by question; None when the client cannot ask

    @property
    def language(self) -> Language:
        return self.world.language

    def path_of(self, argument: str, index: int) -> str:
        """Where the caller put the entry that the handler sees at this index."""
        return f"{argument}.{self.positions[argument][index]}"

    def ask_player(self, question: str) -> Answer | None:
        """The person's own answer, or None where the client has no way to ask them.

        An answer holds only for the same words, so put all the terms into the question.
        """
        if self.answers is None:
            return None
        if question not in self.answers:
            raise QuestionForPlayer(question)
        return self.answers[question]


@dataclass(frozen=True, kw_only=True)
class Hooks:
    """What a toolset does inside the calls of others."""

    # Told, inside the call, of the clears and deeds that are about to be stored for a player.
    follow: (
        Callable[[Call, Player, Sequence[Step], bool], Awaitable[list[QuestProgress]]] | None
    ) = None
    # The time on the caller's clock, for a toolset that keeps one.
    game_minutes: Callable[[Call], Awaitable[tuple[int, str]]] | None = None
    # Takes the player to the named NPC, for a toolset that keeps a map. None if they are there.
    visit: Callable[[Call, Player, str], Awaitable[Journey | None]] | None = None
    # What NPCs have promised the player through it, which counts toward what a win may pay.
    promises: Callable[[Call, Player], Awaitable[list[Promise]]] | None = None
    # Why the player cannot take on one more such promise, for the toolset that prices work.
    judge_promise: Callable[[Call, Player, Promise], Awaitable[Violation | None]] | None = None
    # Its part of the journal, given the latest notices to everyone.
    recap: Callable[[Call, Sequence[Notice]], Awaitable[Recap]] | None = None
