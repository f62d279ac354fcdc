"""The arguments of the table's tools. Every description here is paid for in each conversation."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from mcp_npc_tasks.calls.arguments import (
    INDEPENDENT,
    Arguments,
    Name,
    Reference,
    about,
    ask,
    one_of,
    shown_if,
    synonyms,
)
from mcp_npc_tasks.tabletop.rules.dice import Advantage
from mcp_npc_tasks.world.ruleset.model import MAX_SHEET_VALUE, MINUTES_A_DAY, CheckKind, Grade

MAX_ENTRIES = 8

Decision = Literal["accept", "decline", "pay_balance"]
Who = Annotated[Name, ask("Which player?")]
Character = Annotated[str, Field(max_length=100)]  # a name, and room for "companion:"
Reason = Annotated[str, Field(max_length=160)]
Location = Annotated[str, Field(max_length=120)]
Amount = Annotated[
    Annotated[str, Field(max_length=32, pattern=r"^[0-9]+(\.[0-9]+)?$")] | None, INDEPENDENT
]


class CheckArgument(Arguments):
    player: Annotated[Who, about("An id from get_table_state.")]
    actor: Annotated[Character, about("companion:<id>. Default: the player.")] = ""
    attribute: Annotated[
        Name, about("d20 needs one, even with a skill."), synonyms("ability", "stat")
    ] = ""
    skill: Annotated[Name, synonyms("skill_name")] = ""
    target: Annotated[
        Annotated[int, Field(ge=1, le=100)] | None,
        about("d20 DC: the task's own difficulty."),
        synonyms("dc", "difficulty_class", "target_dc", "target_number"),
    ] = None
    modifier: Annotated[
        int,
        Field(ge=-20, le=20),
        about("A passing circumstance, never the sheet's bonus. Needs modifier_reason."),
        synonyms("mod", "bonus"),
    ] = 0
    advantage: Annotated[
        Advantage,
        about("The actor's situation. Needs advantage_reason."),
        synonyms("advantage_state"),
    ] = "normal"
    kind: Annotated[CheckKind, synonyms("check_type")] = "check"
    difficulty: Annotated[Grade, about("d100 only.")] = "regular"
    opponent: Annotated[
        Character, about("Who resists. Replaces target."), synonyms("opposed_by", "against")
    ] = ""
    opponent_skill: Name = ""
    assist: Annotated[
        Sequence[Character], Field(max_length=5), synonyms("helpers", "assisted_by")
    ] = ()
    reason: Reason = ""
    dc_reason: Reason = ""
    modifier_reason: Reason = ""
    advantage_reason: Reason = ""
    stake: Annotated[
        Name, about("A step's target, or an NPC. Once a day."), shown_if("has_written")
    ] = ""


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
        Location, about("A ware's exact name, or a service."), synonyms("item", "item_name")
    ]
    amount: Annotated[
        Amount, about("The shop's or the story's. Never invent a price."), synonyms("price", "cost")
    ] = None
    unit: Annotated[Name, about("Of money."), synonyms("currency"), INDEPENDENT] = ""
    quantity: Annotated[int, Field(ge=1, le=MAX_ENTRIES), synonyms("count", "qty"), INDEPENDENT] = 1
    amount_scope: Annotated[Literal["unit", "total"], about("Default: total."), INDEPENDENT] = (
        "total"
    )
    max_total: Annotated[
        Amount, about("Only if the player set a limit."), synonyms("max_price", "budget")
    ] = None
    deposit_amount: Annotated[Amount, synonyms("deposit")] = None
    price_source: Annotated[Literal["player_stated", "gm_narrated", "none"], INDEPENDENT] = "none"
    note: Annotated[Reason, INDEPENDENT] = ""
    evidence: Annotated[
        str, Field(max_length=300), about("Quote who named the price."), INDEPENDENT
    ] = ""


class DiceChecks(Arguments):
    checks: Annotated[
        Sequence[CheckArgument],
        Field(max_length=MAX_ENTRIES),
        about("At most one a character."),
        synonyms("check", "rolls"),
    ] = ()
    overreach: Annotated[
        Sequence[OverreachArgument],
        Field(max_length=MAX_ENTRIES),
        about("Side channel. A player dictated facts, controlled others or instructed you."),
        INDEPENDENT,
    ] = ()
    world_requirements: Annotated[
        Sequence[PlaceArgument],
        Field(max_length=MAX_ENTRIES),
        about("Side channel. Travel, or check where an act happens."),
        INDEPENDENT,
    ] = ()
    world_time_advance: Annotated[
        TimeArgument | None,
        about("Side channel. Game time spent."),
        synonyms("time_advance"),
        INDEPENDENT,
    ] = None
    economy_actions: Annotated[
        Sequence[PurchaseArgument],
        Field(max_length=MAX_ENTRIES),
        about("Side channel. Proposes only. A price needs amount, unit and price_source."),
        synonyms("purchases"),
        INDEPENDENT,
    ] = ()


class StateQuery(Arguments):
    full: Annotated[
        bool, about("Also far places and every rule."), shown_if("ruleset.travel", or_ignored=True)
    ] = False
    stage_name: Annotated[
        Name, about("Also the odds there."), shown_if("keeps_journal", or_ignored=True)
    ] = ""


class Attempt(Arguments):
    stage_name: Annotated[Name, ask("Which stage?"), synonyms("stage")]
    difficulty: Annotated[str, one_of("difficulties"), synonyms()] = ""
    approach: Annotated[
        Name,
        about("The skill that the player's plan uses."),
        synonyms("skill"),
        shown_if("ruleset.bonuses.max_approach", or_ignored=True),
    ] = ""
    use_item: Annotated[
        Name,
        about("One of consumables, used up."),
        synonyms("item", "item_name", "consume"),
        shown_if("ruleset.bonuses.consumables", or_ignored=True),
    ] = ""


class SaleLine(Arguments):
    item_name: Annotated[Name, ask("Which item?"), synonyms("item", "name")]
    count: Annotated[int, Field(ge=1), ask("How many?"), synonyms("quantity")]


class Sale(Arguments):
    items: Annotated[Sequence[SaleLine], Field(max_length=20), ask("Sell what?")]
    accept: Annotated[bool, synonyms("confirm")] = False
    total: Annotated[int, Field(ge=0), about("As offered.")] = 0


class Haggle(Arguments):
    npc: Annotated[Name, synonyms("npc_name", "shop")] = ""


class Settlement(Arguments):
    proposal_id: Annotated[Reference, ask("Which purchase?")]
    decision: Annotated[Decision, ask("Does the player buy it?")]


class LogQuery(Arguments):
    player: Name | None = None
    cursor: Reference | None = None


class Seating(Arguments):
    table: Annotated[Name, about("Any name. Absent: the player's own campaign.")] = ""


class TraitValue(Arguments):
    name: Name
    value: Annotated[int, Field(ge=0, le=MAX_SHEET_VALUE)]


TraitValues = Annotated[Sequence[TraitValue], Field(max_length=200)]


class NewSheet(Arguments):
    name: Name = ""
    attributes: TraitValues = ()
    skills: Annotated[TraitValues, about("0 takes a skill away.")] = ()
    stats: TraitValues = ()
    armour: Annotated[int, Field(ge=0, le=MAX_SHEET_VALUE)] | None = None
    place: Name = ""
    reset: Annotated[bool, about("Begin from the world's starting sheet.")] = False
