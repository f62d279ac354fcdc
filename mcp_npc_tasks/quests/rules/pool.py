"""A set of legal names, and the order in which to offer them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from mcp_npc_tasks.world.keywords import KeywordIndex


@lru_cache(maxsize=256)
def _shared(names: tuple[str, ...]) -> tuple[tuple[str, ...], frozenset[str]]:
    """Many pools hold the same names, and in a large world each copy takes megabytes."""
    return names, frozenset(dict.fromkeys(names))


class Pool:
    """With no keyword to go by, the `preferred` names come first."""

    def __init__(
        self,
        index: Callable[[], KeywordIndex],
        names: Iterable[str],
        preferred: Callable[[str], bool] | None = None,
    ) -> None:
        self._index, self._preferred = index, preferred
        self._listed, self.names = _shared(tuple(names))

    def ranked(self, keywords: Sequence[str], seed: int) -> Iterator[str]:
        """Every name once, lazily."""
        matches = self._index().matches(keywords, self.names) if keywords and self.names else []
        size = len(self._first)
        rotated = (self._first[(seed + step) % size] for step in range(size))
        seen: set[str] = set()
        for name in chain(matches, rotated, self._listed):
            if name not in seen:
                seen.add(name)
                yield name

    @cached_property
    def _first(self) -> Sequence[str]:
        return (self._preferred and tuple(filter(self._preferred, self._listed))) or self._listed
