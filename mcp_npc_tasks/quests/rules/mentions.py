"""Where a text names something, in whichever script, letter case or plural."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from mcp_npc_tasks.world.model import World, per_world
from mcp_npc_tasks.world.names import loose

_LATIN_WORD = re.compile("[a-z]+")
_PLURAL = re.compile("(?:e?s)?(?![a-z])")
# A name stands in the folded text as this character, so that its digits and words mean nothing.
NAME = "\ufffc"


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    spelling: str
    names: frozenset[str]  # an item and a stage may share a spelling


class Lexicon:
    """Names by their spellings, to be found in running text."""

    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        """Takes pairs of a spelling and the name that it stands for."""
        self._names: dict[str, set[str]] = defaultdict(set)
        self._lengths: dict[str, set[int]] = defaultdict(set)  # by the first two characters
        for written, name in spellings:
            for spelling in _forms(loose(written)):
                self._names[spelling].add(name)
                self._lengths[spelling[:2]].add(len(spelling))

    def at(self, text: str, start: int) -> Mention | None:
        """The longest name that starts here, and does not end inside a Latin word."""
        openings = {text[start : start + 2], text[start]}
        for length in sorted((n for o in openings for n in self._lengths.get(o, ())), reverse=True):
            spelling, end = text[start : start + length], start + length
            if not (names := self._names.get(spelling)):
                continue
            if not _LATIN_WORD.fullmatch(spelling[-1]):
                return Mention(start, start + len(spelling), spelling, frozenset(names))
            if end <= len(text) and (plural := _PLURAL.match(text, end)):
                return Mention(start, plural.end(), spelling, frozenset(names))
        return None


def _forms(spelling: str) -> Iterator[str]:
    """A spelling, and its English singular or plural where that is not just an added s."""
    yield spelling
    for ending, other in (("f", "ves"), ("fe", "ves"), ("y", "ies"), ("man", "men")):
        if spelling.endswith(ending):
            yield spelling.removesuffix(ending) + other
    if " " in spelling and spelling.endswith("s"):
        yield spelling[:-1]


@per_world
def _lexicon(world: World) -> Lexicon:
    tables = (world.items, world.stages, world.targets, world.npcs)
    return Lexicon((s, entry.name) for table in tables for s, entry in table.spellings.items())


@lru_cache(maxsize=8192)
def _folded(character: str) -> str:
    if character.isspace():
        return "\n" if character == "\n" else " "
    return "" if unicodedata.category(character) == "Cf" else loose(character)


class Reading:
    """A text as the rules read it: folded, with each name found and masked."""

    def __init__(self, world: World, written: str, own: Lexicon | None = None) -> None:
        """`own` holds names beside the world's. Of two that are equally long, the world's wins."""
        self.written = unicodedata.normalize("NFC", written)
        letters: list[str] = []
        self._origins: list[int] = []
        for origin, character in enumerate(self.written):
            for letter in _folded(character):
                if letter != " " or letters[-1:] != [" "]:
                    letters.append(letter)
                    self._origins.append(origin)
        self._origins.append(len(self.written))
        lexicons = [_lexicon(world), *([own] if own else [])]
        self.mentions = list(_mentions("".join(letters), lexicons))
        for mention in self.mentions:
            letters[mention.start : mention.end] = NAME * (mention.end - mention.start)
        self.text = "".join(letters)

    def span(self, start: int, end: int) -> slice:
        """Where a part of `text` stands in `written`."""
        return slice(self._origins[start], self._origins[end])


def _mentions(text: str, lexicons: list[Lexicon]) -> Iterator[Mention]:
    at = 0
    while at < len(text):
        if found := [mention for lexicon in lexicons if (mention := lexicon.at(text, at))]:
            longest = max(found, key=lambda mention: mention.end)
            yield longest
            at = longest.end
        else:
            word = _LATIN_WORD.match(text, at)
            at = word.end() if word else at + 1
