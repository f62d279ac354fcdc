"""The one way that a call goes: admission, a transaction, the handler, the commit, the reply."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import anyio

from mcp_npc_tasks.calls.call import Answer, Call, Caller, Options, QuestionForPlayer
from mcp_npc_tasks.calls.composition import Composition, ToolDescription
from mcp_npc_tasks.calls.replies import Refusal, ask_to_clarify
from mcp_npc_tasks.calls.retries import META_KEY, once
from mcp_npc_tasks.calls.tool import Composed, Tool
from mcp_npc_tasks.calls.translating import translated
from mcp_npc_tasks.engine.admission import Admission, admit, printable
from mcp_npc_tasks.engine.identity import LANG_KEY, bad_key
from mcp_npc_tasks.engine.registry import HOST, RegisteredTool, Registry
from mcp_npc_tasks.engine.replies import Json, fit_hint, refusal_reply, to_json_object
from mcp_npc_tasks.engine.schemas import published
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.players.edition import WorldDatabase, WorldEditedError, in_world
from mcp_npc_tasks.players.ledger import BalanceError
from mcp_npc_tasks.players.rules import MAX_BALANCE
from mcp_npc_tasks.store.database import (
    Database,
    NeedsWriteError,
    OutcomeUnknownError,
    StorageError,
    Transaction,
)
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import nearest

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    tool: str
    arguments: Mapping[str, Any]
    caller: Caller
    meta: Mapping[str, Any] = field(default_factory=dict)
    answers: Mapping[str, Answer] | None = None  # None when the client cannot ask its user
    show_hint: Callable[[str], Awaitable[None]] | None = None


# Told of each reply after its commit and before it is sent, and may add to it.
Listener = Callable[[Request, Json], Awaitable[None]]


@dataclass(frozen=True)
class Dispatcher:
    world: World
    database: Database
    registry: Registry
    options: Options = field(default_factory=Options)
    clock: Callable[[], float] = time.time
    listeners: Sequence[Listener] = ()
    translates: bool = True  # the names in its replies, which a composed tool needs as they are

    async def call(self, request: Request) -> Json:
        """Answers a request, or raises QuestionForPlayer if a person must be asked first."""
        tag = request.meta.get(LANG_KEY)
        try:
            world = self.world if tag is None else self.world.speaking(Language(str(tag)))
        except ValueError:
            return refusal_reply(bad_key(self.world, LANG_KEY, "en, zh, de, pt-BR, …"))
        return await (self if world is self.world else replace(self, world=world))._answer(request)

    async def _answer(self, request: Request) -> Json:
        entry = self.registry.entries.get(request.tool)
        if entry is None or not entry.allows(request.caller):
            return refusal_reply(self._no_such_tool(request))
        reply = await self._admit_and_run(entry, request)
        for listener in self.listeners:
            await listener(request, reply)
        if self.translates and self.world.language.content and entry.toolset != HOST:
            reply = translated(self.world, reply)
        return reply

    async def tick(self) -> None:
        """Apply whatever has fallen due."""
        for toolset in self.registry.toolsets:
            if toolset.tick:
                await toolset.tick(
                    WorldDatabase(self.database, self.world), self.world, int(self.clock())
                )

    async def try_tick(self) -> None:
        """Ticks, and logs a failure. A timer that fails stays stored for the next tick."""
        try:
            await self.tick()
        except WorldEditedError:
            pass  # the process that opened the edited world runs the timers
        except StorageError as error:
            logger.warning("Timers wait for the database: %s", error)
        except Exception:
            logger.exception("Timers failed")

    async def _admit_and_run(self, entry: RegisteredTool, request: Request) -> Json:
        admission = admit(
            request.arguments, entry.schema, self.world.language, self.world.original_names
        )
        extras: Json = {"ignored": admission.ignored}
        try:
            if admission.doubts:
                raise ask_to_clarify(self.world.language, request.tool, admission.doubts)
            if default := entry.tool.default_hint:
                hint = fit_hint(admission.values.get("ui_hint", "")) or self.world.say(default)
                extras["ui_hint"] = hint
                if request.show_hint:
                    await request.show_hint(hint)
            reply = await self._transact(entry.tool, request, admission)
        except QuestionForPlayer:
            raise
        except Refusal as refusal:
            reply = refusal_reply(refusal)
            extras["rejected"] = to_json_object(admission.rejected)
        except Exception as error:
            reply = refusal_reply(self._failure(request, error))
        return reply | {key: value for key, value in extras.items() if value}

    async def _transact(self, tool: Tool[Any, Any], request: Request, admission: Admission) -> Json:
        arguments = tool.arguments.model_validate(admission.values)

        async def call_in(tx: Transaction) -> Call:
            if tx.writable:
                await tx.lock(f"player:{request.caller.player}")
            return Call(
                tool=tool.name,
                world=self.world,
                caller=request.caller,
                tx=await in_world(tx, self.world),
                now=int(self.clock()),
                options=self.options,
                library=self.registry.library,
                toolsets=self.registry.at_work,
                meta=request.meta,
                rejected=list(admission.rejected),
                positions=admission.positions,
                answers=request.answers,
            )

        if isinstance(handler := tool.handler, Composed):
            sessions = partial(Session, replace(self, translates=False))
            composition = Composition(
                self.world, request.caller, self.options, sessions, self.database, call_in
            )
            return to_json_object(await handler.run(composition, arguments))

        async def work(tx: Transaction) -> Json:
            call = await call_in(tx)
            run = partial(_run, handler, call, arguments)
            return await (once(call, arguments, run) if tool.effect == "writes" else run())

        if tool.effect == "reads":
            try:
                return await self.database.read(work)
            except NeedsWriteError:
                pass
        return await self.database.write(work)

    def _no_such_tool(self, request: Request) -> Refusal:
        name = printable(request.tool)
        offered = [entry.tool.name for entry in self.registry.visible_to(request.caller)]
        choices = ", ".join(nearest(name, offered) or offered)
        return Refusal(
            "forbidden",
            self.world.tell("No tool {name!r} is open to you.", name=name),
            self.world.tell("Use a listed tool: {choices}.", choices=choices),
        )

    def _failure(self, request: Request, error: Exception) -> Refusal:
        tell = self.world.tell
        if isinstance(error, OutcomeUnknownError):
            logger.warning("%s: outcome unknown: %s", request.tool, error)
            return Refusal(
                "unavailable",
                self.world.say("The database went away while saving."),
                tell("The call may have been saved, or not. Read the state before you repeat it."),
                outcome_unknown=True,
            )
        if isinstance(error, WorldEditedError):
            logger.warning("%s: %s", request.tool, error)
            message = self.world.say("The world has been edited since this server started.")
            advice = tell("Nothing changed. Ask the player to restart the server.")
        elif isinstance(error, StorageError):
            logger.warning("%s: storage failed: %s", request.tool, error)
            message = tell("Storage failed: {error}.", error=error)
            advice = tell(
                "Nothing changed. Send the same call again, and announce nothing until it works."
            )
        else:
            logger.error("%s failed", request.tool, exc_info=error)
            message = self.world.say("The server failed; its log has the cause.")
            advice = tell(
                "Nothing changed. Do not repeat this call: tell the player that it cannot be done."
            )
        return Refusal("unavailable", message, advice)


@dataclass(frozen=True)
class Session:
    """One caller's way into the engine. It holds no state, and needs no closing."""

    engine: Dispatcher
    caller: Caller

    @property
    def tools(self) -> list[ToolDescription]:
        """The tools that this caller may use, as an MCP client sees them."""
        return [
            ToolDescription(each.tool.name, each.description, published(each.schema))
            for each in self.engine.registry.visible_to(self.caller)
        ]

    @property
    def instructions(self) -> str:
        """What a model should be told about the tools."""
        return self.engine.registry.instructions

    def prompt(self, name: str) -> str:
        """A prompt's text, which ends by naming the NPC if the session has one."""
        return self.engine.registry.prompt(name, self.caller.npc)

    def writes(self, tool: str) -> bool:
        """Whether a call of this tool that succeeds has changed the game."""
        entry = self.engine.registry.entries.get(tool)
        return entry is not None and entry.tool.effect == "writes"

    async def call(self, tool: str, /, **arguments: Any) -> Json:
        """Calls a tool and returns its reply. A refusal is a reply too."""
        return await self.send(tool, arguments)

    async def send(
        self, tool: str, arguments: Mapping[str, Any], *, idempotency_key: str | None = None
    ) -> Json:
        """Like `call`, for arguments in a mapping. A write repeated with its key acts once."""
        as_sent = json.loads(json.dumps(dict(arguments)))  # a tuple is a list, as on a wire
        meta = {} if idempotency_key is None else {META_KEY: idempotency_key}
        return await self.engine.call(Request(tool, as_sent, self.caller, meta))


