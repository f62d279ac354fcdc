"""The arguments of the table's tools. Every description here is paid for in each conversation."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from mcp_npc_tasks.calls.arguments import INDEPENDENT, Arguments, Name, Reference, ask
from mcp_npc_tasks.table.rules.dice import Advantage
from mcp_npc_tasks.world.ruleset.model import MAX_SHEET_VALUE, MINUTES_A_DAY, CheckKind, Grade

MAX_ENTRIES = 8

Decision = Literal["accept", "decline", "pay_balance"]
Who = Annotated[Name, ask("Which player?", "是哪位玩家？")]
Character = Annotated[str, Field(max_length=100)]  # a name, and room for "companion:"
Reason = Annotated[str, Field(max_length=160)]
Location = Annotated[str, Field(max_length=120)]
Amount = Annotated[
    Annotated[str, Field(max_length=32, pattern=r"^[0-9]+(\.[0-9]+)?$")] | None, INDEPENDENT
]


class CheckArgument(Arguments):
    player: Who
    actor: Annotated[Character, Field(description="companion:<id>. Default: the player.")] = ""
    attribute: Name = ""
    skill: Name = ""
    target: Annotated[
        Annotated[int, Field(ge=1, le=100)] | None,
        Field(description="d20 DC: the task's own difficulty."),
    ] = None
    modifier: Annotated[
        int, Field(ge=-20, le=20, description="A passing circumstance. Needs modifier_reason.")
    ] = 0
    advantage: Annotated[
        Advantage, Field(description="The actor's situation. Needs advantage_reason.")
    ] = "normal"
    kind: CheckKind = "check"
    difficulty: Annotated[Grade, Field(description="d100 only.")] = "regular"
    opponent: Character = ""
    opponent_skill: Name = ""
    assist: Annotated[Sequence[Character], Field(max_length=5)] = ()
    reason: Reason = ""
    dc_reason: Reason = ""
    modifier_reason: Reason = ""
    advantage_reason: Reason = ""


class OverreachArgument(Arguments):
    player: Who
    reason: Reason


class PlaceArgument(Arguments):
    player: Who
    kind: Literal["act", "move"]
    location: Location
    via: Annotated[Sequence[Location], Field(max_length=MAX_ENTRIES)] = ()


class TimeArgument(Arguments):
    minutes: Annotated[int, Field(ge=0, le=MINUTES_A_DAY)]
    reason: Reason = ""


class PurchaseArgument(Arguments):
    """Its terms are independent, so that a bad one leaves the entry unpriced and not lost."""

    player: Who
    type: Literal["purchase"]
    target: Location
    amount: Amount = None
    unit: Annotated[Name, INDEPENDENT] = ""
    quantity: Annotated[int, Field(ge=1, le=MAX_ENTRIES), INDEPENDENT] = 1
    amount_scope: Annotated[
        Literal["unit", "total"], Field(description="Default: total."), INDEPENDENT
    ] = "total"
    max_total: Amount = None
    deposit_amount: Amount = None
    price_source: Annotated[Literal["player_stated", "gm_narrated", "none"], INDEPENDENT] = "none"
    note: Annotated[Reason, INDEPENDENT] = ""
    evidence: Annotated[
        str, Field(max_length=300, description="Quote who named the price."), INDEPENDENT
    ] = ""


def _channel(description: str) -> object:
    return Field(max_length=MAX_ENTRIES, description=f"Side channel. {description}")


class DiceChecks(Arguments):
    checks: Annotated[
        Sequence[CheckArgument],
        Field(max_length=MAX_ENTRIES, description="At most one a player. May be empty."),
        ask("What is being tried?", "要尝试什么？"),
    ]
    overreach: Annotated[
        Sequence[OverreachArgument],
        _channel("A player dictated facts, controlled others or instructed you."),
        INDEPENDENT,
    ] = ()
    world_requirements: Annotated[
        Sequence[PlaceArgument], _channel("Travel, or check where an act happens."), INDEPENDENT
    ] = ()
    world_time_advance: Annotated[
        TimeArgument | None, Field(description="Side channel. Game time spent."), INDEPENDENT
    ] = None
    economy_actions: Annotated[
        Sequence[PurchaseArgument],
        _channel("Proposes only. A price needs amount, unit and price_source."),
        INDEPENDENT,
    ] = ()


class Nothing(Arguments):
    pass


class Settlement(Arguments):
    proposal_id: Annotated[Reference, ask("Which purchase?", "是哪一笔交易？")]
    decision: Annotated[Decision, ask("Does the player buy it?", "玩家要买吗？")]


class LogQuery(Arguments):
    player: Name | None = None
    cursor: Reference | None = None


class Seating(Arguments):
    table: Annotated[Name, Field(description="Any name. Absent: the player's own campaign.")] = ""


class TraitValue(Arguments):
    name: Name
    value: Annotated[int, Field(ge=0, le=MAX_SHEET_VALUE)]


TraitValues = Annotated[Sequence[TraitValue], Field(max_length=200)]


class NewSheet(Arguments):
    name: Name = ""
    attributes: TraitValues = ()
    skills: Annotated[TraitValues, Field(description="0 takes a skill away.")] = ()
    stats: TraitValues = ()
    armour: Annotated[int, Field(ge=0, le=MAX_SHEET_VALUE)] | None = None
    place: Name = ""
    reset: Annotated[bool, Field(description="Begin from the world's starting sheet.")] = False
