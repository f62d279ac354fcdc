"""Holding the database to what the clients were told."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from mcp_npc_tasks.engine.registry import ALL_TOOLSETS, load_toolsets
from mcp_npc_tasks.players.events import COMPLETED, UNDONE
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import Statement
from stress.faults.caller import Record
from stress.findings import Findings
from stress.wire import Json

_STATES = {
    "quests": ("quest", "status"),
    "board_tasks": ("board", "state"),
    "purchases": ("purchase", "state"),
}
_SUBJECTS = ("task_id", "draft_id", "proposal_id", "event_id")
_SIDE_EFFECTS = {
    "notice",
    "task_progressed",
    "task_ready",
    "affinity_changed",
    "level_reached",
    "chapter_reached",
    "world_event",
}


async def compare(db: str, record: Record, findings: Findings) -> None:
    load_toolsets(ALL_TOOLSETS)  # which declares their tables

    async def dump(tx: Transaction) -> dict[str, Sequence[Row]]:
        names = ["stored_replies", "balances", "events", *_STATES]
        return {name: await tx.all(Statement(sa.select(metadata.tables[name]))) for name in names}

    async with open_database(db, None) as database:
        tables = await database.read(dump)
    _check_replies(tables["stored_replies"], record, findings)
    _check_balances(tables["balances"], record, findings)
    _check_feed(tables["events"], record, findings)
    states = {
        f"{prefix}-{row['id']}": row[column]
        for table, (prefix, column) in _STATES.items()
        for row in tables[table]
    }
    for subject, state in record.states.items():
        if states.get(subject) != state:
            findings.fail("a state is not as acknowledged", (subject, states.get(subject), state))


def _check_replies(rows: Sequence[Row], record: Record, findings: Findings) -> None:
    stored = {row["key"].removeprefix("meta:"): json.loads(row["reply"]) for row in rows}
    for key, reply in record.acknowledged.items():
        if key not in stored or stored[key] != {name: reply.get(name) for name in stored[key]}:
            findings.fail("an acknowledged call is not stored", reply)
    for key in record.denied & stored.keys():
        findings.fail("a call that was said to change nothing is stored", stored[key])


def _check_balances(rows: Sequence[Row], record: Record, findings: Findings) -> None:
    held = {
        (row["account"].removeprefix("player:"), row["asset"]): row["amount"]
        for row in rows
        if row["account"].startswith("player:")
    }
    _match(held, record.balances, "a balance", findings)
    findings.figures["checked: balances"] = len(held)


def _check_feed(rows: Sequence[Row], record: Record, findings: Findings) -> None:
    """`record.feed` was read all through the faults, each page after the last."""
    if [event["id"] for event in record.feed] != list(range(1, len(rows) + 1)):
        findings.fail("the feed has a gap", f"{len(record.feed)} read, {len(rows)} stored")
    stored = {row["position"]: {"type": row["type"]} | json.loads(row["data"]) for row in rows}
    # A load marks the completions that it undoes, in the feed but not in their rows.
    feed = [e | {"type": COMPLETED} if e["type"] == UNDONE else e for e in record.feed]
    for event in feed:
        kept = stored.get(event["id"])
        if kept is None or any(event.get(key) != value for key, value in kept.items()):
            findings.fail("an event changed after it was read", (event, kept))
    happened = Counter(_named(event) for event in feed if _is_of_a_call(event))
    _match(happened, record.events, "the count of an event", findings)
    findings.figures["checked: events"] = len(rows)


def _is_of_a_call(event: Json) -> bool:
    return event["type"] not in _SIDE_EFFECTS and not event.get("publisher", "").startswith("npc:")


def _named(event: Json) -> tuple[str, str]:
    subject = next((event[key] for key in _SUBJECTS if key in event), "")
    return event.get("action") or event["type"], subject


def _match(found: Mapping[Any, int], due: Mapping[Any, int], what: str, findings: Findings) -> None:
    for key in found.keys() | due.keys():
        if (has := found.get(key, 0)) != (should := due.get(key, 0)):
            side = "higher" if has > should else "lower"
            findings.fail(f"{what} is {side} than acknowledged", f"{key}: {has}, not {should}")
