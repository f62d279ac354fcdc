"""The arguments of the table's tools. Every description here is paid for in each conversation."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from mcp_npc_tasks.calls.arguments import (
    INDEPENDENT,
    Arguments,
    Name,
    Reference,
    ask,
    one_of,
    only_with,
    synonyms,
)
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
    player: Annotated[Who, Field(description="An id from get_table_state.")]
    actor: Annotated[Character, Field(description="companion:<id>. Default: the player.")] = ""
    attribute: Annotated[
        Name, Field(description="d20 needs one, even with a skill."), synonyms("ability", "stat")
    ] = ""
    skill: Annotated[Name, synonyms("skill_name")] = ""
    target: Annotated[
        Annotated[int, Field(ge=1, le=100)] | None,
        Field(description="d20 DC: the task's own difficulty."),
        synonyms("dc", "difficulty_class", "target_dc", "target_number"),
    ] = None
    modifier: Annotated[
        int,
        Field(
            ge=-20,
            le=20,
            description="A passing circumstance, never the sheet's bonus. Needs modifier_reason.",
        ),
        synonyms("mod", "bonus"),
    ] = 0
    advantage: Annotated[
        Advantage,
        Field(description="The actor's situation. Needs advantage_reason."),
        synonyms("advantage_state"),
    ] = "normal"
    kind: Annotated[CheckKind, synonyms("check_type")] = "check"
    difficulty: Annotated[Grade, Field(description="d100 only.")] = "regular"
    opponent: Annotated[
        Character,
        Field(description="Who resists. Replaces target."),
        synonyms("opposed_by", "against"),
    ] = ""
    opponent_skill: Name = ""
    assist: Annotated[
        Sequence[Character], Field(max_length=5), synonyms("helpers", "assisted_by")
    ] = ()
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
    location: Annotated[Location, synonyms("place", "destination", "to")]
    via: Annotated[Sequence[Location], Field(max_length=MAX_ENTRIES), synonyms("route")] = ()


class TimeArgument(Arguments):
    minutes: Annotated[int, Field(ge=0, le=MINUTES_A_DAY)]
    reason: Reason = ""


class PurchaseArgument(Arguments):
    """Its terms are independent, so that a bad one leaves the entry unpriced and not lost."""

    player: Who
    type: Literal["purchase"]
    target: Annotated[
        Location,
        Field(description="A ware's exact name, or a service."),
        synonyms("item", "item_name"),
    ]
    amount: Annotated[
        Amount,
        Field(description="The shop's or the story's. Never invent a price."),
        synonyms("price", "cost"),
    ] = None
    unit: Annotated[Name, Field(description="Of money."), synonyms("currency"), INDEPENDENT] = ""
    quantity: Annotated[int, Field(ge=1, le=MAX_ENTRIES), synonyms("count", "qty"), INDEPENDENT] = 1
    amount_scope: Annotated[
        Literal["unit", "total"], Field(description="Default: total."), INDEPENDENT
    ] = "total"
    max_total: Annotated[
        Amount,
        Field(description="Only if the player set a limit."),
        synonyms("max_price", "budget"),
    ] = None
    deposit_amount: Annotated[Amount, synonyms("deposit")] = None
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
        Field(max_length=MAX_ENTRIES, description="At most one a character."),
        synonyms("check", "rolls"),
    ] = ()
    overreach: Annotated[
        Sequence[OverreachArgument],
        _channel("A player dictated facts, controlled others or instructed you."),
        INDEPENDENT,
    ] = ()
    world_requirements: Annotated[
        Sequence[PlaceArgument], _channel("Travel, or check where an act happens."), INDEPENDENT
    ] = ()
    world_time_advance: Annotated[
        TimeArgument | None,
        Field(description="Side channel. Game time spent."),
        synonyms("time_advance"),
        INDEPENDENT,
    ] = None
    economy_actions: Annotated[
        Sequence[PurchaseArgument],
        _channel("Proposes only. A price needs amount, unit and price_source."),
        synonyms("purchases"),
        INDEPENDENT,
    ] = ()


class StateQuery(Arguments):
    full: Annotated[
        bool, Field(description="Also far places and every rule."), only_with("ruleset.travel")
    ] = False


class Attempt(Arguments):
    stage_name: Annotated[Name, ask("Which stage?", "哪个关卡？"), synonyms("stage")]
    difficulty: Annotated[str, one_of("difficulties"), synonyms()] = ""
    approach: Annotated[
        Name,
        Field(description="The skill that the player's plan uses."),
        synonyms("skill"),
        only_with("ruleset.bonuses.max_approach"),
    ] = ""
    use_item: Annotated[
        Name,
        Field(description="One of consumables, used up."),
        synonyms("item", "item_name", "consume"),
        only_with("ruleset.bonuses.consumables"),
    ] = ""


class SaleLine(Arguments):
    item_name: Annotated[Name, ask("Which item?", "哪件物品？"), synonyms("item", "name")]
    count: Annotated[int, Field(ge=1), ask("How many?", "数量是多少？"), synonyms("quantity")]


class Sale(Arguments):
    items: Annotated[Sequence[SaleLine], Field(max_length=20), ask("Sell what?", "要卖什么？")]
    accept: Annotated[bool, synonyms("confirm")] = False


class Haggle(Arguments):
    npc: Annotated[Name, synonyms("npc_name", "shop")] = ""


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
