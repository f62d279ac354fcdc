"""Finding things by name, however a model or a designer spells it."""

import re
import unicodedata
from collections.abc import Container, ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from itertools import islice
from typing import Generic, Protocol, TypeVar

from rapidfuzz import fuzz, process

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Language, Told
from mcp_npc_tasks.world.simplified import simplified

_CANDIDATES = 30
_ALIKE = 60  # per cent, of two whole names
_SAME_WORD = 75
# A word, or each pair of characters in a script that has no spaces.
_PART = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W_\u3040-\u9fff]{3,})")
_ARTICLES = {
    *("the", "a", "an"),
    *("der", "die", "das", "den", "dem"),
    *("el", "la", "los", "las", "o", "os", "as"),
}
_COURTESIES = {"mister", "mrs", "ms", "miss", "mistress", "master", "madam", "sir"}
_SHORT_FORMS = {"dr": "doctor", "doc": "doctor", "mr": "mister", "prof": "professor"}
_SHORT_FORMS |= {"capt": "captain", "cap'n": "captain", "sgt": "sergeant", "lt": "lieutenant"}
_ADDRESS = {*_COURTESIES, *_SHORT_FORMS.values(), "lord", "lady", "mother", "father", "the"}

V = TypeVar("V")


def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    straight = name.replace("’", "'")  # editors curl apostrophes, and models do not
    return " ".join(unicodedata.normalize("NFKC", straight).casefold().split())


def loose(name: str) -> str:
    """`fold`, and one form for both Chinese scripts.

    Two different names can share it (后山 and 後山), so it is for looking up and never for storing.
    """
    return simplified(fold(name))


def _bare(folded: str) -> str:
    """A name without articles, or the marks that prose and code put around one."""
    words = re.sub(r'[_@"“”「」()*,.]', " ", folded).split()
    start = len(words) > 1 and words[0] in _ARTICLES
    return " ".join(word for word in words[start:] if word != "the")


def _in_full(folded: str) -> set[str]:
    """The words of a name, with "dr" as "doctor"."""
    return {_SHORT_FORMS.get(word, word) for word in _bare(folded).split()}


def nearest(name: str, among: Iterable[str], limit: int = 3) -> list[str]:
    """The names that may have been meant, best first. There may be none."""
    spellings = {loose(choice): choice for choice in among}
    return [spellings[match] for match in _closest(name, list(spellings), limit)]


def _closest(name: str, folded: list[str], limit: int) -> list[str]:
    typed = loose(name)
    matches = process.extract(typed, folded, scorer=fuzz.WRatio, limit=_CANDIDATES, score_cutoff=40)
    return [match for match, _, _ in matches if _resembles(typed, match)][:limit]


def _resembles(typed: str, name: str) -> bool:
    """Whether they are spelt much alike, share a word, or one is short for the other."""
    # Chinese names are short, and one character of two is a good part of the meaning.
    alike = _ALIKE if typed.isascii() else 50
    if fuzz.ratio(typed, name) >= alike or name.startswith(typed):
        return True
    if not typed.isascii() and (typed in name or name in typed):
        return True
    return any(fuzz.ratio(a, b) >= _SAME_WORD for a in parts(typed) for b in parts(name))


def parts(name: str) -> set[str]:
    """The words of a text or, in Chinese, each pair of characters."""
    return {pair or word for pair, word in _PART.findall(name)} - {"the", "and"}


def _unambiguous(spellings: Iterable[tuple[str, V]]) -> dict[str, V]:
    """By loose spelling, without those that stand for more than one thing."""
    found: dict[str, V] = {}
    shared = set()
    for spelling, meant in spellings:
        if found.setdefault(key := loose(spelling), meant) != meant:
            shared.add(key)
    return {key: meant for key, meant in found.items() if key and key not in shared}


def told_apart(name: str, id: str) -> str:
    """The name of an entry that shares its display name with another."""
    return f"{name} ({id})"


def namesakes(name: str, among: Iterable[str]) -> list[str]:
    """The names that `name` alone leaves open, such as "Potion (p1)" and "Potion (p2)"."""
    start = f"{fold(name)} ("
    found = [own for own in among if own.endswith(")") and fold(own).startswith(start)]
    return found if len(found) > 1 else []


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...


T = TypeVar("T", bound=Named)


