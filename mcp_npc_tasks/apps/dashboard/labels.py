"""What the pages call each stored state, verdict and bonus."""

from mcp_npc_tasks.language import Told
from mcp_npc_tasks.world.model import World

_LABELS = {
    # Drafts and quests
    Told("label|pending"),
    Told("label|confirmed"),
    Told("label|cancelled"),
    Told("label|replaced"),
    Told("label|active"),
    Told("label|ready"),
    Told("label|completed"),
    Told("label|abandoned"),
    Told("label|expired"),
    Told("label|void"),
    Told("label|failed"),
    Told("label|betrayed"),
    Told("label|undone"),
    # Replies
    Told("label|ok"),
    Told("label|draft created"),
    Told("label|draft updated"),
    Told("label|validation failed"),
    Told("label|bargain limit exceeded"),
    Told("label|no pending draft"),
    Told("label|needs clarification"),
    Told("label|forbidden"),
    Told("label|state conflict"),
    Told("label|rule violation"),
    Told("label|unavailable"),
    # The board
    Told("label|pending approval"),
    Told("label|open"),
    Told("label|claimed"),
    Told("label|in contest"),
    Told("label|submitted"),
    Told("label|rework"),
    Told("label|reviewing"),
    Told("label|disputed"),
    Told("label|settled"),
    Told("label|refunded"),
    # Rolls
    Told("label|success"),
    Told("label|failure"),
    Told("label|regular success"),
    Told("label|hard success"),
    Told("label|extreme success"),
    Told("label|critical success"),
    Told("label|critical failure"),
    Told("label|hard"),
    Told("label|extreme"),
    Told("label|advantage"),
    Told("label|disadvantage"),
    Told("label|win"),
    Told("label|lose"),
    Told("label|tie"),
    Told("label|attribute"),
    Told("label|skill"),
    Told("label|modifier"),
    Told("label|approach"),
    Told("label|level"),
    Told("label|chapter"),
    Told("label|gear"),
    Told("label|used"),
    # Why goods moved
    Told("label|report progress"),
    Told("label|set player state"),
    Told("label|load player"),
    Told("label|rename"),
    Told("label|sale"),
}


def label(world: World, key: str) -> str:
    """An id in the world's language. What follows a colon is a name, and stays as it is."""
    id, colon, name = key.partition(":")
    english = "label|" + id.replace("_", " ")
    return world.tell(english) + colon + name if english in _LABELS else key
