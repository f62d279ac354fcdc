"""Reading lines.toml: what each NPC says when no model speaks for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any

from mcp_npc_tasks.readers.conditions import Conditional, ConditionReader, words
from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.readers.toml_file import TomlFile, shipped_toml
from mcp_npc_tasks.world.conditions import Condition, Standing
from mcp_npc_tasks.world.faults import quoted
from mcp_npc_tasks.world.model import Npc, World, per_world
from mcp_npc_tasks.world.names import fold

FILE = "lines.toml"
EVERYONE = "everyone"
MAX_VARIANTS = 50
PLACEHOLDERS = ("npc", "title", "area", "chapter", "level")
Words = Annotated[str, words(300, shortest=0)]


class Moment(StrEnum):
    """When a line is said."""

    GREET = "greet"
    CHAT = "chat"
    OFFER = "offer"
    RAISE = "raise"
    LAST_OFFER = "last_offer"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    NO_WORK = "no_work"
    NOT_DONE = "not_done"
    DONE = "done"


class Entry(Conditional):
    text: Words = ""  # in the world's own language
    en: Words = ""
    zh: Words = ""
    emotion: Words = ""

    def source(self, world: World) -> str:
        return self.text or world.content_language.either(self.en, self.zh)

    def worded(self, world: World) -> str:
        """In the language of replies, or empty."""
        base, source = world.language.base, self.source(world)
        given = world.language.content.get(source) or {"en": self.en, "zh": self.zh}.get(base)
        return given or (source if base == world.content_language.base else "")


@dataclass(frozen=True, slots=True)
class StockLine:
    text: str
    emotion: str = ""


@dataclass(frozen=True, slots=True)
class Occasion:
    """What decides between the variants of a line."""

    standing: Standing = field(default_factory=Standing)
    turn: int = 0  # rises as the player and the NPC talk


# By an NPC's name, or EVERYONE: the variants of each line.
Entries = Mapping[tuple[str, Moment], Sequence[tuple[Entry, Condition]]]


def stock_line(
    world: World, npc: Npc, moment: Moment, occasion: Occasion | None = None
) -> StockLine:
    """The NPC's own line in the language of replies, or else the world's, or else the default.

    The variants whose conditions hold take turns, and the one with the most conditions begins."""
    occasion, lines = occasion or Occasion(), read_lines(world)
    standing, text, entries = occasion.standing, "", list[Entry]()
    for name in (npc.name, EVERYONE):
        held = [own for own, test in lines.get((name, moment), ()) if test.holds(standing)]
        worded = [own for own in held if own.worded(world)]
        if not text and worded:
            entries.insert(0, worded[occasion.turn % len(worded)])
            text = entries[0].worded(world)
        entries += held
    values = npc.name, npc.title, npc.area, world.chapter(standing.chapter).name, standing.level
    text = text and world.language.filled(text, dict(zip(PLACEHOLDERS, values, strict=True)))
    emotions = (each for e in entries for each in npc.emotions if fold(each) == fold(e.emotion))
    return StockLine(text or default_line(world, moment), next(emotions, ""))


@per_world
def default_line(world: World, moment: Moment) -> str:
    return world.say(shipped_toml(__package__, "default_lines.toml")[moment])


@per_world
def read_lines(world: World) -> Entries:
    """The world's own lines, or raises WorldError."""
    file = TomlFile(FILE, find_file(world.folder, FILE) if world.format == "pack" else None)
    entries, reader = {}, ConditionReader.of(file, world, world.written)
    for name, section in file.keys.items():
        if not isinstance(section, dict):
            file.fault(name, f"put this line below an NPC's [Name], or below [{EVERYONE}]")
            continue
        for_all = fold(name) == EVERYONE
        npc = None if for_all else file.find("NPC", world.npcs, name, name)
        for key, value in section.items():
            if (own := _variants(reader, f"{name}.{key}", key, value, npc)) and (npc or for_all):
                entries[npc.name if npc else EVERYONE, Moment(key.lower())] = own
    file.raise_faults()
    return entries


def _variants(
    reader: ConditionReader, path: str, key: str, value: Any, npc: Npc | None
) -> list[tuple[Entry, Condition]]:
    file = reader.file
    if key.lower() not in list(Moment):
        file.fault(path, file.unknown_key(key, list(Moment)))
        return []
    written = {path: value}
    if isinstance(value, list):
        if len(value) > MAX_VARIANTS:
            file.fault(path, f"there are more than {MAX_VARIANTS} variants; remove some")
        written = {f"{path}.{n}": own for n, own in enumerate(value[:MAX_VARIANTS], 1)}
    entries = ((at, _entry(file, at, own, npc)) for at, own in written.items())
    found = [(entry, reader.read(entry, at)) for at, entry in entries if entry]
    return sorted(found, key=lambda pair: -len(pair[1].when + pair[1].unless))


def _entry(file: TomlFile, path: str, value: Any, npc: Npc | None) -> Entry | None:
    entry = file.table(Entry, value if isinstance(value, dict) else {"text": value}, path)
    if entry:
        file.placeholders(path, (entry.text, entry.en, entry.zh), PLACEHOLDERS)
    if entry and npc and fold(entry.emotion) not in map(fold, ("", *npc.emotions)):
        fix = f"use one of {', '.join(npc.emotions)}" if npc.emotions else "give them emotions"
        file.fault(f"{path}.emotion", f"{npc.name} has no emotion {quoted(entry.emotion)}; {fix}")
    return entry
