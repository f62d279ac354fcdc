"""What an NPC remembers of a player, and what they are ready to confide."""

from itertools import islice
from typing import Literal

import sqlalchemy as sa

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, npc_in_conversation
from mcp_npc_tasks.calls.replies import Doubt, Reply, ask_to_clarify
from mcp_npc_tasks.objectives.story import is_open
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.quests.arguments import Note
from mcp_npc_tasks.quests.formats import load_terms
from mcp_npc_tasks.quests.rules.notes import NOTES_KEPT, recalled
from mcp_npc_tasks.quests.tables import notes, quests
from mcp_npc_tasks.store.statements import Statement, literal, matching, upsert

_NOTES = Statement(
    sa.select(notes).where(matching(notes, "player", "npc")).order_by(notes.c.number, notes.c.text)
)
_KEEP = upsert(notes, "number")
_FORGET = Statement(sa.delete(notes).where(matching(notes, "player", "npc", "text")))
_QUESTS_DONE = Statement(
    sa.select(quests.c.terms).where(
        matching(quests, "player", "npc"), quests.c.status == literal("completed")
    )
)


class Remembered(Reply):
    status: Literal["ok"] = "ok"
    npc: str
    notes_kept: int


async def remember(call: Call, sent: Note) -> Remembered:
    player = await calling_player(call)
    pair = {"player": player.id, "npc": npc_in_conversation(call, player).name}
    if not (text := " ".join(sent.note.split())):
        question = call.say("What is to be remembered?", "要记住什么？")
        raise ask_to_clarify(call.world.language, call.tool, [Doubt("note", question)])
    rows = await call.tx.all(_NOTES, **pair)
    await call.tx.run(_KEEP, **pair, text=text, number=rows[-1]["number"] + 1 if rows else 1)
    kept = [*(row["text"] for row in rows if row["text"] != text), text]
    for oldest in kept[:-NOTES_KEPT]:
        await call.tx.run(_FORGET, **pair, text=oldest)
    return Remembered(
        npc=pair["npc"],
        notes_kept=min(len(kept), NOTES_KEPT),
        next=call.say("Go on, and do not mention the note.", "请继续，不必提起这条记录。"),
    )


async def notes_on(call: Call, player: Player, npc: str, topic: str) -> list[str]:
    rows = await call.tx.all(_NOTES, player=player.id, npc=npc)
    return recalled([row["text"] for row in rows], topic)


async def secrets_of(call: Call, player: Player, npc: str, affinity: int) -> tuple[list[str], int]:
    """The secrets that this NPC will tell, and how many more they keep."""
    secrets = call.world.story.secrets.get(npc, ()) if call.world.story else ()
    done = 0
    if enough := max((secret.quests for secret in secrets), default=0):
        rows = await call.tx.all(_QUESTS_DONE, player=player.id, npc=npc)
        with_work = (row for row in rows if not load_terms(row["terms"]).is_talk_only)
        done = len(list(islice(with_work, enough)))
    told = [secret.text for secret in secrets if is_open(secret, player.reach, affinity, done)]
    return told, len(secrets) - len(told)