class Index(Mapping[str, T], Generic[T]):
    """Entries by their exact name; `find` also takes aliases, ids, titles and either script."""

    def __init__(self, entries: Iterable[T], also: Mapping[str, str] | None = None) -> None:
        """`also` has names in other languages, folded, each with the name that it stands for."""
        self._by_name = {entry.name: entry for entry in entries}
        kept = self._by_name.values()
        # Names come second, so that an alias never hides one.
        self.spellings: Mapping[str, T] = {
            **{other: self[name] for other, name in (also or {}).items() if name in self},
            **{fold(alias): entry for entry in kept for alias in entry.aliases},
            **{fold(entry.name): entry for entry in kept},
        }
        # Apart from the spellings, which are also looked for in prose, where "7" is no item.
        self.ids: Mapping[str, T] = {
            fold(own): entry for entry in kept if (own := getattr(entry, "id", ""))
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
        if exact := self._by_name.get(name):
            return exact
        key = fold(name)
        found = self.spellings.get(key) or self.ids.get(key) or self._loose.get(simplified(key))
        return found or self._by_bare_name.get(_bare(simplified(key))) or self._addressed(key)

    def _addressed(self, key: str) -> T | None:
        """The one person whom "Dr. Quill", "Mr. Finch" or "the Captain" can mean.

        It takes a form of address, since a foe called Smuggler is not Smuggler Joe.
        """
        words = _in_full(key)
        if _ADDRESS.isdisjoint([*words, key.partition(" ")[0]]):
            return None
        meant = [
            person
            for person, own in self._people
            if words & own and words - own <= (set() if own & _COURTESIES else _COURTESIES)
        ]
        return meant[0] if len(meant) == 1 else None

    @cached_property
    def _people(self) -> list[tuple[T, set[str]]]:
        """Each with the words of their names, and the noun of each title."""
        people = []
        for x in self.values():
            if hasattr(x, "titles"):
                nouns = (title.partition(" of ")[0].rpartition(" ")[2] for title in x.titles)
                people.append((x, _in_full(fold(" ".join((x.name, *x.aliases, *nouns))))))
        return people

    @cached_property
    def _loose(self) -> Mapping[str, T]:
        """Built at the first miss. A title counts if it is one entry's alone, and nobody's name."""
        titles = ((title, x) for x in self.values() for title in getattr(x, "titles", ()))
        return _unambiguous(titles) | _unambiguous(self.spellings.items())

    @cached_property
    def _by_bare_name(self) -> Mapping[str, T]:
        """For "the Apothecary", "captain_marrow" and "Quill the Apothecary"."""
        spellings = [*self._loose.items()]
        for key, x in self.spellings.items():
            for title in map(fold, getattr(x, "titles", ())):
                for gap in (" ", ""):  # Chinese has none: 铁匠老周
                    spellings += [(key + gap + title, x), (title + gap + key, x)]
        return _unambiguous((_bare(key), x) for key, x in spellings)

    @cached_property
    def _searched(self) -> Mapping[str, T]:
        return {**{simplified(key): x for key, x in self.spellings.items()}, **self._loose}

    def nearest(self, name: str, limit: int = 3) -> list[str]:
        matches = _closest(name, list(self._searched), limit * 2)
        return list(dict.fromkeys(self._searched[match].name for match in matches))[:limit]

    def nearest_or_first(self, name: str) -> list[str]:
        """Some names to try, even when none is near."""
        return self.nearest(name) or list(islice(self, 3))


K = TypeVar("K", bound=str)


class Vocabulary(Generic[K]):
    """A fixed set of ids, each shown under one label and answering to all its spellings."""

    def __init__(self, spellings: Mapping[K, Iterable[str]], unused: Container[K] = ()) -> None:
        """The first spelling of each id is its label. `unused` ids are known, but not listed."""
        listed = {key: list(names) for key, names in spellings.items()}
        self.ids = tuple(listed)
        self._labels = {key: names[0] for key, names in listed.items()}
        self.labels: Mapping[K, str] = {k: v for k, v in self._labels.items() if k not in unused}
        ids = {fold(name): key for key, names in listed.items() for name in (str(key), *names)}
        self.spellings: Mapping[str, K] = ids | {fold(v): k for k, v in self._labels.items()}

    def find(self, name: str) -> K | None:
        return self.spellings.get(key := fold(name)) or self._loose.get(simplified(key))

    @cached_property
    def _loose(self) -> Mapping[str, K]:
        return _unambiguous(self.spellings.items())

    def label(self, key: K) -> str:
        """What the world calls an id. A stored one that has left the world is shown as it is."""
        return self._labels.get(key, key)

    def label_all(self, keys: Iterable[K]) -> list[str]:
        return [self.label(key) for key in keys]

    def rank(self, key: str | None) -> int:
        """The place of an id among `ids`, or -1."""
        return next((place for place, own in enumerate(self.ids) if own == key), -1)


_ALL_LISTED = 8
_NAMESAKES_LISTED = 30
_NOUNS = {
    "item": Told("noun|item"),
    "stage": Told("noun|stage"),
    "target": Told("noun|target"),
    "npc": Told("noun|npc"),
    "guild": Told("noun|guild"),
    "rarity": Told("noun|rarity"),
    "skill": Told("noun|skill"),
    "attribute": Told("noun|attribute"),
    "stat": Told("noun|stat"),
    "place": Told("noun|place"),
    "unit": Told("noun|unit"),
    "actor": Told("noun|actor"),
    "opponent": Told("noun|opponent"),
    "helper": Told("noun|helper"),
}


def unknown_name(
    language: Language, noun: str, among: Iterable[str], field: str, name: str
) -> Violation:
    """Says that there is no such name, and gives the nearest: all of them, where there are few."""
    word = language.tell(_NOUNS.get(noun, noun))
    names = among if isinstance(among, Index) else list(among)
    if shared := namesakes(name, names):
        choices = ", ".join(shared[:_NAMESAKES_LISTED])
        return Violation(
            f"unknown_{noun}",
            field,
            language.tell("More than one {word} is called {name!r}.", word=word, name=name),
            language.tell("Choose one: {choices}.", choices=choices),
        )
    near = names.nearest(name) if isinstance(names, Index) else nearest(name, names)
    listed = ", ".join(dict.fromkeys([*near, *(names if len(names) <= _ALL_LISTED else ())]))
    if near:
        fix = language.tell("The nearest names: {listed}.", listed=listed)
    elif listed:
        fix = language.tell("Choose from: {listed}.", listed=listed)
    else:
        fix = language.tell("No name is like it. Use one that a reply has given, or leave it out.")
    return Violation(
        f"unknown_{noun}",
        field,
        language.tell("There is no {word} {name!r}.", word=word, name=name),
        fix,
    )
