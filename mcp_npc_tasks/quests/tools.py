"""The toolset `quests`."""

from mcp_npc_tasks.calls.tool import Resource, Tool, Toolset
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.quests import arguments, replies
from mcp_npc_tasks.quests.card import QUEST_CARD
from mcp_npc_tasks.quests.hints import INSTRUCTIONS
from mcp_npc_tasks.quests.service import closing, confirm, drafts, following, journal, prepare, talk
from mcp_npc_tasks.quests.skills import SKILLS

TOOLSET = Toolset(
    name="quests",
    instructions=INSTRUCTIONS,
    skills=SKILLS,
    follow=following.follow,
    resources=[
        Resource("npc-tasks://journal", "The player's purse, inventory and quests.", "get_journal")
    ],
    tools=[
        Tool(
            "talk_to_npc",
            "Become an NPC: persona, affinity, pending draft. Call first. With no npc, lists them.",
            arguments.Talk,
            replies.Conversation,
            talk.talk_to_npc,
            effect="remembers",
            logged=True,
        ),
        Tool(
            "prepare_task_context",
            "Get the budget, legal stages and items, and a suggested_draft. Keywords rank them.",
            arguments.Prepare,
            replies.TaskContext,
            prepare.prepare_task_context,
            effect="reads",
            logged=True,
            default_hint=Text("Thinking of a quest…", "正在构思任务……"),
        ),
        Tool(
            "draft_agent_task",
            "Draft an offer, then say its terms to the player. Replaces this NPC's pending draft.",
            arguments.NewDraft,
            replies.DraftCreated,
            drafts.draft_agent_task,
            effect="writes",
            logged=True,
            default_hint=Text("Drawing up the terms…", "正在拟派清单……"),
            app=QUEST_CARD,
        ),
        Tool(
            "update_task_draft",
            "Change the pending draft when the player haggles, up to bargain_ceiling.",
            arguments.Update,
            replies.DraftUpdated,
            drafts.update_task_draft,
            effect="writes",
            logged=True,
            idempotent=True,
            default_hint=Text("Adjusting the offer…", "正在调整草案……"),
            app=QUEST_CARD,
        ),
        Tool(
            "confirm_agent_task",
            "Publish the draft, only after a clear yes. Short description; 2-4 lines a dialogue, "
            "speech only. The player's name is $PC, title $PC_TITLE.",
            arguments.Confirm,
            replies.Confirmed,
            confirm.confirm_agent_task,
            effect="writes",
            logged=True,
            idempotent=True,
            default_hint=Text("Publishing the quest…", "正在提交任务……"),
        ),
        Tool(
            "cancel_agent_task",
            "Withdraw the draft when the player says no.",
            arguments.Cancel,
            replies.Cancelled,
            drafts.cancel_agent_task,
            effect="writes",
            logged=True,
            idempotent=True,
            default_hint=Text("Withdrawing the offer…", "正在取消任务……"),
        ),
        Tool(
            "list_tasks",
            "The player's confirmed quests, newest first.",
            arguments.Listing,
            replies.TaskList,
            journal.list_tasks,
            effect="reads",
        ),
        Tool(
            "get_journal",
            "The player's purse, inventory, notices, and progress on each active quest.",
            arguments.JournalPage,
            replies.Journal,
            journal.get_journal,
            effect="reads",
        ),
        Tool(
            "turn_in_task",
            "Pay a finished quest, speaking as its finish_npc. The server checks the objectives.",
            arguments.TurnIn,
            replies.Completed,
            closing.turn_in_task,
            effect="writes",
            idempotent=True,
            offered=lambda world: world.keeps_journal,
        ),
        Tool(
            "abandon_task",
            "Give up an active quest for good, when the player asks to.",
            arguments.QuestId,
            replies.Abandoned,
            closing.abandon_task,
            effect="writes",
            idempotent=True,
            destructive=True,
        ),
        Tool(
            "adjust_affinity",
            "Change this NPC's regard for the player by a few points, when it is earned.",
            arguments.AffinityChange,
            replies.AffinityAdjusted,
            talk.adjust_affinity,
            effect="writes",
        ),
        Tool(
            "read_skill",
            "Read a guide: task-publishing, task-bargaining, TASK_TYPES, REWARD_RULES and, with "
            "their tools, game-master (to start a game) and guild-board.",
            arguments.SkillName,
            replies.SkillText,
            journal.read_skill,
            effect="reads",
        ),
    ],
)
