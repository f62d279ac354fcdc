"""Seals, by which a caller acts only on what was shown.

Ids and versions repeat after a load or in a new database. A seal is a digest of the terms
themselves, so two offers share one only if they are the same.
"""

from mcp_npc_tasks.quests.formats import dump_terms
from mcp_npc_tasks.quests.records import Draft
from mcp_npc_tasks.quests.rules.seals import seal


def seal_of(draft: Draft) -> str:
    return seal(draft.id, draft.npc, len(draft.versions), dump_terms(draft.current.terms))