@asynccontextmanager
async def repeating(job: Callable[[], Awaitable[None]], seconds: float) -> AsyncIterator[None]:
    """Repeats the job while the block runs."""

    async def repeat() -> None:
        with scope:
            while True:
                await anyio.sleep(seconds)
                await job()

    # A task group would wrap the block's own exceptions in an ExceptionGroup.
    scope, task = anyio.CancelScope(), asyncio.create_task(repeat())
    try:
        yield
    finally:
        scope.cancel()
        with anyio.CancelScope(shield=True):
            await task


async def _run(handler: Callable[[Call, Any], Awaitable[Any]], call: Call, arguments: Any) -> Json:
    try:
        reply = to_json_object(await handler(call, arguments))
    except BalanceError as error:
        raise _balance_refusal(call, error) from None
    if call.rejected:
        reply["rejected"] = to_json_object(call.rejected)
    return reply


def _balance_refusal(call: Call, error: BalanceError) -> Refusal:
    name, count, held = error.line.item_name, error.line.count, error.held
    if error.overflows:
        message = call.say(
            "No purse holds more than {max_balance} {name}.", max_balance=MAX_BALANCE, name=name
        )
    else:
        message = call.say(
            "That takes {count} {name}, and the purse has {held}.",
            count=count,
            name=name,
            held=held,
        )
    next_step = call.tell("Nothing changed. get_journal shows what the player has.")
    return Refusal("rule_violation", message, next_step)
