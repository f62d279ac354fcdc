"""Finding what a call names, or refusing with the nearest names."""

from mcp_npc_tasks.calls.arguments import Arguments
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.clock import up_to_date
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.calls.replies import Doubt, ask_to_clarify, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players.service import Player, load_player
from mcp_npc_tasks.steps.reach import knows_of
from mcp_npc_tasks.world.model import Npc, World
from mcp_npc_tasks.world.names import Index, T, unknown_name

MOST_NPCS_LISTED = 150


def known(world: World, noun: str, among: Index[T], field: str, name: str) -> T:
    if (found := among.find(name)) is None:
        next_step = world.tell("Call again with a name that exists.")
        raise refuse_violations([unknown_name(world.language, noun, among, field, name)], next_step)
    return found


def require_sent(call: Call, sent: Arguments) -> None:
    """Asks for each argument that is marked `needed_with`, if none of them came."""
    marks = {key: field.json_schema_extra for key, field in type(sent).model_fields.items()}
    doubts = [
        Doubt(key, call.tell(str(own["x-ask"])))
        for key, own in marks.items()
        if isinstance(own, dict) and "x-needed-with" in own and key not in sent.model_fields_set
    ]
    if doubts:
        raise ask_to_clarify(call.world.language, call.tool, doubts)


def cursor_position(call: Call, prefix: str, cursor: str) -> int:
    if (position := number_of(prefix, cursor)) is None:
        question = call.tell("Which next_cursor was it?")
        reason = call.tell("cursor is not one that this tool gave.")
        raise ask_to_clarify(call.world.language, call.tool, [Doubt("cursor", question, reason)])
    return position


async def calling_player(call: Call) -> Player:
    """The caller as they stand now. They are read again only after they have changed."""
    player = await load_player(call.tx, call.world, call.options.start, call.caller.player)
    return await up_to_date(call, player) if call.world.changes_with_time else player


def listed_npcs(world: World, player: Player) -> list[Npc]:
    return [n for n in world.npcs.values() if knows_of(world, player.reach, n)]


def npc_if_chosen(call: Call, player: Player) -> Npc | None:
    return call.world.npcs.get(call.caller.npc or player.npc or "")


def require_present(world: World, player: Player, name: str) -> None:
    if name in player.reach.absent:
        own = world.written.presence.get(name)
        message = (own and own.absent) or world.say("{name} is not here.", name=name)
        fix = world.tell("Tell the player so. talk_to_npc with no npc lists who is.")
        raise refuse_violations([Violation("npc_absent", "npc", message, fix, "state_conflict")])


def npc_in_conversation(call: Call, player: Player) -> Npc:
    if npc := npc_if_chosen(call, player):
        require_present(call.world, player, npc.name)
        return npc
    raise ask_to_clarify(
        call.world.language,
        call.tool,
        [Doubt("npc", call.tell("Who is the player talking to?"))],
        call.tell("Call talk_to_npc with one of npcs, then {tool} again.", tool=call.tool),
        npcs=[{"name": npc.name} for npc in listed_npcs(call.world, player)[:MOST_NPCS_LISTED]],
    )
