"""A text as the rule on published words reads it: sentences of names, numbers and listed words."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from mcp_npc_tasks.quests.words.numerals import LETTER, notation
from mcp_npc_tasks.quests.words.wordlists import entries
from mcp_npc_tasks.world.model import World, per_world
from mcp_npc_tasks.world.names import Index, loose

_SHORTEST_STEM = 3
_shared = lru_cache(maxsize=1024)(frozenset[str])  # a large world would hold equal sets by the MB


class Word(NamedTuple):
    """A name, a number, a listed phrase, or else one word or sign that has no sense here."""

    text: str
    # item, money, "full name", parcel, stage, target, npc, difficulty, number, pause, or a list
    kinds: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    value: Fraction | int = 0  # of a number, a unit of time or a coin

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def merged(self, other: "Word") -> "Word":
        names = self.names | other.names if other.names else self.names
        return Word(self.text, _shared(self.kinds | other.kinds), names, self.value or other.value)


def meaning(text: str, kind: str, name: str = "", value: Fraction | int = 0) -> Word:
    return Word(text, _shared(frozenset({kind})), _shared(frozenset({name} - {""})), value)


@lru_cache(maxsize=32)
def _tokenizer(language: str) -> Callable[[str], list[tuple[str, Word]]]:
    """Cuts a text into numbers, words and signs, each with its stem. A hyphen is a space."""
    endings = dict(entry.partition(">")[::2] for entry, _, _ in entries(language, "endings"))
    longest, numerals = max(map(len, endings), default=0), notation(language)
    # The digits of an id such as draft-7 count nothing.
    others = rf"{LETTER}+|(?<={LETTER})[-_]\d+|\d+|'(?:s|ll|ve|re|d|t|m)\b|[^ _-]"
    pattern = re.compile(f"(?! )(?:{numerals.pattern.pattern}|{others})")

    @lru_cache(maxsize=8192)
    def token(text: str) -> tuple[str, Word]:
        if numerals.pattern.fullmatch(text):
            return text, meaning(text, "number", value=numerals.value(text))
        cuts = range(max(0, len(text) - longest), len(text))
        stems = (text[:at] + endings[text[at:]] for at in cuts if text[at:] in endings)
        return next((x for x in stems if len(x) >= _SHORTEST_STEM), text.lstrip("-_")), Word(text)

    def tokens(written: str) -> list[tuple[str, Word]]:
        # Folding would turn a Chinese comma into one that groups digits.
        text = "。".join(map(loose, written.replace("，", "、").splitlines()))
        return list(map(token, pattern.findall(text)))

    return tokens


class Lexicon:
    """Words to be found in running text, in whichever letter case, script or inflection."""

    def __init__(self, language: str, words: Iterable[Word], base: "Lexicon | None" = None) -> None:
        """It also finds the words of `base`."""
        self._tokens = _tokenizer(language)
        tree: dict[str, Any] = {}  # by stem, with a word under "" where it ends
        self._trees: list[dict[str, Any]] = [*base._trees, tree] if base else [tree]
        for word in words:
            node = tree
            for stem, _ in self._tokens(word.text):
                node = node.setdefault(stem, {})
            node[""] = node[""].merged(word) if "" in node else word

    def read(self, text: str) -> list[list[Word]]:
        """Sentences, with the longest word at each place."""
        tokens, done, may_overlap = [*self._tokens(text), (" ", Word(""))], 0, False
        sentences: list[list[Word]] = [[]]
        for at, (stem, word) in enumerate(tokens[:-1]):
            end = at
            for tree in self._trees:
                node, ahead = tree.get(stem), at + 1
                while node:
                    if "" in node and ahead >= end:
                        word, end = word.merged(node[""]) if ahead == end else node[""], ahead
                    node, ahead = node.get(tokens[ahead][0]), ahead + 1
            if stem in ".!?。" and at >= done:
                sentences.append([])
            elif at >= done or (may_overlap and end > done):  # as "you can" and "can keep" do
                sentences[-1].append(word)
                done, may_overlap = end, not word.names and "idioms" not in word.kinds
        return sentences


@per_world
def lexicon_of(world: World, language: str) -> Lexicon:
    """The world's names and the language's lists."""
    tables: dict[str, Index[Any]] = {"item": world.items, "stage": world.stages}
    tables |= {"target": world.targets, "npc": world.npcs}
    words = [
        meaning(spelling, "money" if getattr(entry, "is_currency", False) else kind, entry.name)
        for kind, table in tables.items()
        for spelling, entry in table.spellings.items()
    ]
    wares = (item for item in world.items.values() if not item.is_currency and len(item.name) > 2)
    words += [meaning(item.name, "full name") for item in wares]
    words += [meaning(c, "money", world.gold.name, worth) for c, worth in world.coins.items()]
    levels = world.difficulties
    words += [meaning(s, "difficulty", levels.label(k)) for s, k in levels.spellings.items()]
    words += [meaning(sign, "pause") for sign in ",;、—–()"]
    words += [meaning(word, key, value=n) for word, key, n in entries(language)]
    return Lexicon(language, words)
