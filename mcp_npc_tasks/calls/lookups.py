"""Finding what a call names, or refusing with the nearest names."""

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.calls.replies import Doubt, ask_to_clarify, refuse_violations
from mcp_npc_tasks.players.service import Player, load_player
from mcp_npc_tasks.world.model import Npc, World
from mcp_npc_tasks.world.names import Index, T, unknown_name

MOST_NPCS_LISTED = 150


def known(world: World, noun: str, among: Index[T], field: str, name: str) -> T:
    if (found := among.find(name)) is None:
        next_step = world.say("Call again with a name that exists.", "请改用存在的名称再次调用。")
        raise refuse_violations([unknown_name(world.language, noun, among, field, name)], next_step)
    return found


def cursor_position(call: Call, prefix: str, cursor: str) -> int:
    if (position := number_of(prefix, cursor)) is None:
        question = call.say("Which next_cursor was it?", "上一页的 next_cursor 是什么？")
        reason = call.say("cursor is not one that this tool gave.", "cursor 不是本工具给出的。")
        raise ask_to_clarify(call.world.language, call.tool, [Doubt("cursor", question, reason)])
    return position


async def calling_player(call: Call) -> Player:
    return await load_player(call.tx, call.world, call.options.start, call.caller.player)


def listed_npcs(world: World, player: Player) -> list[Npc]:
    """Those whom the player can know of: in no hidden faction, and within reach."""
    hidden = world.settings.npcs.hidden_factions
    return [
        n
        for n in world.npcs.values()
        if n.faction not in hidden and n.chapter <= player.reach.chapter
    ]


def npc_if_chosen(call: Call, player: Player) -> Npc | None:
    return call.world.npcs.get(call.caller.npc or player.npc or "")


def npc_in_conversation(call: Call, player: Player) -> Npc:
    if npc := npc_if_chosen(call, player):
        return npc
    raise ask_to_clarify(
        call.world.language,
        call.tool,
        [Doubt("npc", call.say("Who is the player talking to?", "玩家在和谁交谈？"))],
        call.say(
            f"Call talk_to_npc with one of npcs, then {call.tool} again.",
            f"先用 npcs 中的一个名字调用 talk_to_npc，再调用 {call.tool}。",
        ),
        npcs=[{"name": npc.name} for npc in listed_npcs(call.world, player)[:MOST_NPCS_LISTED]],
    )
