"""Reading lines.toml: what each NPC says when no model speaks for them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from pydantic import StringConstraints

from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.readers.toml_file import TomlFile, TomlTable, shipped_toml
from mcp_npc_tasks.world.faults import quoted
from mcp_npc_tasks.world.model import Npc, World, per_world
from mcp_npc_tasks.world.names import fold

FILE = "lines.toml"
EVERYONE = "everyone"
Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300, pattern="^[^\0]*$")]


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


class Entry(TomlTable):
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


Entries = Mapping[tuple[str, Moment], Entry]  # by an NPC's name, or EVERYONE


def stock_line(world: World, npc: Npc, moment: Moment) -> StockLine:
    """The NPC's own line in the language of replies, or else the world's, or else the default."""
    own = read_lines(world)
    entries = [own[key] for key in ((npc.name, moment), (EVERYONE, moment)) if key in own]
    texts = (entry.worded(world) for entry in entries)
    emotions = (each for e in entries for each in npc.emotions if fold(each) == fold(e.emotion))
    return StockLine(next(filter(None, texts), default_line(world, moment)), next(emotions, ""))


@per_world
def default_line(world: World, moment: Moment) -> str:
    return world.say(shipped_toml(__package__, "default_lines.toml")[moment])


@per_world
def read_lines(world: World) -> Entries:
    """The world's own lines, or raises WorldError."""
    file = TomlFile(FILE, find_file(world.folder, FILE) if world.format == "pack" else None)
    entries = {}
    for name, section in file.keys.items():
        if not isinstance(section, dict):
            file.fault(name, f"put this line below an NPC's [Name], or below [{EVERYONE}]")
            continue
        for_all = fold(name) == EVERYONE
        npc = None if for_all else file.find("NPC", world.npcs, name, name)
        for key, value in section.items():
            if (entry := _entry(file, f"{name}.{key}", key, value, npc)) and (npc or for_all):
                entries[npc.name if npc else EVERYONE, Moment(key.lower())] = entry
    file.raise_faults()
    return entries


def _entry(file: TomlFile, path: str, key: str, value: Any, npc: Npc | None) -> Entry | None:
    if key.lower() not in list(Moment):
        file.fault(path, file.unknown_key(key, list(Moment)))
        return None
    entry = file.table(Entry, value if isinstance(value, dict) else {"text": value}, path)
    if entry and npc and fold(entry.emotion) not in map(fold, ("", *npc.emotions)):
        fix = f"use one of {', '.join(npc.emotions)}" if npc.emotions else "give them emotions"
        file.fault(f"{path}.emotion", f"{npc.name} has no emotion {quoted(entry.emotion)}; {fix}")
    return entry
