"""What a cell may refer to: another table's entry, or a fixed id under any of its names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.columns import squash
from mcp_npc_tasks.readers.pack.manifest import FILE, Manifest
from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.faults import Report, Unreadable, quoted
from mcp_npc_tasks.world.kinds import CURRENCIES, Difficulty, Kind, Role
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.settings import Renames, Settings

T = TypeVar("T")
E = TypeVar("E", bound=str)

_KINDS = {
    Kind.GOLD: "money",
    Kind.XP: "experience exp 经验",
    Kind.MEDICINE: "medicines potion potions 药品 药水 丹药",
    Kind.AMMO: "ammunition 弹药",
    Kind.MATERIAL: "materials 素材",
    Kind.FOOD: "foods 食物",
    Kind.WEAPON: "weapons 兵器",
    Kind.ARMOR: "armour armors armours 护甲",
    Kind.MOD: "mods",
    Kind.INGREDIENT: "ingredients",
    Kind.OTHER: "misc 其它 杂物",
}
_DIFFICULTIES = {Difficulty.ADVENTURE: "normal 普通", Difficulty.BRUTAL: "hard 困难"}
_ROLES = {
    Role.SENIOR: "高层 长辈 前辈",
    Role.MERCHANT: "商人",
    Role.ORDINARY: "普通 平民",
    Role.SCHOLAR: "学者",
}


@dataclass(frozen=True)
class Choices(Generic[T]):
    what: str
    spellings: Mapping[str, T]  # folded
    way_out: str  # empty: an unknown name is dropped without a fault
    is_word: ClassVar[bool] = False  # an unknown one is put right once, for every row that has it

    def find(self, name: str) -> T | None:
        return self.spellings.get(fold(name))

    def has(self, name: str) -> bool:
        return self.find(name) is not None


class _Ids(Choices[T]):
    is_word = True

    def find(self, name: str) -> T | None:
        return self.spellings.get(name) or self.spellings.get(squash(name))


def entries(what: str, spellings: Mapping[str, str] | None) -> Choices[str]:
    """A table's entries. With no spellings it could not be read, and that one fault is enough."""
    if spellings is None:
        return Choices(what, {}, "")
    return Choices(what, spellings, f"correct the name, or add it to the {what}s table")


class ItemKind(NamedTuple):
    behaves_as: Kind
    own: str = ""

    def __str__(self) -> str:
        return self.own or self.behaves_as


def kinds(renames: Renames, manifest: Manifest, report: Report) -> Choices[ItemKind]:
    """The usual kinds, the world's own, and its words for either."""
    ids = _ids("kind", Kind, _KINDS, chinese.KINDS, renames.reward_types)
    known = {word: ItemKind(kind) for word, kind in ids.spellings.items()}
    taken = {squash(s) for names in (Kind, chinese.KINDS.values()) for s in names}
    taken |= {*map(squash, [*renames.reward_types.values(), *manifest.currencies])}
    for name, entry in manifest.kinds.items():
        if isinstance(entry, str):
            continue
        if squash(name) in taken:
            cause = f"{quoted(name)} is a kind or a currency already; choose another name"
            report.fault(FILE, f"kinds.{name}", cause)
        elif entry.like in CURRENCIES:
            report.fault(FILE, f"kinds.{name}", "this is a currency; add it under [currencies]")
        known[squash(name)] = ItemKind(entry.like, name)
    words = {}
    for word, meant in manifest.kinds.items():
        if isinstance(meant, str):
            if squash(meant) not in known:
                cause = (
                    f"there is no kind {quoted(meant)}; {ids.way_out}, or write {{ like = ... }}"
                )
                report.fault(FILE, f"kinds.{word}", cause)
            words[squash(word)] = known.get(squash(meant), ItemKind(Kind.OTHER))
    return _Ids(
        ids.what,
        known | words,
        f'{ids.way_out}, or add it under [kinds] in world.toml: "your word" = "material"',
    )


def difficulties(renames: Renames, own: Sequence[str]) -> Choices[str]:
    """Easiest first."""
    if own:
        return _ids("difficulty", [fold(name) for name in own], {})
    ids = _ids("difficulty", Difficulty, _DIFFICULTIES, chinese.DIFFICULTIES, renames.difficulties)
    way_out = f'{ids.way_out}, or list your own in world.toml: difficulties = ["story", "veteran"]'
    return _Ids[str](ids.what, ids.spellings, way_out)


def task_types(settings: Settings) -> Choices[str]:
    in_chinese = {key: own.name.zh for key, own in settings.task_types.items()}
    return _ids("task type", in_chinese, {}, in_chinese, settings.names.task_types)


def roles() -> Choices[Role]:
    return _ids("role", Role, _ROLES)


def _ids(
    what: str, ids: Iterable[E], words: Mapping[E, str], *names: Mapping[E, str]
) -> Choices[E]:
    spellings = {
        squash(word): key for key in ids for word in [str(key), *words.get(key, "").split()]
    }
    spellings |= {squash(name): key for table in names for key, name in table.items()}
    return _Ids(what, spellings, f"use one of {', '.join(ids)}")


def check_renames(settings: Settings, report: Report) -> None:
    renames, types = settings.names, settings.task_types
    _check("task_types", renames.task_types, {k: t.name.zh for k, t in types.items()}, report)
    _check("difficulties", renames.difficulties, chinese.DIFFICULTIES, report)
    _check("reward_types", renames.reward_types, chinese.KINDS, report)


def _check(section: str, own: Mapping[E, str], in_chinese: Mapping[E, str], report: Report) -> None:
    # An id and its Chinese name stay accepted, so neither is free for another to take.
    owners = {fold(name): key for key in in_chinese for name in (key, in_chinese[key])}
    for key, name in own.items():
        try:
            if (owner := owners.setdefault(fold(cells.name(name)), key)) != key:
                raise Unreadable(f"{quoted(name)} already means {owner}; choose another name")
        except Unreadable as error:
            report.fault(FILE, f"names.{section}.{key}", str(error))
