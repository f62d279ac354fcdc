"""Rolling, the log of rolls, and its replay."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, ValidationError
from pydantic_core import to_json, to_jsonable_python

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import cursor_position
from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.players.rules import iso_time
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.schema import LARGEST_INTEGER, codec
from mcp_npc_tasks.tabletop import tables
from mcp_npc_tasks.tabletop.arguments import LogQuery
from mcp_npc_tasks.tabletop.replies import LoggedRoll, RollLog, RollView
from mcp_npc_tasks.tabletop.rules.checks import Check, Plan
from mcp_npc_tasks.tabletop.rules.dice import Dice, Outcome
from mcp_npc_tasks.tabletop.service.campaign import Campaign, open_campaign, save_campaign

ROLL = "roll"
_PAGE = 20
_AUDIT_PAGE = 1000


@dataclass(frozen=True, slots=True)
class Record:
    """A stored format."""

    actor: str
    check: Annotated[Check, Field(discriminator="system")]
    about: dict[str, str]
    notes: Sequence[str]
    outcome: Outcome


def record_of(row: Row) -> Record:
    return codec(Record).validate_json(row["record"])


async def roll_and_save(call: Call, campaign: Campaign, plans: Sequence[Plan]) -> list[RollView]:
    """Saves the campaign with the rolls, so that the counter and the log cannot part."""
    views, dice = [], campaign.dice
    values: dict[str, object] = {}
    for index, plan in enumerate(plans):
        first_draw = dice.drawn
        record = Record(plan.actor, plan.check, plan.about, plan.notes, plan.check.roll(dice))
        campaign.rolls += 1
        row = {
            "campaign": campaign.id,
            "number": campaign.rolls,
            "player": plan.player,
            "first_draw": first_draw,
            "next_draw": dice.drawn,
            "record": to_json(record, exclude_none=True).decode(),
            "at": call.now,
        }
        values |= {f"{column}{index}": value for column, value in row.items()}
        views.append(RollView(**_fields(row, record)))
    await save_campaign(call, campaign)
    if plans:
        await call.tx.run(tables.add_rolls(len(plans)), **values)
    return views


def _fields(row: Row, record: Record) -> dict[str, Any]:
    return {
        "roll_id": reference(ROLL, row["number"]),
        "player": row["player"],
        "actor": record.actor,
        "notes": record.notes or None,
        **{name: getattr(record.outcome, name) for name in Outcome.__slots__},
    }


async def get_roll_log(call: Call, sent: LogQuery) -> RollLog:
    campaign = await open_campaign(call)
    before = cursor_position(call, ROLL, sent.cursor) if sent.cursor else LARGEST_INTEGER
    query, player = tables.ROLLS, None
    if sent.player:
        if (sheet := campaign.roster.player(sent.player)) is None:
            raise Refusal("forbidden", *campaign.roster.not_seated(sent.player))
        query, player = tables.ROLLS_OF_PLAYER, sheet.id
    page = {"before": before, "limit": _PAGE + 1}
    rows = await call.tx.all(query, campaign=campaign.id, player=player, **page)
    rolls = [_logged(row) for row in rows[:_PAGE]]
    return RollLog(
        seed_sha256=hashlib.sha256(campaign.dice.seed).hexdigest() if campaign.is_stored else None,
        rolls=rolls,
        next_cursor=rolls[-1].roll_id if len(rows) > _PAGE else None,
        next=call.tell("Newest first. Every roll is final."),
    )


def _logged(row: Row) -> LoggedRoll:
    record = record_of(row)
    return LoggedRoll(
        **_fields(row, record),
        at=iso_time(row["at"]),
        first_draw=row["first_draw"],
        next_draw=row["next_draw"],
        inputs=record.about | to_jsonable_python(record.check, exclude_none=True),
    )


async def audit(tx: Transaction) -> AsyncIterator[str]:
    """Rolls every logged check again from its campaign's seed."""
    for campaign in await tx.all(tables.CAMPAIGNS):
        id, seed, number, drawn = campaign["id"], bytes.fromhex(campaign["seed"]), 0, 0
        while rows := await tx.all(
            tables.LATER_ROLLS, campaign=id, after=number, limit=_AUDIT_PAGE
        ):
            for row in rows:
                name = f"{reference(ROLL, row['number'])} of campaign {id}"
                if (row["number"], row["first_draw"]) != (number + 1, drawn):
                    yield f"{name} does not follow on from the roll before it"
                if not _replays(seed, row):
                    yield f"{name} is not what the seed gives"
                number, drawn = row["number"], row["next_draw"]
        if (number, drawn) != (campaign["rolls"], campaign["draws"]):
            yield (
                f"campaign {id} counts {campaign['rolls']} rolls of {campaign['draws']} dice, "
                f"but its log ends at {number} rolls of {drawn}"
            )


def _replays(seed: bytes, row: Row) -> bool:
    try:
        record = record_of(row)
    except ValidationError:
        return False
    dice = Dice(seed, row["first_draw"])
    return record.check.roll(dice) == record.outcome and dice.drawn == row["next_draw"]
