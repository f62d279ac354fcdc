"""Reading `when` and `unless`, in whichever of a pack's files they stand."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from mcp_npc_tasks.readers.toml_file import TomlFile, TomlTable
from mcp_npc_tasks.world.conditions import Clause, Condition, Key
from mcp_npc_tasks.world.model import MAX_LEVEL, MAX_NAME_LENGTH, World
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.settings import MAX_AFFINITY
from mcp_npc_tasks.world.written import MAX_FACT, Written

MAX_NAMES = 20  # under one key
MAX_COUNT = 10**12
MAX_MINUTES = 10**7


def words(longest: int, shortest: int = 1) -> Any:
    return StringConstraints(
        strip_whitespace=True, min_length=shortest, max_length=longest, pattern="^[^\0]*$"
    )


Passage = Annotated[str, words(2000), AfterValidator(lambda text: text.replace("\r\n", "\n"))]
Name = Annotated[str, words(MAX_NAME_LENGTH)]
_EndingName = Annotated[str, words(2 * MAX_NAME_LENGTH + 1)]
ONE_OR_MORE = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
_FEW = Field(max_length=MAX_NAMES)
Names = Annotated[tuple[Name, ...], ONE_OR_MORE, _FEW]
# Strict, or `repeat = false` would mean every 0 minutes.
Minutes = Annotated[int, Field(ge=0, le=MAX_MINUTES, strict=True)]
Facts = Annotated[dict[Name, Annotated[int, Field(ge=-MAX_FACT, le=MAX_FACT)]], _FEW]
Goods = Annotated[dict[Name, Annotated[int, Field(ge=0, le=MAX_COUNT)]], _FEW]


class ClausesEntry(TomlTable):
    chapter: Annotated[int, Field(ge=0)] = 0
    level: Annotated[int, Field(ge=0, le=MAX_LEVEL)] = 0
    affinity: Annotated[int, Field(ge=0, le=MAX_AFFINITY)] = 0
    quests: Annotated[int, Field(ge=0, le=1000)] = 0
    after: Names = ()
    ended: Annotated[tuple[_EndingName, ...], ONE_OR_MORE, _FEW] = ()
    facts: Facts = Field(default_factory=dict)
    facts_below: Facts = Field(default_factory=dict)
    holds: Goods = Field(default_factory=dict)
    waited: Annotated[dict[_EndingName, Minutes], _FEW] = Field(default_factory=dict)


class Conditional(TomlTable):
    when: ClausesEntry = ClausesEntry.model_construct()
    unless: ClausesEntry = ClausesEntry.model_construct()


def no_such_chapter(world: World) -> str:
    return f"there is no such chapter; use 1 to {len(world.chapters)}, or add it to world.toml"


@dataclass
class ConditionReader:
    """Resolves the names in one file's conditions, and reports those that mean nothing."""

    file: TomlFile
    world: World
    # Each written quest with its endings, or None for a quest, or a file, that cannot be read.
    quests: Mapping[str, Collection[str] | None] | None
    facts: Iterable[str] = field(default_factory=tuple)  # as they are spelt where they are set

    @classmethod
    def of(cls, file: TomlFile, world: World, written: Written | None) -> Self:
        """For a file beside quests.toml. `written` is None where that is at fault."""
        quests = {id: quest.endings for id, quest in written.quests.items()} if written else None
        return cls(file, world, quests, written.facts if written else ())

    def read(self, entry: Conditional, path: str, *, has_npc: bool = True) -> Condition:
        return Condition(
            self.clauses(entry.when, f"{path}.when", has_npc=has_npc),
            self.clauses(entry.unless, f"{path}.unless", has_npc=has_npc),
        )

    def clauses(
        self, entry: ClausesEntry, path: str, *, has_npc: bool = True
    ) -> tuple[Clause, ...]:
        if entry.chapter > len(self.world.chapters):
            self.file.fault(f"{path}.chapter", no_such_chapter(self.world))
        for key in ("affinity", "quests"):
            if getattr(entry, key) and not has_npc:
                cause = "this key is about one NPC, so it cannot stand here; test a fact instead"
                self.file.fault(f"{path}.{key}", cause)
        return tuple(self._clauses(entry, path))

    def _clauses(self, entry: ClausesEntry, path: str) -> Iterator[Clause]:
        key: Key
        for key in ("chapter", "level", "affinity", "quests"):
            if figure := getattr(entry, key):
                yield Clause(key, figure=figure)
        for name in self.file.names("stage", self.world.stages, f"{path}.after", entry.after):
            yield Clause("after", name)
        for key in ("facts", "facts_below"):
            for name, figure in getattr(entry, key).items():
                yield Clause(key, self._facts.get(fold(name), name), figure)
        for name, count in self.goods(entry.holds, f"{path}.holds").items():
            yield Clause("holds", name, count)
        for name in entry.ended:
            yield from self._ended("ended", name, 1, f"{path}.ended")
        for name, minutes in entry.waited.items():
            yield from self._ended("waited", name, minutes, f"{path}.waited")

    def _ended(self, key: Key, name: str, figure: int, path: str) -> Iterator[Clause]:
        written, _, ending = name.partition(".")
        if not (quest := self.quest(written, path)):
            return
        if ending and (endings := (self.quests or {})[quest]) is not None:
            exact = next((own for own in endings if fold(own) == fold(ending)), None)
            if exact is None:
                cause = self.file.report.no_such("ending", ending, endings)
                self.file.fault(path, f"{cause}; the endings of {quest} are {', '.join(endings)}")
            ending = exact or ending
        yield Clause(key, quest, figure, ending)

    def quest(self, name: str, path: str) -> str | None:
        """The id of a written quest, or None once it is reported that there is none."""
        found = self._quests.get(fold(name))
        if found is None and self.quests is not None:
            cause = self.file.report.no_such("written quest", name, self.quests)
            self.file.fault(path, f"{cause}; correct it or add it to quests.toml")
        return found

    def goods(self, written: Mapping[str, int], path: str) -> dict[str, int]:
        """Counts by exact name. A sum in the world's coins is so much gold."""
        world, found = self.world, dict[str, int]()
        for name, count in written.items():
            gold = None if world.items.find(name) else world.in_gold(name, count)
            exact = self.file.name("item", world.items, path, name) if gold is None else None
            if count and (exact or gold):
                exact = exact or world.gold.name
                found[exact] = found.get(exact, 0) + (gold or count)
        return found

    @cached_property
    def _quests(self) -> Mapping[str, str]:
        return {fold(name): name for name in self.quests or ()}

    @cached_property
    def _facts(self) -> Mapping[str, str]:
        return {fold(name): name for name in self.facts}
