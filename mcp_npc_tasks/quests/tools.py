"""The toolset `quests`."""

from mcp_npc_tasks.calls.tool import Resource, Tool, Toolset
from mcp_npc_tasks.language import Said, Told
from mcp_npc_tasks.quests import arguments, replies
from mcp_npc_tasks.quests.card import QUEST_CARD
from mcp_npc_tasks.quests.hints import INSTRUCTIONS
from mcp_npc_tasks.quests.service import (
    active,
    closing,
    confirm,
    drafts,
    journal,
    lore,
    meeting,
    memory,
    prepare,
    talk,
)
from mcp_npc_tasks.quests.skills import SKILLS

TOOLSET = Toolset(
    name="quests",
    instructions=INSTRUCTIONS,
    skills=SKILLS,
    follow=active.follow,
    judge_promise=meeting.judge_promise,
    resources=[
        Resource(
            "npc-tasks://journal", Told("The player's purse, inventory and quests."), "get_journal"
        )
    ],
    tools=[
        Tool(
            "talk_to_npc",
            Told(
                "Become an NPC: persona, affinity, pending draft. Call first. With no npc, lists "
                "them."
            ),
            arguments.Talk,
            replies.Conversation,
            talk.talk_to_npc,
            effect="remembers",
            logged=True,
        ),
        Tool(
            "prepare_task_context",
            Told(
                "Get the budget, legal stages and items, and a suggested_draft. Keywords rank them."
            ),
            arguments.Prepare,
            replies.TaskContext,
            prepare.prepare_task_context,
            effect="reads",
            logged=True,
            default_hint=Said("Thinking of a quest…"),
        ),
        Tool(
            "draft_agent_task",
            Told(
                "Draft an offer, then say its terms to the player. Replaces this NPC's pending "
                "draft."
            ),
            arguments.NewDraft,
            replies.DraftCreated,
            drafts.draft_agent_task,
            effect="writes",
            logged=True,
            default_hint=Said("Drawing up the terms…"),
            app=QUEST_CARD,
        ),
        Tool(
            "update_task_draft",
            Told("Change the pending draft when the player haggles, up to bargain_ceiling."),
            arguments.Update,
            replies.DraftUpdated,
            drafts.update_task_draft,
            effect="writes",
            logged=True,
            idempotent=True,
            default_hint=Said("Adjusting the offer…"),
            app=QUEST_CARD,
        ),
        Tool(
            "confirm_agent_task",
            Told(
                "Publish the draft, only after a clear yes. Short description; 2-4 lines a "
                "dialogue, speech only. No figure or item beyond the terms. The player's name is "
                "$PC, title $PC_TITLE."
            ),
            arguments.Confirm,
            replies.Confirmed,
            confirm.confirm_agent_task,
            effect="writes",
            logged=True,
            idempotent=True,
            default_hint=Said("Publishing the quest…"),
        ),
        Tool(
            "cancel_agent_task",
            Told("Withdraw the draft when the player says no."),
            arguments.Cancel,
            replies.Cancelled,
            drafts.cancel_agent_task,
            effect="writes",
            logged=True,
            idempotent=True,
            default_hint=Said("Withdrawing the offer…"),
        ),
        Tool(
            "list_tasks",
            Told("The player's confirmed quests, newest first."),
            arguments.Listing,
            replies.TaskList,
            journal.list_tasks,
            effect="reads",
        ),
        Tool(
            "get_journal",
            Told(
                "All that resumes a game: goal, story, purse, inventory, offers, quests, notices."
            ),
            arguments.JournalPage,
            replies.Journal,
            journal.get_journal,
            effect="reads",
        ),
        Tool(
            "turn_in_task",
            Told(
                "Pay a finished quest, speaking as its finish_npc. The server checks the "
                "objectives."
            ),
            arguments.TurnIn,
            replies.Completed,
            closing.turn_in_task,
            effect="writes",
            idempotent=True,
            offered=lambda world: world.keeps_journal,
        ),
        Tool(
            "abandon_task",
            Told("Give up an active quest for good, when the player asks to."),
            arguments.QuestId,
            replies.Abandoned,
            closing.abandon_task,
            effect="writes",
            idempotent=True,
            destructive=True,
        ),
        Tool(
            "adjust_affinity",
            Told("Change this NPC's regard for the player by a few points, when it is earned."),
            arguments.AffinityChange,
            replies.AffinityAdjusted,
            talk.adjust_affinity,
            effect="writes",
        ),
        Tool(
            "remember",
            Told("Keep a short note of what this NPC learnt of the player, for later talks."),
            arguments.Note,
            memory.Remembered,
            memory.remember,
            effect="writes",
            idempotent=True,
        ),
        Tool(
            "look_up",
            Told(
                "What an item, stage, foe, NPC or place is, and where it is sold, dropped or found."
            ),
            arguments.Subject,
            lore.Found,
            lore.look_up,
            effect="reads",
        ),
        Tool(
            "read_skill",
            Told(
                "Read a guide: task-publishing, task-bargaining, TASK_TYPES, REWARD_RULES and, "
                "with their tools, game-master (to start a game) and guild-board."
            ),
            arguments.SkillName,
            replies.SkillText,
            journal.read_skill,
            effect="reads",
        ),
    ],
)
