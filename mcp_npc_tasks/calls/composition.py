"""What a handler that is made of other calls may use."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from mcp_npc_tasks.calls.call import Call, Caller, Options
from mcp_npc_tasks.store.database import Database, Transaction
from mcp_npc_tasks.world.model import World

T = TypeVar("T")
Json = dict[str, Any]


@dataclass(frozen=True)
class ToolDescription:
    name: str
    description: str
    input_schema: Json


class Session(Protocol):
    """One caller's way to the tools. docs/engine.md describes it."""

    @property
    def tools(self) -> Sequence[ToolDescription]: ...

    @property
    def instructions(self) -> str: ...

    def prompt(self, name: str) -> str: ...

    def writes(self, tool: str) -> bool: ...

    async def send(
        self, tool: str, arguments: Mapping[str, Any], *, idempotency_key: str | None = None
    ) -> Json: ...


@dataclass(frozen=True)
class Composition:
    """A composed call: sessions to call through, and short transactions for its own tables."""

    world: World
    caller: Caller
    options: Options
    session: Callable[[Caller], Session]
    database: Database
    call_in: Callable[[Transaction], Awaitable[Call]]

    async def read(self, work: Callable[[Call], Awaitable[T]]) -> T:
        return await self.database.read(self._as_call(work))

    async def write(self, work: Callable[[Call], Awaitable[T]]) -> T:
        """Commits the work, which holds the player's lock."""
        return await self.database.write(self._as_call(work))

    def _as_call(
        self, work: Callable[[Call], Awaitable[T]]
    ) -> Callable[[Transaction], Awaitable[T]]:
        async def run(tx: Transaction) -> T:
            return await work(await self.call_in(tx))

        return run
