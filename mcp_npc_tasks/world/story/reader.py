"""Reading story.toml."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from mcp_npc_tasks.world.conditions import Clause, Condition
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, World
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.settings import MAX_AFFINITY
from mcp_npc_tasks.world.story.model import Ending, Secret, Story
from mcp_npc_tasks.world.text_file import find_file
from mcp_npc_tasks.world.toml_file import TomlFile, TomlTable

FILE = "story.toml"
MAX_SECRETS = 12  # of one NPC


def _words(longest: int) -> Any:
    return StringConstraints(
        strip_whitespace=True, min_length=1, max_length=longest, pattern="^[^\0]*$"
    )


Passage = Annotated[str, _words(2000), AfterValidator(lambda text: text.replace("\r\n", "\n"))]
Name = Annotated[str, _words(MAX_NAME_LENGTH)]
Stages = Annotated[
    tuple[Name, ...],
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    Field(max_length=20),
]


class ChapterEntry(TomlTable):
    opening: Passage = ""
    goal: Annotated[str, _words(300)] = ""


class EndingEntry(TomlTable):
    text: Passage
    after: Stages


class SecretEntry(TomlTable):
    npc: Name
    text: Annotated[str, _words(600)]
    affinity: Annotated[int, Field(ge=0, le=MAX_AFFINITY)] = 0
    chapter: Annotated[int, Field(ge=0)] = 0
    quests: Annotated[int, Field(ge=0, le=1000)] = 0
    after: Stages = ()


class Document(TomlTable):
    chapters: dict[str, ChapterEntry] = Field(default_factory=dict)
    ending: EndingEntry | None = None
    secrets: list[SecretEntry] = Field(default_factory=list)


def read_story(world: World) -> Story | None:
    """The pack's story, if it has one, or raises WorldError."""
    if world.format != "pack" or (path := find_file(world.folder, FILE)) is None:
        return None
    file = TomlFile(FILE, path)
    document = file.sections(Document, file.keys)
    chapters = _chapters(file, world, document)
    story = Story(
        openings={number: entry.opening for number, entry in chapters.items() if entry.opening},
        goals={number: entry.goal for number, entry in chapters.items() if entry.goal},
        secrets=_secrets(file, world, document),
        endings=[_ending(file, world, document.ending)] if document.ending else [],
    )
    file.raise_faults()
    return story


def _chapters(file: TomlFile, world: World, document: Document) -> dict[int, ChapterEntry]:
    """Each section is headed by a chapter's number or name."""
    numbers = {fold(key): c.number for c in world.chapters for key in (c.name, str(c.number))}
    found: dict[int, ChapterEntry] = {}
    for key, entry in document.chapters.items():
        if (number := numbers.get(fold(key))) is None:
            file.fault(f"chapters.{key}", _no_such_chapter(world))
        elif found.setdefault(number, entry) is not entry:
            file.fault(f"chapters.{key}", f"chapter {number} has two sections; join them")
    return found


def _no_such_chapter(world: World) -> str:
    return f"there is no such chapter; use 1 to {len(world.chapters)}, or add it to world.toml"


def _ending(file: TomlFile, world: World, entry: EndingEntry) -> Ending:
    if not entry.after:
        file.fault("ending.after", "name the stage whose clearing ends the story")
    after = file.names("stage", world.stages, "ending.after", entry.after)
    return Ending("ending", entry.text, Condition(tuple(Clause("after", name) for name in after)))


def _secrets(file: TomlFile, world: World, document: Document) -> dict[str, list[Secret]]:
    kept: dict[str, list[Secret]] = {}
    for number, entry in enumerate(document.secrets, 1):
        path = f"secrets.{number}"
        if not (entry.affinity or entry.chapter or entry.quests or entry.after):
            file.fault(path, "nothing keeps it secret; add affinity, chapter, quests or after")
        if entry.chapter > len(world.chapters):
            file.fault(f"{path}.chapter", _no_such_chapter(world))
        after = file.names("stage", world.stages, f"{path}.after", entry.after)
        if npc := file.name("NPC", world.npcs, f"{path}.npc", entry.npc):
            when = (
                Clause("affinity", figure=entry.affinity),
                Clause("chapter", figure=entry.chapter),
                Clause("quests", figure=entry.quests),
                *(Clause("after", name) for name in after),
            )
            secret = Secret(entry.text, Condition(when))
            kept.setdefault(npc, []).append(secret)
            if len(kept[npc]) == MAX_SECRETS + 1:
                file.fault(path, f"{npc} has more than {MAX_SECRETS} secrets; join or remove some")
    return kept
