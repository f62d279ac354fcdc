"""Which of an NPC's notes on a player come to mind."""

from collections import Counter
from collections.abc import Sequence

from mcp_npc_tasks.world.names import loose, parts

MAX_NOTE = 200
NOTES_KEPT = 200  # for one NPC and player
_RECENT, _RELEVANT = 5, 3


def recalled(notes: Sequence[str], topic: str) -> list[str]:
    """The latest notes, after the earlier ones that share most with the topic. Oldest first."""
    earlier, wanted = notes[:-_RECENT], parts(loose(topic))
    shared = [parts(loose(note)) & wanted for note in earlier] if wanted else []
    uses = Counter(word for words in shared for word in words)
    # A word that many notes have says little about any of them.
    scores = [(sum(1 / uses[w] for w in words), place) for place, words in enumerate(shared)]
    best = sorted(place for score, place in sorted(scores)[-_RELEVANT:] if score)
    return [*(earlier[place] for place in best), *notes[-_RECENT:]]
