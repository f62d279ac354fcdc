"""Tasks, their submissions, the index that lists them, owners, and what NPCs have put up."""

from functools import cache
from itertools import product
from typing import get_args

import sqlalchemy as sa

from mcp_npc_tasks.board.rules.task import ESCROW, FINAL, LIVE
from mcp_npc_tasks.players.ledger import balances
from mcp_npc_tasks.store.declarations import Values, shared
from mcp_npc_tasks.store.schema import LARGEST_INTEGER, SERIAL, metadata
from mcp_npc_tasks.store.statements import (
    LIMIT,
    Statement,
    insert,
    literal,
    matching,
    select,
    update,
    upsert,
)
from mcp_npc_tasks.world.guild import Template


def _kept_apart(old: Values, new: Values) -> Values:
    """Where two NPCs merge, the one who worked for the other keeps their old name."""
    return new | {key: old[key] for key in ("holder", "winner") if new[key] == new["publisher"]}


# `record` is the whole task. The other columns repeat what a query or a constraint needs.
tasks = sa.Table(
    "board_tasks",
    metadata,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("publisher", sa.Text, nullable=False),
    sa.Column("holder", sa.Text),
    sa.Column("winner", sa.Text),
    sa.Column("asset", sa.Text, nullable=False),
    sa.Column("reward", sa.BigInteger, nullable=False),
    sa.Column("due_at", sa.BigInteger),  # of its next timer
    sa.Column("record", sa.Text, nullable=False),
    info=shared(
        publisher="account",
        holder="account",
        winner="account",
        asset="item",
        record="json",
        mend=_kept_apart,
    ),
)

