"""The toolset `table`."""

from mcp_npc_tasks.calls.skills import Skill
from mcp_npc_tasks.calls.tool import Tool, Toolset
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.tabletop import arguments, replies
from mcp_npc_tasks.tabletop.service import (
    campaign,
    hosting,
    purchases,
    rolls,
    rounds,
    shops,
    stages,
    state,
    travel,
)
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.ruleset.model import Shops


def _rolls_dice(world: World) -> bool:
    return world.ruleset is not None and world.ruleset.dice_system != "none"


def _shops(world: World) -> Shops | None:
    return world.ruleset.shops if world.ruleset and world.keeps_journal else None


def _shops_buy(world: World) -> bool:
    return bool((rules := _shops(world)) and rules.buys)


def _shops_haggle(world: World) -> bool:
    return bool((rules := _shops(world)) and rules.haggle_discount) and _rolls_dice(world)


TOOLSET = Toolset(
    name="table",
    offered=lambda world: world.ruleset is not None,
    audit=rolls.audit,
    game_minutes=campaign.game_minutes,
    visit=travel.visit,
    instructions=Told(
        "At the table, begin with get_table_state. Never make up a roll, a price or a place: "
        "dice_checks rolls, travels and proposes purchases, and its verdicts are final. To start "
        "a game, call read_skill with game-master."
    ),
    skills=[Skill("game-master", Told("Run an evening's play: quests, the guild board and dice."))],
    tools=[
        Tool(
            "dice_checks",
            Told(
                "One round of play: the server rolls and decides. Count each fact once: in "
                "target, advantage or modifier. A bad side channel or entry is listed in "
                "rejected, and the rest goes on."
            ),
            arguments.DiceChecks,
            replies.Round,
            rounds.dice_checks,
            effect="writes",
        ),
        Tool(
            "get_table_state",
            Told(
                "Player ids, sheets, rules, places, the clock, open purchases and local shop "
                "prices."
            ),
            arguments.StateQuery,
            replies.TableState,
            state.get_table_state,
            effect="reads",
        ),
        Tool(
            "settle_purchase",
            Told("Give the player's own decision on a proposed purchase. This moves the money."),
            arguments.Settlement,
            replies.Settled,
            purchases.settle_purchase,
            effect="writes",
            idempotent=True,
            offered=lambda world: world.keeps_journal,
        ),
        Tool(
            "haggle_in_shop",
            Told("One roll a game day for lower shop prices."),
            arguments.Haggle,
            replies.Haggled,
            shops.haggle_in_shop,
            effect="writes",
            offered=_shops_haggle,
        ),
        Tool(
            "sell_items",
            Told("The nearest shop's offer. On the player's yes, repeat with accept."),
            arguments.Sale,
            replies.Sold,
            shops.sell_items,
            effect="writes",
            offered=_shops_buy,
        ),
        Tool(
            "attempt_stage",
            Told(
                "Go to a stage and play it in one roll. A win counts for quests; a failure costs."
            ),
            arguments.Attempt,
            replies.Attempted,
            stages.attempt_stage,
            effect="writes",
            # Where a game keeps the journal, only the game says what was cleared.
            offered=lambda world: world.keeps_journal and _rolls_dice(world),
        ),
        Tool(
            "get_roll_log",
            Told("The table's rolls, newest first, with their inputs."),
            arguments.LogQuery,
            replies.RollLog,
            rolls.get_roll_log,
            effect="reads",
        ),
    ],
    host_tools=[
        Tool(
            "seat_player",
            Told("Seat the player at a shared table. Its players share dice, clock and places."),
            arguments.Seating,
            replies.Seated,
            hosting.seat_player,
            effect="writes",
            idempotent=True,
        ),
        Tool(
            "set_character_sheet",
            Told("Change the player's sheet. What is left out stays as it is."),
            arguments.NewSheet,
            replies.SheetSet,
            hosting.set_character_sheet,
            effect="writes",
            idempotent=True,
        ),
    ],
)
