"""get_journal: what the player has, and what they still have to do."""

from dataclasses import dataclass

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.players import events, ledger
from mcp_npc_tasks.players.objectives import ItemLine
from mcp_npc_tasks.players.rules import xp_for_next_level
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.arguments import Nothing
from mcp_npc_tasks.quests.records import Quest, quest_from
from mcp_npc_tasks.quests.replies import ActiveQuest, Journal
from mcp_npc_tasks.quests.rules.progress import Objective, objectives
from mcp_npc_tasks.quests.views import standing_fields
from mcp_npc_tasks.store.schema import LARGEST_INTEGER

_MOST_ACTIVE = 50  # only a world with no limit on active quests gets there
_NOTICES_EACH = 5


@dataclass(frozen=True, slots=True)
class Undertaking:
    quest: Quest
    objectives: list[Objective]

    @property
    def ready(self) -> bool:
        return all(objective.met for objective in self.objectives)


def undertaking(call: Call, player: Player, quest: Quest, held: dict[str, int]) -> Undertaking:
    return Undertaking(
        quest, objectives(call.world, quest.terms, player.clears, quest.clear_mark, held)
    )


async def active_quests(call: Call) -> list[Quest]:
    rows = await call.tx.all(
        tables.QUESTS_WITH_STATUS,
        player=call.caller.player,
        status="active",
        before=LARGEST_INTEGER,
        limit=_MOST_ACTIVE,
    )
    return [quest_from(row) for row in rows]


async def holdings(call: Call) -> dict[str, int]:
    return await ledger.holdings(call.tx, ledger.player_account(call.caller.player))


async def get_journal(call: Call, sent: Nothing) -> Journal:
    world, player, held = call.world, await calling_player(call), await holdings(call)
    purse = {item.name: held.get(item.name, 0) for item in world.currencies.values()}
    active = [undertaking(call, player, quest, held) for quest in await active_quests(call)]
    audiences = [ledger.player_account(player.id), events.EVERYONE]
    if "operator" in call.caller.roles:
        audiences.append(events.OPERATORS)
    return Journal(
        **standing_fields(world, player.reach),
        next_level_xp=xp_for_next_level(world, player.reach.level),
        purse=purse,
        inventory=[ItemLine(name, count) for name, count in held.items() if name not in purse],
        active_quests=[_view(entry) for entry in active],
        notices=await events.latest_notices(call.tx, audiences, _NOTICES_EACH) or None,
        next=_next(call, len(active)),
    )


def _view(entry: Undertaking) -> ActiveQuest:
    terms = entry.quest.terms
    return ActiveQuest(
        task_id=entry.quest.reference,
        title=terms.title,
        giver=entry.quest.npc,
        finish_npc=terms.finish_npc,
        objectives=entry.objectives,
        ready=entry.ready,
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
