"""The toolset `table`."""

from mcp_npc_tasks.calls.skills import Skill
from mcp_npc_tasks.calls.tool import Tool, Toolset
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.table import arguments, replies
from mcp_npc_tasks.table.service import (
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
    instructions=Text(
        "At the table, begin with get_table_state. Never make up a roll, a price or a place: "
        "dice_checks rolls, travels and proposes purchases, and its verdicts are final. "
        "To start a game, call read_skill with game-master.",
        "跑团时先调用 get_table_state。不要自行编造掷骰、价格或地点："
        "掷骰、移动和提出交易都用 dice_checks，其结果不可更改。"
        "开局前用 read_skill 读 game-master。",
    ),
    skills=[
        Skill(
            "game-master",
            Text(
                "Run an evening's play: quests, the guild board and dice.",
                "主持一晚的游戏：任务、公会公告板和掷骰。",
            ),
        )
    ],
    tools=[
        Tool(
            "dice_checks",
            Text(
                "One round of play: the server rolls and decides. Count each fact once: in "
                "target, advantage or modifier. A bad side channel or entry is listed in "
                "rejected, and the rest goes on.",
                "一个回合：由服务器掷骰裁定。"
                "同一事实只在 target、advantage、modifier 中算一次。"
                "有误的附带项或条目列入 rejected，其余照常。",
            ),
            arguments.DiceChecks,
            replies.Round,
            rounds.dice_checks,
            effect="writes",
        ),
        Tool(
            "get_table_state",
            Text(
                "Player ids, sheets, rules, places, the clock, open purchases and local shop "
                "prices.",
                "玩家 id、角色卡、规则、地点、时间、未结交易和当地商店的价格。",
            ),
            arguments.StateQuery,
            replies.TableState,
            state.get_table_state,
            effect="reads",
        ),
        Tool(
            "settle_purchase",
            Text(
                "Give the player's own decision on a proposed purchase. This moves the money.",
                "提交玩家本人对交易的决定。钱在这一步转移。",
            ),
            arguments.Settlement,
            replies.Settled,
            purchases.settle_purchase,
            effect="writes",
            idempotent=True,
            offered=lambda world: world.keeps_journal,
        ),
        Tool(
            "haggle_in_shop",
            Text("One roll a game day for lower shop prices.", "在商店砍价，每个游戏日可掷一次。"),
            arguments.Haggle,
            replies.Haggled,
            shops.haggle_in_shop,
            effect="writes",
            offered=_shops_haggle,
        ),
        Tool(
            "sell_items",
            Text(
                "The nearest shop's offer. On the player's yes, repeat with accept.",
                "最近商店的收购价。玩家同意后，带 accept 再调用。",
            ),
            arguments.Sale,
            replies.Sold,
            shops.sell_items,
            effect="writes",
            offered=_shops_buy,
        ),
        Tool(
            "attempt_stage",
            Text(
                "Go to a stage and play it in one roll. A win counts for quests; a failure costs.",
                "前往关卡，一掷定胜负。胜利计入任务；失败有代价。",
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
            Text(
                "The table's rolls, newest first, with their inputs.",
                "本桌的掷骰及其输入，新的在前。",
            ),
            arguments.LogQuery,
            replies.RollLog,
            rolls.get_roll_log,
            effect="reads",
        ),
    ],
    host_tools=[
        Tool(
            "seat_player",
            Text(
                "Seat the player at a shared table. Its players share dice, clock and places.",
                "让玩家入座。同桌玩家共用骰子、时间和地点。",
            ),
            arguments.Seating,
            replies.Seated,
            hosting.seat_player,
            effect="writes",
            idempotent=True,
        ),
        Tool(
            "set_character_sheet",
            Text(
                "Change the player's sheet. What is left out stays as it is.",
                "修改玩家的角色卡。未填的保持不变。",
            ),
            arguments.NewSheet,
            replies.SheetSet,
            hosting.set_character_sheet,
            effect="writes",
            idempotent=True,
        ),
    ],
)
