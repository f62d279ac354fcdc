"""Seals, by which a caller acts only on what was shown.

Ids and versions repeat after a load or in a new database. A seal is a digest of the terms
themselves, so two offers share one only if they are the same.
"""

import hashlib

from pydantic_core import to_json

from mcp_npc_tasks.quests.formats import dump_terms
from mcp_npc_tasks.quests.records import Draft

_LENGTH = 8


def seal(*shown: object) -> str:
    return hashlib.sha256(to_json(shown)).hexdigest()[:_LENGTH]


def seal_of(draft: Draft) -> str:
    return seal(draft.id, draft.npc, len(draft.versions), dump_terms(draft.current.terms))
