"""What must hold for the answer to any call, however bad."""

import asyncio
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator
from pydantic import BaseModel

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.engine.dispatch import Dispatcher, Request
from mcp_npc_tasks.engine.identity import Credentials, identify
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.engine.replies import refusal_reply
from mcp_npc_tasks.engine.schemas import reply_schema
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.store.schema import metadata
from stress.batches import logged_errors, origin
from stress.calls.samples import Sent
from stress.findings import Findings
from stress.wire import Json

HANG_SECONDS = 15
NOW = 1_800_000_000
_LOCAL = Credentials(Caller("player", None, frozenset(["player"])))


def brief(value: Any) -> Any:
    """Short enough to print."""
    if isinstance(value, dict):
        return {brief(key): brief(child) for key, child in value.items()}
    if isinstance(value, list | tuple):
        return [brief(child) for child in value[:4]] + [f"{len(value)} in all"] * (len(value) > 4)
    return f"{value[:30]}… ({len(value)})" if isinstance(value, str) and len(value) > 90 else value


async def dispatch(dispatcher: Dispatcher, sent: Sent, findings: Findings) -> Json:
    """As a transport would. Empty if the call raised, logged an exception or hung."""
    try:
        with logged_errors() as errors:
            async with asyncio.timeout(HANG_SECONDS):
                caller = identify(dispatcher.world, _LOCAL, sent.meta)
                reply = await dispatcher.call(Request(sent.tool, sent.arguments, caller, sent.meta))
    except Refusal as refusal:
        return refusal_reply(refusal)
    except Exception as error:
        errors.append(error)
    for failure in errors:
        findings.fail(origin(failure), f"{failure!r:.300} from {brief(sent)}")
    return {} if errors else reply


def check_reply(registry: Registry, sent: Sent, reply: Json, findings: Findings) -> None:
    try:
        json.dumps(reply, ensure_ascii=False, allow_nan=False).encode()
    except ValueError as error:
        findings.fail(f"a reply of {brief(sent.tool)} cannot be serialised", (error, brief(sent)))
    if reply["status"] == "unavailable":
        findings.fail(f"{sent.tool} is unavailable with no fault", (reply, brief(sent)))
    if entry := registry.entries.get(sent.tool):
        for misfit in _validator(entry.tool.reply).iter_errors(reply):
            kind = f"a reply of {sent.tool} does not fit its schema"
            findings.fail(kind, (misfit.json_path, misfit.message[:200], brief(sent)))


@cache
def _validator(reply: type[BaseModel]) -> Draft202012Validator:
    return Draft202012Validator(reply_schema(reply))


@dataclass
class Witness:
    """SQLite tells a connection whether any other has committed a change since it last asked."""

    connection: sqlite3.Connection
    version: int = 0

    def has_changed(self) -> bool:
        before = self.version
        self.version = int(self.connection.execute("PRAGMA data_version").fetchone()[0])
        return before != self.version

    def check(self, sent: Sent, reply: Json, findings: Findings) -> None:
        if self.has_changed() and (not reply or is_refusal(reply)):
            findings.fail(f"a refusal by {brief(sent.tool)} changed the database", brief(sent))


class RowWitness(Witness):
    """Slower. For a server process, whose call log is written meanwhile and is no game state."""

    rows: object = None

    def has_changed(self) -> bool:
        before = self.rows
        if super().has_changed():
            read = self.connection.execute
            self.rows = [read(f"SELECT * FROM {name}").fetchall() for name in metadata.tables]
        return before != self.rows


@contextmanager
def witnessing(path: str, kind: type[Witness] = Witness) -> Iterator[Witness]:
    with closing(sqlite3.connect(path)) as connection:
        witness = kind(connection)
        witness.has_changed()
        yield witness
