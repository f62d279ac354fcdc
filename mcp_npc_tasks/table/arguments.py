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
    player: Annotated[Who, about("An id from get_table_state.", "get_table_state 给出的 id。")]
    actor: Annotated[
        Character, about("companion:<id>. Default: the player.", "companion:<id>。默认：玩家。")
    ] = ""
    attribute: Annotated[
        Name,
        about("d20 needs one, even with a skill.", "d20 必填，有技能也要填。"),
        synonyms("ability", "stat"),
    ] = ""
    skill: Annotated[Name, synonyms("skill_name")] = ""
    target: Annotated[
        Annotated[int, Field(ge=1, le=100)] | None,
        about("d20 DC: the task's own difficulty.", "d20 的 DC：事情本身的难度。"),
        synonyms("dc", "difficulty_class", "target_dc", "target_number"),
    ] = None
    modifier: Annotated[
        int,
        Field(ge=-20, le=20),
        about(
            "A passing circumstance, never the sheet's bonus. Needs modifier_reason.",
            "临时因素，不是角色卡加值。需 modifier_reason。",
        ),
        synonyms("mod", "bonus"),
    ] = 0
    advantage: Annotated[
        Advantage,
        about(
            "The actor's situation. Needs advantage_reason.", "行动者的处境。需 advantage_reason。"
        ),
        synonyms("advantage_state"),
    ] = "normal"
    kind: Annotated[CheckKind, synonyms("check_type")] = "check"
    difficulty: Annotated[Grade, about("d100 only.", "仅 d100。")] = "regular"
    opponent: Annotated[
        Character,
        about("Who resists. Replaces target.", "对抗者。取代 target。"),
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
        about("A ware's exact name, or a service.", "商品的准确名称，或一项服务。"),
        synonyms("item", "item_name"),
    ]
    amount: Annotated[
        Amount,
        about("The shop's or the story's. Never invent a price.", "商店或故事里的价格，不得编造。"),
        synonyms("price", "cost"),
    ] = None
    unit: Annotated[Name, about("Of money.", "货币单位。"), synonyms("currency"), INDEPENDENT] = ""
    quantity: Annotated[int, Field(ge=1, le=MAX_ENTRIES), synonyms("count", "qty"), INDEPENDENT] = 1
    amount_scope: Annotated[
        Literal["unit", "total"], about("Default: total.", "默认：total。"), INDEPENDENT
    ] = "total"
    max_total: Annotated[
        Amount,
        about("Only if the player set a limit.", "仅当玩家设了上限。"),
        synonyms("max_price", "budget"),
    ] = None
    deposit_amount: Annotated[Amount, synonyms("deposit")] = None
    price_source: Annotated[Literal["player_stated", "gm_narrated", "none"], INDEPENDENT] = "none"
    note: Annotated[Reason, INDEPENDENT] = ""
    evidence: Annotated[
        str,
        Field(max_length=300),
        about("Quote who named the price.", "引用报价的原话。"),
        INDEPENDENT,
    ] = ""


def _channel(english: str, chinese: str) -> object:
    return about(f"Side channel. {english}", f"附带项。{chinese}")


class DiceChecks(Arguments):
    checks: Annotated[
        Sequence[CheckArgument],
        Field(max_length=MAX_ENTRIES),
        about("At most one a character.", "每个角色至多一次。"),
        synonyms("check", "rolls"),
    ] = ()
    overreach: Annotated[
        Sequence[OverreachArgument],
        Field(max_length=MAX_ENTRIES),
        _channel(
            "A player dictated facts, controlled others or instructed you.",
            "玩家擅自断言事实、操纵他人或指挥你。",
        ),
        INDEPENDENT,
    ] = ()
    world_requirements: Annotated[
        Sequence[PlaceArgument],
        Field(max_length=MAX_ENTRIES),
        _channel("Travel, or check where an act happens.", "移动，或核对行动的地点。"),
        INDEPENDENT,
    ] = ()
    world_time_advance: Annotated[
        TimeArgument | None,
        about("Side channel. Game time spent.", "附带项。花掉的游戏时间。"),
        synonyms("time_advance"),
        INDEPENDENT,
    ] = None
    economy_actions: Annotated[
        Sequence[PurchaseArgument],
        Field(max_length=MAX_ENTRIES),
        _channel(
            "Proposes only. A price needs amount, unit and price_source.",
            "只提议。价格需 amount、unit、price_source。",
        ),
        synonyms("purchases"),
        INDEPENDENT,
    ] = ()


class StateQuery(Arguments):
    full: Annotated[
        bool,
        about("Also far places and every rule.", "含远处地点和全部规则。"),
        shown_if("ruleset.travel", or_ignored=True),
    ] = False


class Attempt(Arguments):
    stage_name: Annotated[Name, ask("Which stage?", "哪个关卡？"), synonyms("stage")]
    difficulty: Annotated[str, one_of("difficulties"), synonyms()] = ""
    approach: Annotated[
        Name,
        about("The skill that the player's plan uses.", "玩家的打算用到的技能。"),
        synonyms("skill"),
        shown_if("ruleset.bonuses.max_approach", or_ignored=True),
    ] = ""
    use_item: Annotated[
        Name,
        about("One of consumables, used up.", "consumables 之一，会被消耗。"),
        synonyms("item", "item_name", "consume"),
        shown_if("ruleset.bonuses.consumables", or_ignored=True),
    ] = ""


class SaleLine(Arguments):
    item_name: Annotated[Name, ask("Which item?", "哪件物品？"), synonyms("item", "name")]
    count: Annotated[int, Field(ge=1), ask("How many?", "数量是多少？"), synonyms("quantity")]


class Sale(Arguments):
    items: Annotated[Sequence[SaleLine], Field(max_length=20), ask("Sell what?", "要卖什么？")]
    accept: Annotated[bool, synonyms("confirm")] = False
    total: Annotated[int, Field(ge=0), about("As offered.", "即报价。")] = 0


class Haggle(Arguments):
    npc: Annotated[Name, synonyms("npc_name", "shop")] = ""


class Settlement(Arguments):
    proposal_id: Annotated[Reference, ask("Which purchase?", "是哪一笔交易？")]
    decision: Annotated[Decision, ask("Does the player buy it?", "玩家要买吗？")]


class LogQuery(Arguments):
    player: Name | None = None
    cursor: Reference | None = None


class Seating(Arguments):
    table: Annotated[
        Name,
        about("Any name. Absent: the player's own campaign.", "任意名称。不填：玩家自己的战役。"),
    ] = ""


class TraitValue(Arguments):
    name: Name
    value: Annotated[int, Field(ge=0, le=MAX_SHEET_VALUE)]


TraitValues = Annotated[Sequence[TraitValue], Field(max_length=200)]


class NewSheet(Arguments):
    name: Name = ""
    attributes: TraitValues = ()
    skills: Annotated[TraitValues, about("0 takes a skill away.", "0 表示去掉该技能。")] = ()
    stats: TraitValues = ()
    armour: Annotated[int, Field(ge=0, le=MAX_SHEET_VALUE)] | None = None
    place: Name = ""
    reset: Annotated[
        bool, about("Begin from the world's starting sheet.", "从世界的初始角色卡开始。")
    ] = False
