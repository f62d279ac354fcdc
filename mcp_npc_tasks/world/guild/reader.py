"""Reading guild.toml."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.guild import entries
from mcp_npc_tasks.world.guild.checklist import BadLine, resolve_line
from mcp_npc_tasks.world.guild.model import (
    DAY,
    HOUR,
    Guild,
    Guilds,
    Ladder,
    Line,
    Posting,
    Rarity,
    Terms,
)
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import Index, T, fold
from mcp_npc_tasks.world.pack.report import Report, quoted
from mcp_npc_tasks.world.pack.toml_file import read_toml

FILE = "guild.toml"
E = TypeVar("E", bound=entries.Entry)
Tables = Sequence[Mapping[str, Any]]


def read_guilds(world: World) -> Guilds | None:
    """Raises WorldError with every fault. Where the game keeps the purse, there is no board."""
    if not world.keeps_journal:
        return None
    text = files(__package__).joinpath("defaults.toml").read_text(encoding="utf-8")
    reader = _Reader(world, tomllib.loads(text))
    guilds = reader.read(_parse(world))
    if reader.report.faults:
        raise WorldError(reader.report.faults)
    return guilds


def _parse(world: World) -> dict[str, Any]:
    path = next((path for path in world.folder.glob("*") if path.name.lower() == FILE), None)
    return read_toml(path) if path else {}


@dataclass
class _Reader:
    world: World
    defaults: Mapping[str, Any]
    report: Report = field(default_factory=Report)

    def read(self, written: Mapping[str, Any]) -> Guilds:
        # A section at a time, so that a fault in one does not hide those in the rest.
        sound = {k: v for k, v in written.items() if self._shaped(entries.Document, "", {k: v})}
        document = entries.Document.model_validate(sound)
        names = self.defaults["names"][self.world.content_language]
        ladder = self._ladder(document.rarities or [{"name": names["rarity"]}])
        guilds = Index(self._guilds(document.guilds or [{"name": names["guild"]}], ladder))
        purses = {
            npc: gold
            for name, gold in document.purses.items()
            if (npc := self._name(f"purses.{name}", "NPC", self.world.npcs, name))
        }
        postings: dict[str, Posting] = {}
        for where, entry in self._each(entries.PostingEntry, "posting", document.postings):
            posting = self._posting(where, entry, guilds, purses)
            if postings.setdefault(posting.key, posting) is not posting:
                self._fault(f"{where}.title", "this NPC has another of this title; rename one")
        return Guilds(guilds, purses, postings)

    def _ladder(self, tables: Tables) -> Ladder:
        rarities: list[Rarity] = []
        for where, entry in self._each(entries.RarityEntry, "rarity", tables, "rarities"):
            if where == "rarities.1" and (entry.from_reward > 1 or entry.from_level > 1):
                self._fault(where, "the first rarity is for every reward and level; drop from_*")
            elif rarities and entry.from_reward <= rarities[-1].from_reward:
                self._fault(f"{where}.from_reward", "make it higher than that of the one before")
            elif rarities and entry.from_level < rarities[-1].from_level:
                self._fault(f"{where}.from_level", "it is lower than that of the one before")
            rarities.append(Rarity(entry.name, entry.from_reward, entry.from_level, entry.aliases))
        return Ladder(rarities)

    def _guilds(self, tables: Tables, ladder: Ladder) -> Iterator[Guild]:
        for where, entry in self._each(entries.GuildEntry, "guild", tables):
            if entry.approval and not (entry.lead or entry.lead_player):
                self._fault(f"{where}.approval", "nobody could approve; add lead or lead_player")
            if entry.lead and entry.lead_player:
                self._fault(where, "a guild has one lead; keep lead or lead_player")
            days = entry.dispute_timeout_days
            yield Guild(
                name=entry.name,
                ladder=ladder,
                lead_npc=entry.lead
                and self._name(f"{where}.lead", "NPC", self.world.npcs, entry.lead),
                lead_player=entry.lead_player,
                approval=entry.approval,
                checkpoint_interval=round(entry.checkpoint_hours * HOUR),
                review_windows={
                    "piecework": round(entry.review_hours * HOUR),
                    "contest": round(entry.contest_review_hours * HOUR),
                },
                rework_timeout=entry.rework_timeout,
                dispute_timeout=None if days is None else round(days * DAY),
                aliases=entry.aliases,
            )

    def _posting(
        self,
        where: str,
        entry: entries.PostingEntry,
        guilds: Index[Guild],
        purses: Mapping[str, int],
    ) -> Posting:
        npc = self._name(f"{where}.npc", "NPC", self.world.npcs, entry.npc)
        if npc and entry.reward > (purse := purses.get(npc, 0)):
            self._fault(f"{where}.reward", f"{npc} has {purse}; give them more under [purses]")
        guild = entry.guild and self._name(f"{where}.guild", "guild", guilds, entry.guild)
        checklist = tuple(
            self._line(f"{where}.checklist.{number}", line)
            for number, line in enumerate(entry.checklist, 1)
        )
        home = guild or next(iter(guilds), "")
        rest = entry.repeat_after_hours
        return Posting(
            npc or entry.npc,
            Terms(home, entry.template, entry.title, entry.brief, checklist, entry.reward),
            span=round(entry.deadline_hours * HOUR),
            rest=None if rest is None else round(rest * HOUR),
        )

    def _line(self, where: str, entry: entries.LineEntry) -> Line:
        difficulties = self.world.difficulties
        difficulty = difficulties.find(entry.difficulty or "")
        if entry.difficulty and not difficulty:
            self._fault(f"{where}.difficulty", f"use {', '.join(difficulties.labels.values())}")
        written = Line(entry.text, entry.stage, difficulty, entry.item, entry.count)
        line = resolve_line(self.world, written)
        if isinstance(line, BadLine):
            self._fault(where, f"{line.cause[0]} {line.fix[0]}")
            return written
        return line

    def _each(
        self, shape: type[E], noun: str, tables: Tables, section: str = ""
    ) -> Iterator[tuple[str, E]]:
        names: set[str] = set()
        for number, table in enumerate(tables, 1):
            where = f"{section or noun + 's'}.{number}"
            if entry := self._shaped(shape, where, {**self.defaults.get(noun, {}), **table}):
                if (name := fold(getattr(entry, "name", where))) in names:
                    self._fault(f"{where}.name", f"another {noun} has this name; rename one")
                names.add(name)
                yield where, entry

    def _shaped(self, shape: type[E], where: str, table: Mapping[str, Any]) -> E | None:
        try:
            return shape.model_validate(table)
        except ValidationError as error:
            for problem in error.errors():
                steps = (step + 1 if isinstance(step, int) else step for step in problem["loc"])
                path = ".".join(map(str, (where, *steps))).lstrip(".")
                self._fault(path, self._cause(shape, problem))
            return None

    def _cause(self, shape: type[entries.Entry], problem: ErrorDetails) -> str:
        if problem["type"] == "missing":
            return "this key is needed; add it"
        if problem["type"] == "extra_forbidden":
            keys = (entries.LineEntry if len(problem["loc"]) > 1 else shape).model_fields
            return f"there is no such key here; use {', '.join(keys)}"
        if problem["type"] == "list_type" and shape is entries.Document:
            return f"start each entry with [[{problem['loc'][0]}]], in double brackets"
        message = problem["msg"].removeprefix("Value error, ")
        return f"{quoted(problem['input'])} does not fit: {message[0].lower()}{message[1:]}"

    def _name(self, where: str, noun: str, among: Index[T], name: str) -> str | None:
        if found := among.find(name):
            return found.name
        self._fault(where, f"there is no {noun} {quoted(name)}{self.report.nearest(name, among)}")
        return None

    def _fault(self, where: str, cause: str) -> None:
        self.report.fault(FILE, where, cause)
