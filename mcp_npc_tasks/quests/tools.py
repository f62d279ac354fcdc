"""The toolset `quests`."""

from mcp_npc_tasks.calls.tool import Resource, Tool, Toolset
from mcp_npc_tasks.language import Text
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
            "npc-tasks://journal",
            Text("The player's purse, inventory and quests.", "玩家的钱袋、背包和任务。"),
            "get_journal",
        )
    ],
    tools=[
        Tool(
            "talk_to_npc",
            Text(
                "Become an NPC: persona, affinity, pending draft. Call first. With no npc, "
                "lists them.",
                "扮演 NPC：人设、好感、待定草案。最先调用。不填 npc 则列出所有人。",
            ),
            arguments.Talk,
            replies.Conversation,
            talk.talk_to_npc,
            effect="remembers",
            logged=True,
        ),
        Tool(
            "prepare_task_context",
            Text(
                "Get the budget, legal stages and items, and a suggested_draft. Keywords rank "
                "them.",
                "获取预算、可用的关卡和物品，以及 suggested_draft。按关键词排序。",
            ),
            arguments.Prepare,
            replies.TaskContext,
            prepare.prepare_task_context,
            effect="reads",
            logged=True,
            default_hint=Text("Thinking of a quest…", "正在构思任务……"),
        ),
        Tool(
            "draft_agent_task",
            Text(
                "Draft an offer, then say its terms to the player. Replaces this NPC's pending "
                "draft.",
                "起草任务，再把条件说给玩家。会替换该 NPC 的待定草案。",
            ),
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
            Text(
                "Change the pending draft when the player haggles, up to bargain_ceiling.",
                "玩家还价时修改待定草案，不超过 bargain_ceiling。",
            ),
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
            Text(
                "Publish the draft, only after a clear yes. Short description; 2-4 lines a "
                "dialogue, speech only. No figure or item beyond the terms. The player's name is "
                "$PC, title $PC_TITLE.",
                "玩家明确答应后才发布草案。描述要短；每段对话 2-4 句，只写台词。"
                "不提条款外的数字和物品。玩家名为 $PC，称号为 $PC_TITLE。",
            ),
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
            Text("Withdraw the draft when the player says no.", "玩家拒绝时撤回草案。"),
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
            Text("The player's confirmed quests, newest first.", "玩家已确认的任务，新的在前。"),
            arguments.Listing,
            replies.TaskList,
            journal.list_tasks,
            effect="reads",
        ),
        Tool(
            "get_journal",
            Text(
                "All that resumes a game: goal, story, purse, inventory, offers, quests, notices.",
                "续玩所需的一切：目标、剧情、钱袋、背包、草案、任务、通知。",
            ),
            arguments.JournalPage,
            replies.Journal,
            journal.get_journal,
            effect="reads",
        ),
        Tool(
            "turn_in_task",
            Text(
                "Pay a finished quest, speaking as its finish_npc. The server checks the "
                "objectives.",
                "以 finish_npc 的身份结算任务。目标由服务器核对。",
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
            Text(
                "Give up an active quest for good, when the player asks to.",
                "应玩家要求，永久放弃进行中的任务。",
            ),
            arguments.QuestId,
            replies.Abandoned,
            closing.abandon_task,
            effect="writes",
            idempotent=True,
            destructive=True,
        ),
        Tool(
            "adjust_affinity",
            Text(
                "Change this NPC's regard for the player by a few points, when it is earned.",
                "确有缘由时，小幅增减该 NPC 对玩家的好感。",
            ),
            arguments.AffinityChange,
            replies.AffinityAdjusted,
            talk.adjust_affinity,
            effect="writes",
        ),
        Tool(
            "remember",
            Text(
                "Keep a short note of what this NPC learnt of the player, for later talks.",
                "简短记下该 NPC 对玩家的了解，供日后交谈。",
            ),
            arguments.Note,
            memory.Remembered,
            memory.remember,
            effect="writes",
            idempotent=True,
        ),
        Tool(
            "look_up",
            Text(
                "What an item, stage, foe, NPC or place is, and where it is sold, dropped or "
                "found.",
                "查物品、关卡、敌人、NPC 或地点是什么，在哪里出售、掉落或出现。",
            ),
            arguments.Subject,
            lore.Found,
            lore.look_up,
            effect="reads",
        ),
        Tool(
            "read_skill",
            Text(
                "Read a guide: task-publishing, task-bargaining, TASK_TYPES, REWARD_RULES and, "
                "with their tools, game-master (to start a game) and guild-board.",
                "读指南：task-publishing、task-bargaining、TASK_TYPES、REWARD_RULES；"
                "有相应工具时还有 game-master（开局用）和 guild-board。",
            ),
            arguments.SkillName,
            replies.SkillText,
            journal.read_skill,
            effect="reads",
        ),
    ],
)
