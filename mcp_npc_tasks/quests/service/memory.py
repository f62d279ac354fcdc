"""What an NPC remembers of a player, and what they are ready to confide."""

import sqlalchemy as sa

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, npc_in_conversation
from mcp_npc_tasks.calls.replies import Doubt, Ok, ask_to_clarify
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests.arguments import Note
from mcp_npc_tasks.quests.rules.notes import NOTES_KEPT, recalled
from mcp_npc_tasks.quests.service.written import standing_with
from mcp_npc_tasks.quests.tables import notes
from mcp_npc_tasks.store.statements import Statement, matching, upsert

_NOTES = Statement(
    sa.select(notes).where(matching(notes, "player", "npc")).order_by(notes.c.number, notes.c.text)
)
_KEEP = upsert(notes, "number")
_FORGET = Statement(sa.delete(notes).where(matching(notes, "player", "npc", "text")))


class Remembered(Ok):
    npc: str
    notes_kept: int


async def remember(call: Call, sent: Note) -> Remembered:
    player = await calling_player(call)
    npc = npc_in_conversation(call, player).name
    if not (text := " ".join(sent.note.split())):
        question = call.tell("What is to be remembered?")
        raise ask_to_clarify(call.world.language, call.tool, [Doubt("note", question)])
    return Remembered(
        npc=npc,
        notes_kept=await keep_note(call, player, npc, text),
        next=call.tell("Go on, and do not mention the note."),
    )


async def keep_note(call: Call, player: Player, npc: str, text: str) -> int:
    """Returns how many notes the NPC now has."""
    pair = {"player": player.id, "npc": npc}
    rows = await call.tx.all(_NOTES, **pair)
    await call.tx.run(_KEEP, **pair, text=text, number=rows[-1]["number"] + 1 if rows else 1)
    kept = [*(row["text"] for row in rows if row["text"] != text), text]
    for oldest in kept[:-NOTES_KEPT]:
        await call.tx.run(_FORGET, **pair, text=oldest)
    return min(len(kept), NOTES_KEPT)


async def notes_on(call: Call, player: Player, npc: str, topic: str) -> list[str]:
    rows = await call.tx.all(_NOTES, player=player.id, npc=npc)
    return recalled([row["text"] for row in rows], topic)


async def secrets_of(call: Call, player: Player, npc: str) -> tuple[list[str], int]:
    """The secrets that this NPC will tell, and how many more they keep."""
    secrets = call.world.story.secrets.get(npc, ()) if call.world.story else ()
    standing = await standing_with(call, player, npc, [secret.condition for secret in secrets])
    told = [secret.text for secret in secrets if secret.condition.holds(standing)]
    return told, len(secrets) - len(told)
