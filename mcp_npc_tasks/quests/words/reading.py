"""A text as the rule on published words reads it: clauses of names, numbers and listed words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from mcp_npc_tasks.quests.words import wordlists
from mcp_npc_tasks.quests.words.mentions import TOKEN, Lexicon
from mcp_npc_tasks.quests.words.numerals import numbers_in
from mcp_npc_tasks.world.model import World, per_world
from mcp_npc_tasks.world.names import Index, loose

_LISTS = (
    *("idioms", "apart", "deal", "extra", "clauses", "due", "leisure", "waiver", "rate", "each"),
    *("choice", "level", "story", "present", "denial"),
)
_SIGN = re.compile(TOKEN.pattern + "|\n")
_SENTENCE_ENDS, _CLAUSE_ENDS = ".!?。\n", ",;、—"


@dataclass(frozen=True, slots=True)
class Sense:
    """What a word may stand for."""

    kind: str  # item, stage, target, npc, difficulty, number, minutes, spans, or a word list
    name: str = ""
    value: Fraction | int = 0


@dataclass(frozen=True, slots=True)
class Word:
    """A name, a number, a listed phrase, or else one word or sign that has no sense here."""

    text: str
    senses: frozenset[Sense] = frozenset()

    def is_a(self, *kinds: str) -> bool:
        return bool(self.senses) and any(sense.kind in kinds for sense in self.senses)

    @property
    def names(self) -> set[str]:
        return {sense.name for sense in self.senses if sense.name}

    @property
    def value(self) -> Fraction | int:
        return max((sense.value for sense in self.senses), default=0)

    @property
    def is_coin(self) -> bool:
        """Coins make one sum, even with commas between them."""
        return bool(self.names and self.value)


_IDIOM = Sense("idioms")
Clause = list[Word]
Sentence = list[Clause]
_Found = tuple[int, int, set[Sense]]


@per_world
def _names(world: World, language: str) -> Lexicon[Sense]:
    tables: dict[str, Index[Any]] = {"item": world.items, "stage": world.stages}
    tables |= {"target": world.targets, "npc": world.npcs}
    spellings = [
        (spelling, Sense(kind, entry.name))
        for kind, table in tables.items()
        for spelling, entry in table.spellings.items()
    ]
    wares = (item for item in world.items.values() if not item.is_currency)
    spellings += [(item.name, Sense("full name")) for item in wares if len(item.name) > 2]
    spellings += [(c, Sense("item", world.gold.name, worth)) for c, worth in world.coins.items()]
    levels = world.difficulties
    spellings += [(s, Sense("difficulty", levels.label(k))) for s, k in levels.spellings.items()]
    return Lexicon(language, spellings)


@lru_cache(maxsize=32)
def _listed_words(language: str) -> Lexicon[Sense]:
    listed = [(word, Sense(key)) for key in _LISTS for word in wordlists.words(language, key)]
    for key in ("minutes", "spans"):
        listed += [(word, Sense(key, value=n)) for word, n in wordlists.valued(language, key)]
    return Lexicon(language, listed)


def read(world: World, written: str, language: str, own: Lexicon[Sense]) -> list[Sentence]:
    """`own` holds names beside the world's."""
    # Folding would turn a Chinese comma into one that groups digits.
    text = "\n".join(map(loose, written.replace("，", "、").splitlines()))
    listed = list(_listed_words(language).find(text))
    idioms = [found for found in listed if _IDIOM in found[2]]
    names = _longest([*_names(world, language).find(text), *own.find(text), *idioms])
    masked = list(text)
    for start, end, senses in names:
        if _IDIOM not in senses:
            masked[start:end] = "\ufffc" * (end - start)
    numbers = [
        (number.start, number.end, {Sense("number", value=number.value)})
        for number in numbers_in("".join(masked), language)
    ]
    listed = [found for found in listed if "\ufffc" not in masked[found[0] : found[1]]]
    signs: list[_Found] = [(*token.span(), set()) for token in _SIGN.finditer(text)]
    found = _longest([*names, *numbers, *listed, *signs])
    return list(_sentences(Word(text[start:end], frozenset(s)) for start, end, s in found))


def _longest(found: Iterable[_Found]) -> list[_Found]:
    """From left to right, the longest at each place, with every sense that it has."""
    kept: list[_Found] = []
    for start, end, senses in sorted(found, key=lambda each: (each[0], -each[1])):
        if kept and kept[-1][:2] == (start, end):
            kept[-1] = (start, end, kept[-1][2] | senses)
        elif not kept or kept[-1][1] <= start:
            kept.append((start, end, senses))
    return kept


def _sentences(words: Iterable[Word]) -> Iterator[Sentence]:
    sentence: Sentence = [[]]
    for word in words:
        if word.text in _SENTENCE_ENDS:
            yield sentence
            sentence = [[]]
        elif word.text in _CLAUSE_ENDS and not (sentence[-1] and sentence[-1][-1].is_coin):
            sentence.append([])
        else:
            sentence[-1].append(word)
    yield sentence
