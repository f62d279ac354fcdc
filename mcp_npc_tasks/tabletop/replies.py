"""The replies of the table's tools."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from mcp_npc_tasks.calls.replies import Journey, Ok, QuestProgress, View
from mcp_npc_tasks.tabletop.rules.dice import Opposed
from mcp_npc_tasks.tabletop.rules.prices import State
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.ruleset.scene import Clock, Happening


class RollView(View):
    roll_id: str
    player: str
    actor: str
    dice: Sequence[int]
    kept: int
    verdict: str
    success: bool
    notes: Sequence[str] | None = None
    bonuses: Mapping[str, int] | None = None
    total: int | None = None
    dc: int | None = None
    threshold: int | None = None
    achieved: str | None = None
    opposed: Opposed | None = None


class OverreachView(View):
    player: str
    reason: str


class RulingView(View):
    player: str
    result: str
    code: str | None = None
    at: str | None = None
    nearest: Sequence[str] | None = None
    by_winning: Sequence[str] | None = None  # for a deed's target, the stages that have it
    minutes: int | None = None
    cause: str | None = None  # the event that closed the way
    opens_in: int | None = None  # minutes, if an event will open one


class PurchaseView(View):
    proposal_id: str
    player: str
    target: str
    quantity: int
    state: State
    total: int | None = None
    due_now: int | None = None
    currency: str | None = None
    delivers: bool
    code: str | None = None
    advice: str | None = None
    evidence: str | None = None
    note: str | None = None


class StakeView(View):
    name: str
    won: bool
    affinity: int | None = None
    quests: Sequence[QuestProgress] | None = None


class Round(Ok):
    checks: Sequence[RollView] | None = None
    stake: StakeView | None = None
    overreach: Sequence[OverreachView] | None = None
    places: Sequence[RulingView] | None = None
    clock: Clock | None = None
    events: Sequence[Happening] | None = None
    purchases: Sequence[PurchaseView] | None = None


class Settled(Ok, PurchaseView):
    paid: int  # so far
    journey: Journey | None = None


class Attempted(Ok):
    stage_name: str
    difficulty: str | None = None
    description: str | None = None
    attribute: str
    fitting_approaches: Sequence[str] | None = None  # when the one that was tried did not fit
    cleared: bool
    check: RollView
    loot: Sequence[ItemLine] | None = None
    lost: Sequence[ItemLine] | None = None
    debt: int | None = None  # gold still owed for lost attempts
    used: str | None = None
    quests: Sequence[QuestProgress] | None = None
    moved_to: str | None = None
    minutes: int
    clock: Clock
    events: Sequence[Happening] | None = None
    level_reached: int | None = None
    chapter_reached: int | None = None
    story: str | None = None


class SheetView(View):
    id: str
    name: str
    level: int
    description: str | None = None
    attributes: Mapping[str, int] | None = None
    skills: Mapping[str, int] | None = None
    stats: Mapping[str, int] | None = None
    armour: int | None = None
    place: str | None = None


class PlaceView(View):
    name: str
    description: str | None = None
    closed: bool | None = None
    links: Sequence[str] | None = None
    cut_links: Sequence[str] | None = None
    npcs: Sequence[str] | None = None
    stages: Sequence[str] | None = None  # those that are open to the caller


class ShopView(View):
    npc: str
    prices: Mapping[str, int]
    adds: Mapping[str, str] | None = None  # to an attempt, of wares that would help the caller


class Haggled(Ok, ShopView):
    check: RollView
    journey: Journey | None = None


class Sold(Ok):
    state: Literal["offered", "sold"]
    npc: str
    line_totals: Mapping[str, int]
    total: int
    currency: str
    journey: Journey | None = None


class Odds(View):
    """Of an attempt that is not yet made."""

    bonuses: Mapping[str, int] | None = None  # with no approach and no consumable
    approaches: Mapping[str, int] | None = None  # those that fit, with their points
    percent_by_points: Mapping[str, Sequence[int]]  # by open difficulty: with 0, 1, 2... more
    failure_gold: int
    failure_minutes: int


class TableState(Ok):
    player: str
    table: str | None = None
    place: str | None = None
    purse: Mapping[str, int]
    gear: Mapping[str, int] | None = None  # with what each adds to an attempt
    consumables: Mapping[str, str] | None = None  # likewise
    clock: Clock
    roster: Sequence[SheetView]
    companions: Sequence[SheetView]
    npcs: Sequence[SheetView]  # at the caller's place
    opponents: Sequence[str]  # with a sheet and no place, so they can turn up anywhere
    ruleset: Mapping[str, Any]
    places: Sequence[PlaceView]
    places_left_out: int | None = None
    shops: Sequence[ShopView]
    sellable: Sequence[str] | None = None  # what the caller holds that shops buy
    purchases: Sequence[PurchaseView]
    odds: Odds | None = None


class LoggedRoll(RollView):
    at: str
    first_draw: int
    next_draw: int
    inputs: Mapping[str, Any]


class RollLog(Ok):
    seed_sha256: str | None = None  # there is no seed until something happens in the campaign
    rolls: Sequence[LoggedRoll]
    next_cursor: str | None = None


class Seated(Ok):
    table: str | None = None
    roster: Sequence[str]


class SheetSet(Ok):
    sheet: SheetView
