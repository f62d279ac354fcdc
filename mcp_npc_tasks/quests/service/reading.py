"""list_tasks and read_skill."""

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import cursor_position, known
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.arguments import Listing, SkillName
from mcp_npc_tasks.quests.records import QUEST, quest_from
from mcp_npc_tasks.quests.replies import QuestView, SkillText, TaskList
from mcp_npc_tasks.quests.views import quest_fields
from mcp_npc_tasks.store.schema import LARGEST_INTEGER

_PAGE = 10


async def list_tasks(call: Call, sent: Listing) -> TaskList:
    rows = await call.tx.all(
        tables.QUESTS_WITH_STATUS if sent.status else tables.QUESTS,
        player=call.caller.player,
        status=sent.status,
        before=cursor_position(call, QUEST, sent.cursor) if sent.cursor else LARGEST_INTEGER,
        limit=_PAGE + 1,
    )
    quests, has_more = [quest_from(row) for row in rows[:_PAGE]], len(rows) > _PAGE
    return TaskList(
        tasks=[QuestView(**quest_fields(call.world, quest)) for quest in quests],
        next_cursor=quests[-1].reference if has_more else None,
        next=call.say(
            "Pass next_cursor as cursor for older ones.",
            "把 next_cursor 作为 cursor 可查看更早的任务。",
        )
        if has_more
        else call.say("There are no more.", "没有更多了。"),
    )


async def read_skill(call: Call, sent: SkillName) -> SkillText:
    skill = known(call.world, "skill", call.library.skills, "name", sent.name)
    return SkillText(
        name=skill.name,
        text=call.library.text(skill),
        next=call.say("Follow this as you play the NPC.", "扮演 NPC 时请遵循这份指南。"),
    )
