"""What an edit of quests.toml means for those who are playing. It changes nothing of theirs."""

from collections.abc import AsyncIterator
from dataclasses import replace

import sqlalchemy as sa

from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.players.facts import facts
from mcp_npc_tasks.quests.formats import load_terms
from mcp_npc_tasks.quests.rules.endings import written_terms
from mcp_npc_tasks.quests.rules.terms import QUEST, Terms
from mcp_npc_tasks.quests.tables import draft_versions, quests
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.statements import Statement, literal
from mcp_npc_tasks.world.model import World

# The first offer, since haggling is no edit.
_IN_HAND = Statement(
    sa.select(quests.c.id, quests.c.player, draft_versions.c.terms)
    .join(draft_versions, draft_versions.c.draft_id == quests.c.draft_id)
    .where(quests.c.status.in_([literal("active"), literal("void")]), draft_versions.c.version == 0)
    .order_by(quests.c.id)
)
_keys = facts.c.kind, facts.c.name, facts.c.detail
_KEPT = Statement(
    sa.select(*_keys, sa.func.count().label("players")).group_by(*_keys).order_by(*_keys)
)


async def written_edits(tx: Transaction, world: World) -> AsyncIterator[str]:
    """A line for each quest in hand, ending and fact that the file no longer has as it was."""
    written = world.written
    for row in await tx.all(_IN_HAND):
        terms = load_terms(row["terms"])
        own = written.quests.get(terms.written_id)
        if terms.is_written and not (own and _promise(terms) == _promise(written_terms(own, ()))):
            held = f"{reference(QUEST, row['id'])} of {row['player']}"
            edit = "changed" if own else "removed"
            yield f"{held} keeps the terms that it was taken on: {terms.written_id} is {edit}."
    for row in await tx.all(_KEPT):
        kind, name, count = row["kind"], row["name"], f"(players: {row['players']:,})"
        own = written.quests.get(name)
        if kind == "ending" and not (own and row["detail"] in own.endings):
            then = "" if own else " Under another id, the quest is offered to them again."
            yield f"The ending {name}.{row['detail']} {count} is kept, and opens nothing.{then}"
        elif kind == "fact" and name not in written.facts:
            yield f"The fact {name} {count} is kept, and nothing reads it."


def _promise(terms: Terms) -> Terms:
    """Without what depends on which endings were open when it was offered."""
    source = terms.source and replace(terms.source, lead="")
    return replace(terms, finish_npc="", rewards=(), reward_choices=(), source=source)
