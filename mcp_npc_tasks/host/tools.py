"""The toolset `host`."""

from mcp_npc_tasks.calls.tool import Tool, Toolset
from mcp_npc_tasks.host import feed, progress, saving, state
from mcp_npc_tasks.language import Told

TOOLSET = Toolset(
    name="host",
    tools=[
        Tool(
            "set_player_state",
            Told(
                "For the game: set the player's chapter, level, affinity, inventory or open stages."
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
            Told(
                "For the game: report stages cleared, items gained or lost, and quests completed."
            ),
            progress.ProgressReport,
            progress.Reported,
            progress.report_progress,
            effect="writes",
            idempotent=True,
        ),
        Tool(
            "list_events",
            Told(
                "For the game: everything that happened, for all players, in order and with no gap."
            ),
            feed.Since,
            feed.Feed,
            feed.list_events,
            effect="reads",
        ),
        Tool(
            "list_payouts",
            Told("For the game: what to take and give for each of the player's finished quests."),
            feed.LastPaid,
            feed.Payouts,
            feed.list_payouts,
            effect="reads",
        ),
        Tool(
            "save_player",
            Told("For the game: all of the player's state, as one object to keep in a save file."),
            saving.NoArguments,
            saving.Saved,
            saving.save_player,
            effect="reads",
        ),
        Tool(
            "load_player",
            Told("For the game: replace all of the player's state with a save from save_player."),
            saving.Load,
            saving.Loaded,
            saving.load_player,
            effect="writes",
            destructive=True,
        ),
    ],
)
