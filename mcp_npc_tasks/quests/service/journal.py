"""What a player can look up: their journal, their quests and the guides."""

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, cursor_position, known
from mcp_npc_tasks.objectives.step import Evidence
from mcp_npc_tasks.players import events
from mcp_npc_tasks.players.rules import EVERYONE, OPERATORS, player_account, xp_for_next_level
from mcp_npc_tasks.players.service import load_evidence
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.arguments import Listing, Nothing, SkillName
from mcp_npc_tasks.quests.records import QUEST, Quest, quest_from
from mcp_npc_tasks.quests.replies import ActiveQuest, Journal, SkillText, TaskList
from mcp_npc_tasks.quests.views import objective_view, quest_view, standing_view
from mcp_npc_tasks.store.schema import LARGEST_INTEGER
from mcp_npc_tasks.world.model import ItemLine, World

_MOST_ACTIVE = 50  # only a world with no limit on active quests gets there
_NOTICES_EACH = 5
_PAGE = 10


async def active_quests(call: Call) -> list[Quest]:
    rows = await call.tx.all(
        tables.QUESTS_WITH_STATUS,
        player=call.caller.player,
        status="active",
        before=LARGEST_INTEGER,
        limit=_MOST_ACTIVE,
    )
    return [quest_from(row) for row in rows]


async def get_journal(call: Call, sent: Nothing) -> Journal:
    world, player = call.world, await calling_player(call)
    evidence, active = await load_evidence(call.tx, player), await active_quests(call)
    held = evidence.held
    purse = {item.name: held.get(item.name, 0) for item in world.currencies.values()}
    audiences = [player_account(player.id), EVERYONE]
    if "operator" in call.caller.roles:
        audiences.append(OPERATORS)
    return Journal(
        **dict(standing_view(world, player.reach)),
        next_level_xp=xp_for_next_level(world, player.reach.level),
        purse=purse,
        inventory=[ItemLine(name, count) for name, count in held.items() if name not in purse],
        active_quests=[_view(world, quest, evidence) for quest in active],
        notices=await events.latest_notices(call.tx, audiences, _NOTICES_EACH) or None,
        next=_next(call, len(active)),
    )


def _view(world: World, quest: Quest, evidence: Evidence) -> ActiveQuest:
    terms = quest.terms
    return ActiveQuest(
        task_id=quest.reference,
        title=terms.title,
        giver=quest.npc,
        finish_npc=terms.finish_npc,
        objectives=[objective_view(world, each) for each in quest.progress(world, evidence)],
        ready=quest.is_ready(world, evidence),
        rewards=terms.rewards,
    )


def _next(call: Call, active: int) -> str:
    if call.world.keeps_journal:
        step = call.say(
            "For a quest that is ready: talk_to_npc with its finish_npc, then turn_in_task.",
            "任务 ready 后：对其 finish_npc 调用 talk_to_npc，再调用 turn_in_task。",
        )
    else:
        step = call.say(
            "The game pays and closes quests itself; this shows only what it has reported.",
            "任务由游戏自行结算；这里只显示游戏已上报的内容。",
        )
    if active == _MOST_ACTIVE:
        step += call.say(" list_tasks has any older ones.", "更早的任务见 list_tasks。")
    return step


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
        tasks=[quest_view(call.world, quest) for quest in quests],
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
