"""Tools and toolsets, as plain data."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from mcp_npc_tasks.calls.arguments import Arguments
from mcp_npc_tasks.calls.call import Call, Hooks
from mcp_npc_tasks.calls.composition import Composition
from mcp_npc_tasks.calls.replies import Reply
from mcp_npc_tasks.calls.skills import Skill
from mcp_npc_tasks.language import Said, Told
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
    description: Told
    page: Callable[[World], str]


@dataclass(frozen=True)
class Composed(Generic[A, R]):
    """A handler that is made of other calls, and so runs outside any transaction."""

    run: Callable[[Composition, A], Awaitable[R]]


@dataclass(frozen=True)
class Tool(Generic[A, R]):
    name: str
    description: Told
    arguments: type[A]
    reply: type[R]
    handler: Callable[[Call, A], Awaitable[R]] | Composed[A, R]
    # "reads" starts without the write lock, starts again if it needs it, and is announced as
    # read-only. "remembers" writes, but nothing that a repeat could spoil, so it takes no key.
    effect: Literal["reads", "remembers", "writes"]
    idempotent: bool = False
    destructive: bool = False
    default_hint: Said | None = None  # for a tool with `ui_hint`
    offered: Callable[[World], bool] = _always
    app: App | None = None
    logged: bool = False  # in the call log, which the dashboard shows


@dataclass(frozen=True)
class Resource:
    """The reply of a tool that is called with no arguments, so it obeys the same rules."""

    uri: str
    description: Told
    tool: str


@dataclass(frozen=True)
class Toolset(Hooks):
    """A feature's `tools` module has one of these, named TOOLSET."""

    name: str
    tools: Sequence[Tool[Any, Any]]
    needs: Sequence[str] = ()  # toolsets that are served with it
    host_tools: Sequence[Tool[Any, Any]] = ()  # join the `host` toolset
    skills: Sequence[Skill] = ()
    resources: Sequence[Resource] = ()
    instructions: Told | None = None
    offered: Callable[[World], bool] = _always
    # Run at start and then now and again, with the time: whatever has fallen due.
    tick: Callable[[Database, World, int], Awaitable[None]] | None = None
    # Run by `verify`: a line for each stored thing that is not what it should be.
    audit: Callable[[Transaction], AsyncIterator[str]] | None = None
