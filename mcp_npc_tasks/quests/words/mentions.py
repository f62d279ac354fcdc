"""Where a text names something, in whichever letter case, script or inflection."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from mcp_npc_tasks.quests.words import wordlists
from mcp_npc_tasks.world.names import loose

_NO_SPACES = "\u0e00-\u0eff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
UNSPACED = f"[{_NO_SPACES}]"
LETTER = rf"[^\W\d_{_NO_SPACES}]"
# A word, a run of digits, or one character of a script that has no spaces. A hyphen is a space.
TOKEN = re.compile(rf"{LETTER}+|\d+|[^\s_-]")
_SHORTEST_STEM = 3

T = TypeVar("T")


@lru_cache(maxsize=32)
def _stemmer(language: str) -> Callable[[str], str]:
    endings = dict(entry.partition(">")[::2] for entry in wordlists.words(language, "endings"))
    longest = max(map(len, endings), default=0)

    @lru_cache(maxsize=4096)
    def stem(word: str) -> str:
        cuts = range(max(0, len(word) - longest), len(word))
        stems = (word[:at] + endings[word[at:]] for at in cuts if word[at:] in endings)
        return next((each for each in stems if len(each) >= _SHORTEST_STEM), word)

    return stem


@lru_cache(maxsize=1)  # several lexicons search one text in turn
def _stemmed(stem: Callable[[str], str], text: str) -> tuple[list[re.Match[str]], list[str]]:
    tokens = list(TOKEN.finditer(text))
    return tokens, [stem(token[0]) for token in tokens]


class Lexicon(Generic[T]):
    """Spellings, each with what it means, to be found in running text."""

    def __init__(self, language: str, spellings: Iterable[tuple[str, T]]) -> None:
        self._stem = _stemmer(language)
        self._meanings: dict[tuple[str, ...], set[T]] = defaultdict(set)
        self._longest: dict[str, int] = {}  # by the first word
        for written, meaning in spellings:
            if stems := tuple(map(self._stem, TOKEN.findall(loose(written)))):
                self._meanings[stems].add(meaning)
                self._longest[stems[0]] = max(len(stems), self._longest.get(stems[0], 0))

    def find(self, text: str) -> Iterator[tuple[int, int, set[T]]]:
        """The start, end and meanings of the longest spelling at each word of a folded text."""
        tokens, stems = _stemmed(self._stem, text)
        for at in (at for at, stem in enumerate(stems) if stem in self._longest):
            for end in range(min(len(stems), at + self._longest[stems[at]]), at, -1):
                if meanings := self._meanings.get(tuple(stems[at:end])):
                    yield tokens[at].start(), tokens[end - 1].end(), meanings
                    break
