"""Finding things by name, however a model or a designer spells it."""

import unicodedata
from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView
from itertools import islice
from typing import Generic, Protocol, TypeVar

from rapidfuzz import fuzz, process


def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    straight = name.replace("’", "'")  # editors curl apostrophes, and models do not
    return " ".join(unicodedata.normalize("NFKC", straight).casefold().split())


def nearest(name: str, among: Iterable[str], limit: int = 3) -> list[str]:
    spellings = {fold(choice): choice for choice in among}
    return [spellings[match] for match in _closest(name, list(spellings), limit)]


def _closest(name: str, folded: list[str], limit: int) -> list[str]:
    matches = process.extract(fold(name), folded, scorer=fuzz.WRatio, limit=limit, score_cutoff=40)
    return [match for match, _, _ in matches]


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...


T = TypeVar("T", bound=Named)


class Index(Mapping[str, T], Generic[T]):
    """Entries by their exact name; `find` also takes aliases and loose spellings."""

    def __init__(self, entries: Iterable[T]) -> None:
        self._by_name = {entry.name: entry for entry in entries}
        kept = self._by_name.values()
        # Names come second, so that an alias never hides one.
        self.spellings: Mapping[str, T] = {
            **{fold(alias): entry for entry in kept for alias in entry.aliases},
            **{fold(entry.name): entry for entry in kept},
        }

    def __getitem__(self, name: str) -> T:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    # Mapping's own versions of these three go through __getitem__, at several times the cost.
    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def values(self) -> ValuesView[T]:
        return self._by_name.values()

    def items(self) -> ItemsView[str, T]:
        return self._by_name.items()

    def find(self, name: str) -> T | None:
        return self._by_name.get(name) or self.spellings.get(fold(name))

    def nearest(self, name: str, limit: int = 3) -> list[str]:
        matches = _closest(name, list(self.spellings), limit * 2)
        return list(dict.fromkeys(self.spellings[match].name for match in matches))[:limit]

    def nearest_or_first(self, name: str) -> list[str]:
        """Some names to try, even when none is near."""
        return self.nearest(name) or list(islice(self, 3))


K = TypeVar("K", bound=str)


class Vocabulary(Generic[K]):
    """A fixed set of ids, each shown under one label and answering to all its spellings."""

    def __init__(self, spellings: Mapping[K, Iterable[str]]) -> None:
        """The first spelling of each id is its label."""
        listed = {key: list(names) for key, names in spellings.items()}
        self.labels: Mapping[K, str] = {key: names[0] for key, names in listed.items()}
        self._ids = {
            fold(name): key for key, names in listed.items() for name in (str(key), *names)
        }
        self._ids |= {fold(label): key for key, label in self.labels.items()}

    def find(self, name: str) -> K | None:
        return self._ids.get(fold(name))

    def label(self, key: K) -> str:
        return self.labels[key]

    def label_all(self, keys: Iterable[K]) -> list[str]:
        return [self.labels[key] for key in keys]