# Apart from the task, so that nothing which lists tasks ever holds a sealed entry's words.
submissions = sa.Table(
    "board_submissions",
    metadata,
    sa.Column("task_id", sa.BigInteger, sa.ForeignKey(tasks.c.id), primary_key=True),
    sa.Column("member", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("answers", sa.Text, nullable=False),
    info=shared(member="account"),
)

# A row for everyone and one for each member involved. Each mix of filters has an index that ends
# in task_id, so a page costs the same however few tasks match. Each adds a number of its own to
# task_id, so that no other index has its order: PostgreSQL's cached plans would scan the wrong one.
_INDEX_TAGS = {(): 1, ("guild",): 2, ("rarity",): 3, ("guild", "rarity"): 4}
listings = sa.Table(
    "board_listings",
    metadata,
    sa.Column("task_id", sa.BigInteger, sa.ForeignKey(tasks.c.id), primary_key=True),
    sa.Column("audience", sa.Text, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("template", sa.Text, nullable=False),
    sa.Column("guild", sa.Text, nullable=False),
    sa.Column("rarity", sa.BigInteger, nullable=False),
    info=shared(audience="account", guild="guild"),
)

owners = sa.Table(
    "board_owners",
    metadata,
    sa.Column("member", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
    info=shared(),
)

purses = sa.Table(
    "board_purses",
    metadata,
    sa.Column("npc", sa.Text, primary_key=True),
    sa.Column("granted", sa.BigInteger, nullable=False),
    info=shared(npc="npc", summed=["granted"]),
)

postings = sa.Table(
    "board_postings",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("due_at", sa.BigInteger),  # NULL while it is on the board, or over for good
    info=shared(key="posting"),
)

# How a player's dealings divide among the games that were loaded into them. No load rewinds it.
games = sa.Table(
    "board_games",
    metadata,
    sa.Column("member", sa.Text, primary_key=True),
    sa.Column("record", sa.Text, nullable=False),
    info=shared(record="json"),
)

NEWEST = LARGEST_INTEGER // 2  # past every id, with room for `page` to add to it
_now = sa.bindparam("now", type_=sa.BigInteger)
_stored = sa.select(tasks.c.id, tasks.c.due_at, tasks.c.record, owners.c.owner).outerjoin_from(
    tasks, owners, owners.c.member == tasks.c.publisher
)

ADD_TASK = insert(tasks)
SET_TASK = update(tasks, "state", "holder", "winner", "reward", "due_at", "record")
SET_DUE = update(tasks, "due_at")
TASK = Statement(_stored.where(matching(tasks, "id")))
UNFINISHED = Statement(
    _stored.where(tasks.c.state.not_in([literal(state) for state in FINAL])).order_by(tasks.c.id)
)
OF_MEMBER = Statement(
    _stored.join(listings, listings.c.task_id == tasks.c.id)
    .where(matching(listings, "audience"))
    .order_by(tasks.c.id)
)
AT_WORK = Statement(
    _stored.join(listings, listings.c.task_id == tasks.c.id).where(
        matching(listings, "audience"),
        listings.c.state.in_([literal(state) for state in ("claimed", "in_contest", "rework")]),
    )
)
HOLDS = Statement(
    sa.select(tasks.c.id, tasks.c.due_at)
    .where(matching(tasks, "holder"), tasks.c.state == literal("claimed"))
    .order_by(tasks.c.id)
)
FIRST_DUE = Statement(
    sa.select(tasks.c.id, tasks.c.due_at)
    .where(tasks.c.due_at <= _now)
    .order_by(tasks.c.due_at, tasks.c.id)
    .limit(1)
)

SUBMISSION = select(submissions, "task_id", "member")
SET_SUBMISSION = upsert(submissions, "text", "answers")
DROP_SUBMISSION = Statement(
    sa.delete(submissions).where(matching(submissions, "task_id", "member"))
)

ADD_LISTING = insert(listings)
DROP_LISTING = Statement(sa.delete(listings).where(matching(listings, "task_id", "audience")))
MOVE_LISTINGS = Statement(
    sa.update(listings)
    .where(matching(listings, "task_id"))
    .values(state=sa.bindparam("state"), rarity=sa.bindparam("rarity"))
)

OWNER = select(owners, "member")
OWNED = Statement(
    sa.select(owners).where(matching(owners, "owner") | (owners.c.owner == sa.bindparam("member")))
)
SET_OWNER = upsert(owners, "owner")
PURSES = Statement(sa.select(purses))
SET_PURSE = upsert(purses, "granted")
POSTINGS = Statement(sa.select(postings))
DUE_POSTINGS = Statement(sa.select(postings).where(postings.c.due_at <= _now))
SET_POSTING = upsert(postings, "due_at")
GAMES, SET_GAMES = select(games, "member"), upsert(games, "record")


@cache
def page(
    states: tuple[str, ...] = LIVE, template: str | None = None, filters: tuple[str, ...] = ()
) -> Statement:
    """The newest tasks in these states: one seek in an index for each state and template."""
    tag = sa.literal_column(str(_INDEX_TAGS[tuple(sorted(filters))]), sa.Integer)
    place = listings.c.task_id + tag
    seeks = [
        sa.select(listings.c.task_id)
        .where(matching(listings, "audience", *filters))
        .where(listings.c.state == literal(state), listings.c.template == literal(own))
        .where(place < sa.bindparam("before", type_=sa.BigInteger) + tag)
        .order_by(place.desc())
        .limit(LIMIT)
        .subquery()
        for state, own in product(states, [template] if template else get_args(Template))
    ]
    found = sa.union_all(*(sa.select(seek.c.task_id) for seek in seeks)).subquery()
    newest = sa.select(found.c.task_id).order_by(found.c.task_id.desc()).limit(LIMIT)
    return Statement(_stored.where(tasks.c.id.in_(newest)).order_by(tasks.c.id.desc()))


def wrong_escrows() -> Statement:
    zero = sa.literal_column("0", sa.Integer)
    account = literal(ESCROW).concat(sa.cast(tasks.c.id, sa.Text))
    held = sa.func.coalesce(balances.c.amount, zero)
    is_final = tasks.c.state.in_([literal(state) for state in FINAL])
    owed = sa.case((is_final, zero), else_=tasks.c.reward)
    return Statement(
        sa.select(tasks.c.id, tasks.c.state, tasks.c.asset, held.label("held"), owed.label("owed"))
        .outerjoin_from(
            tasks, balances, (balances.c.account == account) & (balances.c.asset == tasks.c.asset)
        )
        .where(held != owed)
        .order_by(tasks.c.id)
    )


@cache
def tasks_among(count: int) -> Statement:
    ids = [sa.bindparam(f"id_{n}", type_=sa.BigInteger) for n in range(count)]
    return Statement(_stored.where(tasks.c.id.in_(ids)))
