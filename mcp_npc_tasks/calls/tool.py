"""Tools and toolsets, as plain data."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from mcp_npc_tasks.calls.arguments import Arguments
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.composition import Composition
from mcp_npc_tasks.calls.recap import Recap
from mcp_npc_tasks.calls.replies import Journey, QuestProgress, Reply
from mcp_npc_tasks.calls.skills import Skill
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.objectives.step import Promise, Step
from mcp_npc_tasks.players.events import Notice
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.store.database import Database, Transaction
from mcp_npc_tasks.world.model import World

A = TypeVar("A", bound=Arguments)
R = TypeVar("R", bound=Reply)


def _always(world: World) -> bool:
    return True


@dataclass(frozen=True)
class App:
    """A page that shows a tool's reply, in a client that has MCP Apps."""

    uri: str
    description: Text
    page: Callable[[World], str]


@dataclass(frozen=True)
class Composed(Generic[A, R]):
    """A handler that is made of other calls, and so runs outside any transaction."""

    run: Callable[[Composition, A], Awaitable[R]]


@dataclass(frozen=True)
class Tool(Generic[A, R]):
    name: str
    description: Text
    arguments: type[A]
    reply: type[R]
    handler: Callable[[Call, A], Awaitable[R]] | Composed[A, R]
    # "reads" starts without the write lock, starts again if it needs it, and is announced as
    # read-only. "remembers" writes, but nothing that a repeat could spoil, so it takes no key.
    effect: Literal["reads", "remembers", "writes"]
    idempotent: bool = False
    destructive: bool = False
    default_hint: Text | None = None  # for a tool with `ui_hint`
    offered: Callable[[World], bool] = _always
    app: App | None = None
    logged: bool = False  # in the call log, which the dashboard shows


@dataclass(frozen=True)
class Resource:
    """The reply of a tool that is called with no arguments, so it obeys the same rules."""

    uri: str
    description: Text
    tool: str


@dataclass(frozen=True)
class Toolset:
    """A feature's `tools` module has one of these, named TOOLSET."""

    name: str
    tools: Sequence[Tool[Any, Any]]
    needs: Sequence[str] = ()  # toolsets that are served with it
    host_tools: Sequence[Tool[Any, Any]] = ()  # join the `host` toolset
    skills: Sequence[Skill] = ()
    resources: Sequence[Resource] = ()
    instructions: Text | None = None
    offered: Callable[[World], bool] = _always
    # Run at start and then now and again, with the time: whatever has fallen due.
    tick: Callable[[Database, World, int], Awaitable[None]] | None = None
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
    # Run by `verify`: a line for each stored thing that is not what it should be.
    audit: Callable[[Transaction], AsyncIterator[str]] | None = None
