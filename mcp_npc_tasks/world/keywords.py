"""Ranking entries by loose keywords, in a time that does not grow with the world."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Set
from copy import copy
from functools import cache, cached_property, lru_cache
from itertools import chain, islice

from rapidfuzz import fuzz, process

from mcp_npc_tasks.world.names import loose

IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
# Chinese has no spaces, so a run of ideographs is indexed by character and by pair.
_RUN = re.compile(rf"([{IDEOGRAPHS}]+)|([^\W_{IDEOGRAPHS}]+)")
_ENTRIES_PER_TERM = 16
_MOST_TERMS = 24
_NAME_WEIGHT = 3
_WORTH_SHARING = 200  # names; the many small pools would push the large ones out of the cache


def _terms(text: str) -> Iterator[str]:
    for ideographs, word in _RUN.findall(text):
        yield from (ideographs[i : i + 2] for i in range(len(ideographs) - 1))
        yield from ideographs or [word]


class KeywordIndex:
    def __init__(self, entries: Iterable[tuple[str, Iterable[str], str]]) -> None:
        """Each entry is its name, its aliases and any other text that describes it."""
        folded = cache(loose)  # so that equal texts are held once
        self._texts = {
            name: (folded(" ".join((name, *aliases))), folded(about))
            for name, aliases, about in entries
        }
        self._exact = {folded(name): name for name in self._texts}
        self._postings: dict[str, list[str]] = defaultdict(list)
        for part in (0, 1):  # an entry that has the term in its name comes first
            for name, texts in self._texts.items():
                for term in dict.fromkeys(_terms(texts[part])):
                    self._postings[term].append(name)
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for term in self._postings:
            self._by_initial[term[0]].append(term)

    def matches(self, keywords: Sequence[str], among: Container[str]) -> list[str]:
        """The names that match at all, best first."""
        folded = [loose(keyword) for keyword in keywords]
        typed = list(dict.fromkeys(term for keyword in folded for term in _terms(keyword)))
        terms = [known for term in typed[:_MOST_TERMS] for known in self._known(term)]
        exact = [self._exact[keyword] for keyword in folded if keyword in self._exact]
        others = (
            islice(filter(among.__contains__, self._postings[term]), _ENTRIES_PER_TERM)
            for term in terms
        )
        found = dict.fromkeys(chain(filter(among.__contains__, exact), *others))
        return sorted(found, key=lambda name: (name not in exact, -self._score(name, terms)))

    def _known(self, term: str) -> list[str]:
        """The term, or else the words that it is a typo, a plural or the start of."""
        if term in self._postings:
            return [term]
        if len(term) < 3:
            return []
        words = self._by_initial.get(term[0], [])
        close = process.extract(term, words, scorer=fuzz.ratio, limit=2, score_cutoff=66)
        return [word for word, _, _ in close]

    def _score(self, name: str, terms: Sequence[str]) -> int:
        names, about = self._texts[name]
        return sum(len(term) * (_NAME_WEIGHT if term in names else term in about) for term in terms)


def _listed_and_set(names: tuple[str, ...]) -> tuple[tuple[str, ...], Set[str]]:
    return names, dict.fromkeys(names).keys()  # a set would take several times the memory


# Many pools hold the same names, and in a large world each copy takes megabytes.
_shared = lru_cache(maxsize=256)(_listed_and_set)


class _Rest(Set[str]):
    """A large set without a few of its members, and without a copy of it."""

    def __init__(self, names: Set[str], but: Iterable[str]) -> None:
        self._names, self._but = names, frozenset(name for name in but if name in names)

    def __contains__(self, name: object) -> bool:
        return name in self._names and name not in self._but

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self._names)

    def __len__(self) -> int:
        return len(self._names) - len(self._but)


class Pool:
    """Legal names, and the order to offer them in: by keyword, then the `preferred` first."""

    def __init__(
        self,
        index: Callable[[], KeywordIndex],
        names: Iterable[str],
        *preferred: Callable[[str], bool],
    ) -> None:
        self._index, self._preferred = index, preferred
        listed = tuple(names)
        build = _shared if len(listed) > _WORTH_SHARING else _listed_and_set
        self._listed, self.names = build(listed)
        self._leading: Sequence[str] = ()

    def led_by(self, names: Iterable[str]) -> "Pool":
        """The same pool, in which these come straight after the keywords' matches."""
        if not (leading := [name for name in names if name in self.names]):
            return self
        led = copy(self)
        led._leading, led._first = leading, self._first
        return led

    def where(self, is_kept: Callable[[str], bool]) -> "Pool":
        kept = (name for name in self._listed if name in self.names and is_kept(name))
        return Pool(self._index, kept, *self._preferred)

    def without(self, names: Iterable[str]) -> "Pool":
        rest = copy(self)
        rest.names, rest._first = _Rest(self.names, names), self._first
        return rest

    def is_fair(self, name: str) -> bool:
        """Whether it meets the first preference, which is that it suits the player."""
        return not self._preferred or self._preferred[0](name)

    def matching(self, keywords: Sequence[str]) -> list[str]:
        return self._index().matches(keywords, self.names) if keywords and self.names else []

    def only(self, names: Iterable[str]) -> "Pool":
        return Pool(self._index, (name for name in names if name in self.names))

    def ranked(self, keywords: Sequence[str], seed: int) -> Iterator[str]:
        """Every name once, lazily."""
        lists = self._first, self._listed
        rotated = (own[(seed + step) % len(own)] for own in lists for step in range(len(own)))
        seen: set[str] = set()
        for name in chain(self.matching(keywords), self._leading, rotated):
            if name not in seen and name in self.names:
                seen.add(name)
                yield name

    @cached_property
    def _first(self) -> Sequence[str]:
        """Each preference in turn narrows the names, unless it would leave none."""
        names = self._listed
        for preferred in self._preferred:
            names = tuple(filter(preferred, names)) or names
        return names
