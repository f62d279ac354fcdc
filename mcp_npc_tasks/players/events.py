"""The feed of everything that happened, and what players are told of it."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json, to_jsonable_python

from mcp_npc_tasks.players.edition import NAMES, WorldTransaction, read_about
from mcp_npc_tasks.players.naming import has_ids, tables_of, with_ids
from mcp_npc_tasks.players.payouts import add_payout, payouts
from mcp_npc_tasks.players.rules import iso_time
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.declarations import per_player, shared
from mcp_npc_tasks.store.schema import SERIAL, metadata
from mcp_npc_tasks.store.statements import LIMIT, Statement, insert, literal, matching

COMPLETED, UNDONE = "task_completed", "task_undone"

# `id` is drawn before the commit, so a reader who followed it could pass a slower transaction by.
# `position` is given afterwards, by the first reader to see the event, and so never has a gap.
events = sa.Table(
    "events",
    metadata,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("position", sa.BigInteger),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("player", sa.Text),
    sa.Column("data", sa.Text, nullable=False),
    sa.Column("at", sa.BigInteger, nullable=False),
    info=shared(),
)

notices = sa.Table(
    "notices",
    metadata,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("audience", sa.Text, nullable=False),
    sa.Column("about", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("at", sa.BigInteger, nullable=False),
    info=per_player("audience", audience="account", about="task"),
)

_is_undone = sa.exists().where(payouts.c.event == events.c.id, payouts.c.record.is_(None))
_type_now = sa.case(
    (events.c.type != literal(COMPLETED), events.c.type),
    (_is_undone, literal(UNDONE)),
    else_=events.c.type,
)
_shown = sa.select(events, _type_now.label("type_now"))
_waiting = sa.select(events.c.id).where(events.c.position.is_(None)).order_by(events.c.id)
_batch = _waiting.limit(LIMIT).subquery()
_ranked = sa.select(
    _batch.c.id, sa.func.row_number().over(order_by=_batch.c.id).label("rank")
).subquery()

_RECORD = insert(events, leaving=["position"])
_WAITING = Statement(_waiting.limit(1))
_LAST = Statement(
    sa.select(sa.func.max(events.c.position).label("last")).where(events.c.position.is_not(None))
)
_NUMBER = Statement(
    sa.update(events)
    .where(events.c.id == _ranked.c.id)
    .values(position=_ranked.c.rank + sa.bindparam("last", type_=sa.BigInteger))
    .returning(events.c.id)
)
_PAGE = Statement(
    _shown.where(events.c.position > sa.bindparam("after")).order_by(events.c.position).limit(LIMIT)
)
_player, _types = (sa.bindparam(name, type_=sa.Text) for name in ("player", "types"))
_SIFTED = Statement(
    _shown.where(
        events.c.position > sa.bindparam("after"),
        events.c.position <= sa.bindparam("up_to"),
        sa.or_(_player == "", events.c.player == _player),
        # A Statement takes no list, so the types come as one text with spaces around each.
        sa.or_(_types == "", sa.func.replace(_types, " " + _type_now + " ", "") != _types),
    )
    .order_by(events.c.position)
    .limit(LIMIT)
)
_TELL = insert(notices)
_NOTICES = Statement(
    sa.select(notices)
    .where(matching(notices, "audience"))
    .order_by(notices.c.id.desc())
    .limit(LIMIT)
)


@dataclass(frozen=True, slots=True)
class Notice:
    at: str
    about: str
    text: str


async def record_event(
    tx: Transaction, now: int, type: str, player: str | None, /, **data: object
) -> None:
    """Only the host reads the feed. `data` becomes fields of the event, with ids beside names."""
    stored = to_json(await with_known_ids(tx, data), exclude_none=True).decode()
    row = await tx.one(_RECORD, type=type, player=player, data=stored, at=now)
    if type == COMPLETED and player:
        await add_payout(tx, now, player, row["id"], to_json(data, exclude_none=True).decode())


async def with_known_ids(tx: Transaction, data: Any) -> Any:
    """The data with an id beside each name that has one, or had one before it left the world."""
    if not (isinstance(tx, WorldTransaction) and has_ids(tx.world)):
        return data
    tables, plain = tables_of(tx.world), to_jsonable_python(data, exclude_none=True)
    removed: dict[tuple[str, str], str] = {}

    def id_of(kind: str, name: str) -> str:
        entry = tables[kind].get(name)
        return str(entry.id) if entry else removed.setdefault((kind, name), "")

    result = with_ids(plain, id_of)
    if not removed:
        return result
    known = json.loads(await read_about(tx, NAMES) or "[]")
    removed |= {(thing["kind"], thing["name"]): thing.get("id", "") for thing in known}
    return with_ids(plain, id_of)


async def read_events(tx: Transaction, after: int, limit: int) -> list[dict[str, Any]]:
    """The events that follow the id `after`, of those that `number_events` has given an id."""
    return [_event(row) for row in await tx.all(_PAGE, after=after, limit=limit)]


async def sift_events(
    tx: Transaction, after: int, up_to: int, limit: int, player: str, types: Sequence[str]
) -> list[dict[str, Any]]:
    """Of the events between these ids, those of this player and these types; a blank means any."""
    wanted = {"player": player, "types": "".join(f" {each} " for each in types)}
    rows = await tx.all(_SIFTED, after=after, up_to=up_to, limit=limit, **wanted)
    return [_event(row) for row in rows]


async def number_events(tx: Transaction, after: int, limit: int) -> int:
    """Gives ids to the events that wait for one, as far as `limit` past the id `after`.

    Returns the last id that has been given.
    """
    if tx.writable or await tx.first(_WAITING):
        await tx.lock("events")
    last: int = (await tx.one(_LAST))["last"] or 0
    if tx.writable:
        # In a restored database, events that a reader has already seen may be waiting again.
        last += len(await tx.all(_NUMBER, last=last, limit=max(after - last, 0) + limit))
    return last


def _event(row: Row) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(row["data"])
    return (
        {"id": row["position"], "at": iso_time(row["at"]), "type": row["type_now"]}
        | ({"player": row["player"]} if row["player"] else {})
        | data
        | {"stamp": _stamp(row)}
    )


def _stamp(row: Row) -> str:
    """A digest of what happened and when, which tells an event from another with the same id."""
    facts = json.dumps([row[column] for column in ("id", "at", "type", "player", "data")])
    return hashlib.blake2b(facts.encode(), digest_size=6).hexdigest()


async def tell(tx: Transaction, now: int, audience: str, about: str, text: str) -> None:
    """A line for the audience's journal and for the feed. `about` is an id such as board-3."""
    await tx.run(_TELL, audience=audience, about=about, text=text, at=now)
    kind, _, name = audience.partition(":")
    player = name if kind == "player" else None
    await record_event(tx, now, "notice", player, audience=audience, about=about, text=text)


async def latest_notices(
    tx: Transaction, audiences: Iterable[str], each: int
) -> Sequence[tuple[str, Notice]]:
    """With their audiences, newest first. Counted per audience, so that none is crowded out."""
    rows = [row for to in audiences for row in await tx.all(_NOTICES, audience=to, limit=each)]
    rows.sort(key=lambda row: -row["id"])
    return [(r["audience"], Notice(iso_time(r["at"]), r["about"], r["text"])) for r in rows]
