"""Reading story.toml."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mcp_npc_tasks.readers.conditions import (
    ClausesEntry,
    Conditional,
    ConditionReader,
    Name,
    Names,
    Passage,
    no_such_chapter,
    words,
)
from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.readers.toml_file import TomlFile, TomlTable
from mcp_npc_tasks.world.conditions import Condition
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.settings import MAX_AFFINITY
from mcp_npc_tasks.world.story import Ending, Secret, Story, Topic
from mcp_npc_tasks.world.written import Written

FILE = "story.toml"
MAX_SECRETS = 12  # of one NPC
MAX_ENDINGS = 100
MAX_TOPICS = 2_000


class ChapterEntry(TomlTable):
    opening: Passage = ""
    goal: Annotated[str, words(300)] = ""


class EndingEntry(Conditional):
    text: Passage
    after: Names = ()


class SecretEntry(Conditional):
    npc: Name
    text: Annotated[str, words(600)]
    affinity: Annotated[int, Field(ge=0, le=MAX_AFFINITY)] = 0
    chapter: Annotated[int, Field(ge=0)] = 0
    quests: Annotated[int, Field(ge=0, le=1000)] = 0
    after: Names = ()


class TopicEntry(Conditional):
    names: Annotated[Names, Field(min_length=1)]
    text: Annotated[str, words(600)]


class Document(TomlTable):
    chapters: dict[str, ChapterEntry] = Field(default_factory=dict)
    ending: EndingEntry | None = None
    endings: dict[Name, EndingEntry] = Field(default_factory=dict, max_length=MAX_ENDINGS)
    secrets: list[SecretEntry] = Field(default_factory=list)
    topics: list[TopicEntry] = Field(default_factory=list, max_length=MAX_TOPICS)


def read_story(world: World, written: Written | None) -> Story | None:
    """The pack's story, if it has one, or raises WorldError."""
    if world.format != "pack" or (path := find_file(world.folder, FILE)) is None:
        return None
    file = TomlFile(FILE, path)
    document = file.sections(Document, file.keys)
    reader = ConditionReader.of(file, world, written)
    chapters = _chapters(file, world, document)
    story = Story(
        openings={number: entry.opening for number, entry in chapters.items() if entry.opening},
        goals={number: entry.goal for number, entry in chapters.items() if entry.goal},
        secrets=_secrets(reader, document),
        endings=list(_endings(reader, document)),
        topics=[
            Topic(own.names, own.text, reader.read(own, f"topics.{number}", has_npc=False))
            for number, own in enumerate(document.topics, 1)
        ],
    )
    file.raise_faults()
    return story


def _chapters(file: TomlFile, world: World, document: Document) -> dict[int, ChapterEntry]:
    """Each section is headed by a chapter's number or name."""
    numbers = {fold(key): c.number for c in world.chapters for key in (c.name, str(c.number))}
    found: dict[int, ChapterEntry] = {}
    for key, entry in document.chapters.items():
        if (number := numbers.get(fold(key))) is None:
            file.fault(f"chapters.{key}", no_such_chapter(world))
        elif found.setdefault(number, entry) is not entry:
            file.fault(f"chapters.{key}", f"chapter {number} has two sections; join them")
    return found


def _condition(reader: ConditionReader, entry: EndingEntry | SecretEntry, path: str) -> Condition:
    """Some keys of `when` may also stand beside it."""
    beside = {key: value for key, value in entry if key in ClausesEntry.model_fields}
    condition = reader.read(entry, path, has_npc=isinstance(entry, SecretEntry))
    more = reader.clauses(ClausesEntry.model_construct(None, **beside), path)
    return replace(condition, when=condition.when + more)


def _is_empty(clauses: ClausesEntry) -> bool:
    return not any(value for _, value in clauses)


def _endings(reader: ConditionReader, document: Document) -> Iterator[Ending]:
    sections = {
        "ending": [("ending", "ending", document.ending)] if document.ending else [],
        "endings": [(id, f"endings.{id}", entry) for id, entry in document.endings.items()],
    }
    in_order = [each for key in reader.file.keys for each in sections.get(key, ())]
    reader.file.distinct((path, [id]) for id, path, _ in in_order)
    for id, path, entry in in_order:
        if not entry.after and _is_empty(entry.when):
            cause = "name the stage whose clearing ends the story, or add when"
            reader.file.fault(f"{path}.after", cause)
        yield Ending(id, entry.text, _condition(reader, entry, path))


def _secrets(reader: ConditionReader, document: Document) -> dict[str, list[Secret]]:
    file, kept = reader.file, dict[str, list[Secret]]()
    for number, entry in enumerate(document.secrets, 1):
        path = f"secrets.{number}"
        is_guarded = entry.affinity or entry.chapter or entry.quests or entry.after
        if not is_guarded and _is_empty(entry.when) and _is_empty(entry.unless):
            file.fault(path, "nothing keeps it secret; add when, such as when = { quests = 1 }")
        secret = Secret(entry.text, _condition(reader, entry, path))
        if npc := file.name("NPC", reader.world.npcs, f"{path}.npc", entry.npc):
            kept.setdefault(npc, []).append(secret)
            if len(kept[npc]) == MAX_SECRETS + 1:
                file.fault(path, f"{npc} has more than {MAX_SECRETS} secrets; join or remove some")
    return kept
