"""Whether a word stands in a claim about the terms, or in colour."""

from collections.abc import Iterable
from itertools import takewhile

from mcp_npc_tasks.quests.words.reading import Word

NEAR = 3  # words between a number and what it counts, or between a verb and its object
HORIZON = 40  # words, so that an endless sentence takes no more time for each
DEALS = ("deal", "gives", "also", "yours")
_THINGS = ("item", "money", "target", "stage", "number")


def has(words: Iterable[Word], *kinds: str) -> bool:
    return any(not word.kinds.isdisjoint(kinds) for word in words)


def up_to(words: Iterable[Word], *kinds: str) -> list[Word]:
    return list(takewhile(lambda word: word.kinds.isdisjoint(kinds), words))


def _mood(words: Iterable[Word]) -> tuple[str, int]:
    """The mood after these words (plain, deal, story or denial), and how far back it was set."""
    mood, far, last = "plain", 0, Word("")
    for word in words:
        kinds, is_unsaid = word.kinds, mood == "story" or (mood == "denial" and far <= NEAR)
        if not kinds:
            far += 1
        elif "denial" in kinds or ("story" in kinds and mood != "denial"):
            mood, far = "denial" if "denial" in kinds else "story", 0
        elif "unless" in kinds:
            mood, far = "deal" if mood == "denial" else "plain", 0
        elif word.is_a(*DEALS) and (not is_unsaid or ("gives" in kinds and far > NEAR)):
            mood, far = "deal", 0
        elif word.is_a("pause", "link") and last.is_a(*_THINGS) and not is_unsaid:
            is_list = mood == "deal" or "link" in kinds or last.is_a("money", "number")
            mood, far = "deal" if is_list else "plain", 0
        elif word.is_a("pause", "turn", {"story": "present", "denial": "link"}.get(mood, "")):
            mood = "plain"
        elif not word.is_a(*_THINGS, "article", "link"):
            far += NEAR + 1 if "apart" in kinds else 1
        last = last if "pause" in kinds else word
    return mood, far


class Spot:
    """A word with the rest of its clause and sentence. Those before it come nearest first."""

    def __init__(self, sentence: list[Word], at: int) -> None:
        left, right = sentence[max(0, at - HORIZON) : at], sentence[at + 1 : at + HORIZON]
        self.word, self.right, self.sentence = sentence[at], right, left + right
        self.before, self.after = up_to(left[::-1], "pause", "turn"), up_to(right, "pause", "turn")
        self.clause = self.before + self.after
        self.mood, self._far = _mood(left)

    def is_dealt(self, reach: int = NEAR) -> bool:
        """Whether a word of promising or asking, on either side, speaks of it."""
        ahead = up_to(self.after, "link", "denial", "story", "gives")
        is_object = self.mood == "deal" and self._far <= reach and not has(ahead[:1], "verb")
        return is_object or has(ahead, "yours") or has(ahead[: NEAR + 1], "also")

    def is_told(self) -> bool:
        """Whether its sentence tells a story, and its own words leave the listener out."""
        return has(self.sentence, "story") and not has(self.before + self.after[:NEAR], "present")

    def is_aside(self) -> bool:
        """Denied, or in a story of its own clause."""
        is_addressed = self.word.is_a("clauses", "topics") and has(self.sentence, "you")
        if self.mood != "denial" and (is_addressed or self.is_dealt(1)):
            return False
        return self.mood in ("denial", "story") or (has(self.clause, "story") and self.is_told())
