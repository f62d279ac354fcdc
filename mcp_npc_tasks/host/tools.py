"""The toolset `host`."""

from mcp_npc_tasks.calls.tool import Tool, Toolset
from mcp_npc_tasks.host import feed, progress, saving, state
from mcp_npc_tasks.language import Text

TOOLSET = Toolset(
    name="host",
    tools=[
        Tool(
            "set_player_state",
            Text(
                "For the game: set the player's chapter, level, affinity, inventory or open "
                "stages.",
                "供游戏调用：设置玩家的章节、等级、好感、背包或开放的关卡。",
            ),
            state.PlayerState,
            state.StateSet,
            state.set_player_state,
            effect="writes",
            idempotent=True,
            destructive=True,
        ),
        Tool(
            "report_progress",
            Text(
                "For the game: report stages cleared, items gained or lost, and quests completed.",
                "供游戏调用：上报通关、物品得失和完成的任务。",
            ),
            progress.ProgressReport,
            progress.Reported,
            progress.report_progress,
            effect="writes",
            idempotent=True,
        ),
        Tool(
            "list_events",
            Text(
                "For the game: everything that happened, for all players, in order and with no "
                "gap.",
                "供游戏调用：所有玩家的全部事件，有序且无遗漏。",
            ),
            feed.Since,
            feed.Feed,
            feed.list_events,
            effect="reads",
        ),
        Tool(
            "list_payouts",
            Text(
                "For the game: what to take and give for each of the player's finished quests.",
                "供游戏调用：该玩家每个已完成的任务应收走和发放的东西。",
            ),
            feed.LastPaid,
            feed.Payouts,
            feed.list_payouts,
            effect="reads",
        ),
        Tool(
            "save_player",
            Text(
                "For the game: all of the player's state, as one object to keep in a save file.",
                "供游戏调用：把玩家的全部状态导出为一个对象，放进存档。",
            ),
            saving.NoArguments,
            saving.Saved,
            saving.save_player,
            effect="reads",
        ),
        Tool(
            "load_player",
            Text(
                "For the game: replace all of the player's state with a save from save_player.",
                "供游戏调用：用 save_player 的存档替换玩家的全部状态。",
            ),
            saving.Load,
            saving.Loaded,
            saving.load_player,
            effect="writes",
            destructive=True,
        ),
    ],
)
