"""A world: what every reader produces and every rule consults."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from mcp_npc_tasks.language import NAME, Language, Speaker
from mcp_npc_tasks.locale.po import Catalogue
from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.conditions import Condition
from mcp_npc_tasks.world.faults import Fault
from mcp_npc_tasks.world.guild import Guilds
from mcp_npc_tasks.world.kinds import CURRENCIES, OPTIONAL_REWARDS, Kind, Role
from mcp_npc_tasks.world.names import Index, Vocabulary, fold
from mcp_npc_tasks.world.ruleset.model import Ruleset
from mcp_npc_tasks.world.settings import ANY_ACTION, Settings, TaskType
from mcp_npc_tasks.world.step import LISTED_ACTIONS
from mcp_npc_tasks.world.story import Story
from mcp_npc_tasks.world.wants import Wants
from mcp_npc_tasks.world.written import Written

# Readers refuse or skip anything longer, so that every name fits in a tool argument.
MAX_NAME_LENGTH = 80
MAX_PRICE = 10**9
MAX_LEVEL = 1000
# The name under which the player speaks in a dialogue.
PLAYER_SPEAKER = "$PC"


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    kind: Kind
    price: int
    max_count: int  # in one quest line; currencies have no such limit
    level: int = 0
    crafted: bool = False
    tags: str = ""  # type, use and the like, for keywords to match
    description: str = ""
    aliases: tuple[str, ...] = ()
    id: str = ""
    own_kind: str = ""  # a kind or currency that the world has named; `kind` says how it behaves
    own_currency: bool = False
    spendable: bool = True  # a standing is earned and never spent
    recipes: tuple[tuple[str, ...], ...] = ()  # each one's materials, where the world says

    @property
    def is_currency(self) -> bool:
        return self.own_currency or self.kind in CURRENCIES

    @property
    def reward_type(self) -> str | None:
        """Its id among `World.kinds`, if it can be a reward."""
        usual = self.kind.reward_type
        return (self.own_kind or usual) if usual or self.own_currency else None

    @property
    def count_limit(self) -> int | None:
        return None if self.is_currency else self.max_count


@dataclass(frozen=True, slots=True)
class ItemLine:
    item_name: str
    count: int


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    area: str
    chapter: int | None  # None: no chapter opens it
    levels: Mapping[str, int]  # each difficulty offered, and the level that it asks for
    loot: tuple[ItemLine, ...] = ()  # what one clear dependably yields
    after: tuple[str, ...] = ()  # stages to clear first
    description: str = ""
    aliases: tuple[str, ...] = ()
    id: str = ""
    targets: Mapping[str, int] = field(default_factory=dict)  # met in one clear
    worth: int | None = None  # of one clear on its easiest difficulty


@dataclass(frozen=True, slots=True)
class Target:
    """Something that a deed is done to: a foe, a place, a lever."""

    name: str
    actions: tuple[str, ...]  # a stage that lists it counts the first
    level: int = 0
    worth: int | None = None  # of one deed
    area: str = ""
    chapter: int = 1
    max_count: int = 20  # in one step
    description: str = ""
    aliases: tuple[str, ...] = ()
    id: str = ""
    is_peaceful: bool = False  # no NPC asks for their defeat


@dataclass(frozen=True, slots=True)
class Npc:
    name: str
    role: Role = Role.ORDINARY
    persona: str = ""
    titles: tuple[str, ...] = ()
    emotions: tuple[str, ...] = ()
    faction: str = ""
    affinity: int = 0  # toward a new player
    shop: tuple[str, ...] = ()
    spar_stage: str | None = None
    task_types: tuple[str, ...] = ()  # suggested before those of the role
    aliases: tuple[str, ...] = ()
    id: str = ""
    area: str = ""
    chapter: int = 1  # from which a player can be sent to them, and use their shop

    @property
    def title(self) -> str:
        return self.titles[0] if self.titles else ""


@dataclass(frozen=True, slots=True)
class Chapter:
    """Opens once the player has reached `min_level` and cleared every stage in `after`."""

    number: int
    name: str
    min_level: int
    max_level: int
    after: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class World(Speaker):
    """Readers guarantee that every reference is the exact name of an entry, that chapters are
    numbered from 1, and that there is one item of kind gold and one of kind xp, both priced 1."""

    id: str  # a database belongs to one id; safe as a file name
    name: str
    format: Literal["pack", "cfn"]
    folder: Path
    content_language: Language
    language: Language  # of replies
    settings: Settings
    items: Index[Item]
    stages: Index[Stage]
    npcs: Index[Npc]
    chapters: tuple[Chapter, ...]
    description: str = ""
    warnings: tuple[Fault, ...] = ()
    targets: Index[Target] = field(default_factory=lambda: Index(()))
    own_difficulties: tuple[str, ...] = ()  # easiest first, in place of the usual four
    coins: Mapping[str, int] = field(default_factory=dict)  # each with its worth in gold
    guilds: Guilds | None = None
    ruleset: Ruleset | None = None
    story: Story | None = None
    written: Written = field(default_factory=Written)
    wants: Wants = field(default_factory=Wants)
    translations: Mapping[Language, Catalogue] = field(default_factory=dict)
    has_own_id: bool = True  # or else its id is only its folder's name
    memos: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def speaking(self, language: Language) -> "World":
        """The same world, replying in this language."""
        return self if language == self.language else _in_language(self, language)

    @cached_property
    def original_names(self) -> Mapping[str, str]:
        """By each translation of a name, folded, the name. The language of replies has priority."""
        spoken = [tag.within(self.translations, self.content_language) for tag in self.translations]
        named = {
            k[len(NAME) :] for own in self.translations.values() for k in own if k.startswith(NAME)
        }
        named |= {*self.labels, *(item.name for item in self.currencies.values())}

        def originals(language: Language) -> dict[str, str]:
            return {fold(text): name for name, text in language.content.items() if name in named}

        others = {text: name for each in spoken for text, name in originals(each).items()}
        names = (*named, *self.items, *self.stages, *self.npcs, *self.targets) if others else ()
        taken = set(map(fold, names))
        free = {text: name for text, name in others.items() if text not in taken}
        return free | originals(self.language)

    @cached_property
    def labels(self) -> frozenset[str]:
        """The choices that the tools' schemas list, which replies do not translate."""
        return frozenset([*self.task_types.labels.values(), *self.difficulties.labels.values()])

    @property
    def how_to_speak(self) -> str:
        """For a model that is addressed in another language than the player's."""
        if self.language.has_prompts:
            return ""
        locale = self.language.locale
        name = "the language" if locale.language == "en" else locale.english_name
        return f" Write all that the player reads in {name} ({self.language})."

    @property
    def longest_description(self) -> int:
        lengths = self.settings.words.description_length
        return lengths.get(self.content_language.base, lengths["en"])

    def chapter(self, number: int) -> Chapter:
        """A stored chapter may lie past the end of a world that has since been shortened."""
        return self.chapters[min(number, len(self.chapters)) - 1]

    def worth_at(self, level: int) -> Fraction:
        """What one easy clear at this level is worth."""
        rules = self.settings.effort
        unit = rules.unit or self.settings.budget.low
        return unit * (level + rules.level_offset) / (1 + rules.level_offset)

    def band(self, task_type: str, chapter: int) -> tuple[int, int]:
        """The bottom and top of a type's band, which also scales the limits on goods and grants."""
        scale = chapter * self.settings.task_types[task_type].weight
        return self.settings.budget.low * scale, self.settings.budget.high * scale

    def most_deeds(self, target: Target) -> int:
        """In one step. There is only one of a target who is also an NPC."""
        return 1 if target.name in self.npcs else target.max_count

    def affinity_label(self, affinity: int) -> str:
        level = self.settings.affinity.level_at(affinity)
        return self.either(level.name, level.name_zh or level.name)

    @property
    def keeps_journal(self) -> bool:
        """Whether this server, and not the game, holds the inventory and pays rewards."""
        return self.settings.journal == "server"

    @cached_property
    def conditions(self) -> list[Condition]:
        told = self.story.conditions if self.story else ()
        return [*self.written.conditions, *told, *self.wants.conditions.values()]

    @cached_property
    def changes_with_time(self) -> bool:
        """Whether a wait alone can bring someone, take them away, or end the story."""
        tests = [own.condition for own in self.written.presence.values()]
        tests += [own.condition for own in self.story.endings] if self.story else []
        return any(any(own.clauses("waited")) for own in tests)

    @property
    def is_in_own_language(self) -> bool:
        """Whether replies are in the language that the world was written in."""
        return self.language.base == self.content_language.base

    @property
    def has_written(self) -> bool:
        return bool(self.written.quests)

    @cached_property
    def gates(self) -> frozenset[str]:
        """The stages whose clearing opens a stage or a chapter, or which a condition tests."""
        lists = [s.after for s in self.stages.values()] + [c.after for c in self.chapters]
        tested = (clause.name for own in self.conditions for clause in own.clauses("after"))
        return frozenset(tested).union(*lists)

    @cached_property
    def currencies(self) -> Mapping[str, Item]:
        return {x.own_kind or x.kind: x for x in self.items.values() if x.is_currency}

    @cached_property
    def optional_rewards(self) -> list[str]:
        """The types of reward that the world has, beside gold and xp."""
        used = dict.fromkeys(item.reward_type for item in self.items.values())
        own = (kind for kind in used if kind and kind not in tuple(Kind))
        return [*(kind for kind in OPTIONAL_REWARDS if kind in used), *own]

    @cached_property
    def actions(self) -> list[str]:
        """The verbs of the world's own targets."""
        return list(dict.fromkeys(a for target in self.targets.values() for a in target.actions))

    @property
    def gold(self) -> Item:
        return self.currencies[Kind.GOLD]

    @property
    def xp(self) -> Item:
        return self.currencies[Kind.XP]

    def money(self, amount: int) -> str:
        """An amount of gold in the world's coins: "22 gp 9 sp 5 cp"."""
        names = {worth: name for name, worth in reversed([*self.coins.items()])}
        names.setdefault(1, self.gold.name)
        parts, rest = [], abs(amount)
        for worth in sorted(names, reverse=True):
            count, rest = divmod(rest, worth)
            if count:
                parts.append(f"{self.language.number(count)} {self.translated(names[worth])}")
        return "-" * (amount < 0) + " ".join(parts or [f"0 {self.translated(names[1])}"])

    def goods(self, name: str, count: int) -> str:
        """An item line in words: "Rope ×2", or gold in the world's coins."""
        if self.coins and name == self.gold.name:
            return self.money(count)
        return f"{self.translated(name)} ×{count}"

    def in_gold(self, name: str, count: int) -> int | None:
        """The worth of `count` of a coin. "25 gp" is 25 of them, with a count of 1 or of 25."""
        written = re.fullmatch(r"(\d{1,10})? ?(.+)", fold(name))
        worths = {fold(coin): worth for coin, worth in self.coins.items()}
        if not written or written[2] not in worths:
            return None
        number = int(written[1] or count)
        return number * worths[written[2]] if count in (1, number) else None

    @cached_property
    def task_types(self) -> Vocabulary[str]:
        own, types = self.settings.names.task_types, self.settings.task_types
        return Vocabulary(
            {k: (own.get(k) or self.either(*t.name), *t.name) for k, t in types.items()}
        )

    @cached_property
    def enabled_types(self) -> list[str]:
        def is_on(own: TaskType) -> bool:
            if own.enabled is not None:
                return own.enabled
            return bool(self.targets) and not {ANY_ACTION, *self.actions}.isdisjoint(own.actions)

        return [key for key, own in self.settings.task_types.items() if is_on(own)]

    @cached_property
    def takes_steps(self) -> bool:
        """Whether a quest may be more than stages and items: deeds, order, objects, deadlines."""
        types = [self.settings.task_types[key] for key in self.enabled_types]
        is_more = (own.quest_object or not LISTED_ACTIONS.issuperset(own.actions) for own in types)
        return self.format == "pack" and (bool(self.targets) or any(is_more))

    @property
    def has_choices(self) -> bool:
        """Whether a player may choose a reward, which needs this server to be the one that pays."""
        return (self.takes_steps or self.has_written) and self.keeps_journal

    @cached_property
    def difficulties(self) -> Vocabulary[str]:
        """Lists those that some stage offers, or else the easiest."""
        usual = self._spellings(chinese.DIFFICULTIES, self.settings.names.difficulties)
        spellings = {fold(name): [name] for name in self.own_difficulties} or usual
        used = {level for stage in self.stages.values() for level in stage.levels}
        return Vocabulary(spellings, unused=spellings.keys() - (used or [*spellings][:1]))

    @cached_property
    def kinds(self) -> Vocabulary[str]:
        own = {
            item.own_kind: [item.name if item.own_currency else item.own_kind]
            for item in self.items.values()
            if item.own_kind
        }
        return Vocabulary(self._spellings(chinese.KINDS, self.settings.names.reward_types) | own)

    def _spellings(
        self, in_chinese: Mapping[Any, str], own: Mapping[Any, str]
    ) -> dict[str, list[str]]:
        return {
            key: [own.get(key) or self.either(str(key), name), name]
            for key, name in in_chinese.items()
        }


P = ParamSpec("P")
R = TypeVar("R")


def per_world(
    work: Callable[Concatenate[World, P], R], most: int = 512
) -> Callable[Concatenate[World, P], R]:
    """Remembers results with their world, so that a call costs the same in a world of any size."""

    def remembered(world: World, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if work not in world.memos:
            world.memos[work] = lru_cache(maxsize=most)(partial(work, world))
        result: R = world.memos[work](*args, **kwargs)
        return result

    return remembered


@lru_cache(maxsize=32)  # since a client may name any language
def _in_language(world: World, language: Language) -> World:
    return replace(world, language=language.within(world.translations, world.content_language))
