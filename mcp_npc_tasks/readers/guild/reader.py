"""Reading guild.toml: the shape of each entry, and the guilds built from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.readers.conditions import Name, words
from mcp_npc_tasks.readers.pack.manifest import Level
from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.readers.toml_file import TomlFile, TomlTable, shipped_toml, short_for
from mcp_npc_tasks.steps.checklist import handing_in_fault, resolve_line
from mcp_npc_tasks.world import guild as model
from mcp_npc_tasks.world.guild import DAY, HOUR, Guild, Guilds, Job, Ladder, Posting, Rarity
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.step import Step

MAX_ENTRIES = 200
FILE = "guild.toml"
E = TypeVar("E", bound=TomlTable)


def _switch(value: object) -> object:
    if value is True:
        raise ValueError("write a number, or false to switch it off")
    return None if value is False else value


Gold = Annotated[int, Field(ge=0, le=model.MAX_REWARD)]
Hours = Annotated[float, Field(ge=0.01, le=model.MAX_SPAN // model.HOUR)]
Days = Annotated[float, Field(ge=0.01, le=model.MAX_SPAN // model.DAY)]
Rest = Annotated[float, Field(ge=0, le=model.MAX_SPAN // model.HOUR)]
Tables = Annotated[list[dict[str, Any]], Field(max_length=MAX_ENTRIES)]


class Document(TomlTable):
    rarities: Tables = Field(default_factory=list)
    guilds: Tables = Field(default_factory=list)
    purses: dict[str, Gold] = Field(default_factory=dict)
    postings: Tables = Field(default_factory=list)


class RarityEntry(TomlTable):
    name: Name
    aliases: tuple[Name, ...] = ()
    from_reward: Gold = 0
    from_level: Level = 1


class GuildEntry(TomlTable):
    name: Name
    aliases: tuple[Name, ...] = ()
    lead: Name | None = None
    lead_player: Name | None = None
    approval: bool
    checkpoint_hours: Hours
    review_hours: Hours
    contest_review_hours: Hours
    rework_timeout: bool
    dispute_timeout_days: Annotated[Days | None, BeforeValidator(_switch)]


class LineEntry(TomlTable):
    text: Annotated[str, words(model.MAX_LINE)] | None = None
    stage: Name | None = None
    difficulty: Name | None = None
    item: Name | None = None
    action: Name | None = None
    target: Name | None = None
    count: Annotated[Gold, Field(ge=1)] | None = None


class PostingEntry(TomlTable):
    npc: Name
    guild: Name | None = None
    template: Annotated[model.Template, BeforeValidator(lambda word: fold(str(word)))]
    title: Annotated[str, words(model.MAX_TITLE)]
    brief: Annotated[str, words(model.MAX_BRIEF, shortest=0)] = ""
    checklist: Annotated[
        list[Annotated[LineEntry, short_for("text")]],
        Field(min_length=1, max_length=model.MAX_LINES),
    ]
    reward: Annotated[Gold, Field(ge=1)]
    deadline_hours: Hours
    repeat_after_hours: Annotated[Rest | None, BeforeValidator(_switch)]
    id: Name | None = None
    aliases: tuple[Annotated[str, words(model.MAX_TITLE)], ...] = ()


def read_guilds(world: World) -> Guilds | None:
    """Read guild.toml, or raise WorldError. Where the game keeps the purse, there is no board."""
    if not world.keeps_journal:
        return None
    file = TomlFile(FILE, find_file(world.folder, FILE))
    guilds = _Reader(world, shipped_toml(__package__), file).read()
    file.raise_faults()
    return guilds


@dataclass
class _Reader:
    world: World
    defaults: Mapping[str, Any]
    file: TomlFile

    def read(self) -> Guilds:
        document = self.file.sections(Document, self.file.keys)
        names = self.defaults["names"][self.world.content_language.either("en", "zh")]
        ladder = self._ladder(document.rarities or [{"name": names["rarity"]}])
        guilds = Index(self._guilds(document.guilds or [{"name": names["guild"]}], ladder))
        purses = {
            npc: gold
            for name, gold in document.purses.items()
            if (npc := self.file.name("NPC", self.world.npcs, f"purses.{name}", name))
        }
        postings: dict[str, Posting] = {}
        for where, entry in self._each(PostingEntry, "posting", document.postings):
            posting = self._posting(where, entry, guilds, purses)
            if posting.id and posting.id in (other.id for other in postings.values()):
                self.file.fault(f"{where}.id", "another posting has this id; change one")
            if postings.setdefault(posting.key, posting) is not posting:
                self.file.fault(f"{where}.title", "this NPC has another of this title; rename one")
        return Guilds(guilds, purses, postings)

    def _ladder(self, tables: Tables) -> Ladder:
        fault, rarities = self.file.fault, list[Rarity]()
        for where, entry in self._each(RarityEntry, "rarity", tables, "rarities"):
            if where == "rarities.1" and (entry.from_reward > 1 or entry.from_level > 1):
                fault(where, "the first rarity is for every reward and level; drop from_*")
            elif rarities and entry.from_reward <= rarities[-1].from_reward:
                fault(f"{where}.from_reward", "make it higher than that of the one before")
            elif rarities and entry.from_level < rarities[-1].from_level:
                fault(f"{where}.from_level", "it is lower than that of the one before")
            rarities.append(entry.as_a(Rarity))
        return Ladder(rarities)

    def _guilds(self, tables: Tables, ladder: Ladder) -> Iterator[Guild]:
        for where, entry in self._each(GuildEntry, "guild", tables):
            if entry.approval and not (entry.lead or entry.lead_player):
                self.file.fault(
                    f"{where}.approval", "nobody could approve; add lead or lead_player"
                )
            if entry.lead and entry.lead_player:
                self.file.fault(where, "a guild has one lead; keep lead or lead_player")
            days = entry.dispute_timeout_days
            yield entry.as_a(
                Guild,
                ladder=ladder,
                lead_npc=self.file.name("NPC", self.world.npcs, f"{where}.lead", entry.lead),
                checkpoint_interval=round(entry.checkpoint_hours * HOUR),
                review_windows={
                    "piecework": round(entry.review_hours * HOUR),
                    "contest": round(entry.contest_review_hours * HOUR),
                },
                dispute_timeout=None if days is None else round(days * DAY),
            )

    def _posting(
        self, where: str, entry: PostingEntry, guilds: Index[Guild], purses: Mapping[str, int]
    ) -> Posting:
        npc = self.file.name("NPC", self.world.npcs, f"{where}.npc", entry.npc)
        if npc and entry.reward > (purse := purses.get(npc, 0)):
            self.file.fault(f"{where}.reward", f"{npc} has {purse}; give them more under [purses]")
        guild = self.file.name("guild", guilds, f"{where}.guild", entry.guild)
        checklist = tuple(
            self._line(f"{where}.checklist.{number}", line)
            for number, line in enumerate(entry.checklist, 1)
        )
        if fault := handing_in_fault(self.world, checklist, entry.template == "contest"):
            self.file.fault(f"{where}.checklist", f"{fault.message} {fault.fix}")
        home = guild or next(iter(guilds), "")
        rest = entry.repeat_after_hours
        return Posting(
            npc or entry.npc,
            Job(home, entry.template, entry.title, entry.brief, checklist, entry.reward),
            span=round(entry.deadline_hours * HOUR),
            rest=None if rest is None else round(rest * HOUR),
            id=entry.id or "",
            aliases=entry.aliases,
        )

    def _line(self, where: str, entry: LineEntry) -> Step | str:
        difficulties = self.world.difficulties
        difficulty = difficulties.find(entry.difficulty or "")
        if entry.difficulty and not difficulty:
            self.file.fault(f"{where}.difficulty", f"use {', '.join(difficulties.labels.values())}")
        written = {"stage_name": entry.stage, "item_name": entry.item, "difficulty": difficulty}
        line = resolve_line(self.world, entry.model_dump() | written)
        if isinstance(line, Violation):
            self.file.fault(where, f"{line.message} {line.fix}")
            return ""
        return line

    def _each(
        self, shape: type[E], noun: str, tables: Tables, section: str = ""
    ) -> Iterator[tuple[str, E]]:
        names: set[str] = set()
        for number, table in enumerate(tables, 1):
            where = f"{section or noun + 's'}.{number}"
            if entry := self.file.table(shape, {**self.defaults.get(noun, {}), **table}, where):
                if (name := fold(getattr(entry, "name", where))) in names:
                    self.file.fault(f"{where}.name", f"another {noun} has this name; rename one")
                names.add(name)
                yield where, entry
