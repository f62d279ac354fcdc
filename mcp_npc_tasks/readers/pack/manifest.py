"""`world.toml`: what a pack is called, how its tables are written, and its own figures."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.columns import IGNORE, TABLES, squash
from mcp_npc_tasks.readers.pack.formulas import values_in
from mcp_npc_tasks.readers.pack.selection import Conditions
from mcp_npc_tasks.readers.text_file import DEFAULT_ENCODING, find_file
from mcp_npc_tasks.readers.toml_file import TomlFile, short_for
from mcp_npc_tasks.world.faults import Unreadable, WorldError, quoted
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import MAX_LEVEL, MAX_NAME_LENGTH
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.settings import Positive, Section, Settings

FILE = "world.toml"
MAX_CHAPTERS = 100
MAX_DIFFICULTIES = 20
_ID_LENGTH = 60


def id_from(folder: Path) -> str:
    return re.sub(r"[\W_]+", "-", fold(folder.name)).strip("-")[:_ID_LENGTH] or "world"


def name_from(folder: Path) -> str:
    return "".join(filter(str.isprintable, folder.name)).strip()[:MAX_NAME_LENGTH] or "World"


def _text_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise Unreadable(f'{quoted(name)} is no encoding; try "gbk" or "utf-16"') from None
    return name


def _file_name(name: str) -> str:
    if not 0 < len(name) <= _ID_LENGTH or not name.replace("-", "").replace("_", "").isalnum():
        raise Unreadable(
            f"it names the save file, so use 1 to {_ID_LENGTH} letters, digits, - and _"
        )
    return fold(name)


def _column(name: str) -> str:
    known = dict.fromkeys(column for table in TABLES for column in table.columns)
    if name != IGNORE and name not in known:
        raise Unreadable(f'{quoted(name)} is no column; use "{IGNORE}" or {", ".join(known)}')
    return name


Name = Annotated[str, BeforeValidator(cells.name)]
Names = Annotated[tuple[str, ...], BeforeValidator(cells.names)]
Column = Annotated[str, AfterValidator(_column)]
Columns = Mapping[Annotated[str, Field(max_length=200)], Column]
Level = Annotated[int, Field(ge=1, le=MAX_LEVEL)]


class Currency(Section):
    name: Name | None = None
    price: Positive | None = None
    aliases: Names = ()
    spendable: bool = True


class OwnKind(Section):
    like: Kind = Kind.MATERIAL


def _conditions(written: object) -> object:
    """TOML takes an unquoted `quantity.min` for a table, which is flattened again here."""
    if not isinstance(written, dict):
        raise Unreadable('name a field and its value, as in { type = "foe" }')
    flat: dict[str, object] = {}
    waiting = list(written.items())
    for path, wanted in waiting:
        if isinstance(wanted, dict):
            waiting += [(f"{path}.{key}", inner) for key, inner in wanted.items()]
        elif all(isinstance(one, int | float | str) for one in values_in(wanted)):
            flat[path] = wanted
        else:
            raise Unreadable(f"{quoted(path)} takes text, a number, true, false or a list of those")
    return flat


class Entries(Section):
    """Those entries of some files that meet the conditions."""

    path: Annotated[str, Field(pattern=r"^[^\x00]+$")]
    where: Annotated[Conditions, PlainValidator(_conditions)] = Field(default_factory=dict)
    unless: Annotated[Conditions, PlainValidator(_conditions)] = Field(default_factory=dict)


class Lookup(Entries):
    """Where a field's ids are explained."""

    key: Annotated[str, Field(min_length=1)] = "id"
    each: str = ""  # the list inside an entry that stands for it


class Source(Entries):
    """Files of the game's own, read as a table or as a part of one."""

    table: Literal["items", "stages", "npcs", "targets"]
    columns: Columns = Field(default_factory=dict)
    defaults: Mapping[Column, Any] = {}
    lookups: Mapping[str, Annotated[Lookup, short_for("path")]] = {}

    @model_validator(mode="after")
    def _fits_its_table(self) -> Self:
        [known] = (table.columns for table in TABLES if table.name == self.table)
        for column in (*self.columns.values(), *self.defaults):
            if column not in (*known, IGNORE):
                raise ValueError(f"{self.table} have no {column}; use {', '.join(known)}")
        return self


def _word_alone(kind: object) -> object:
    return kind if isinstance(kind, str) else OwnKind.model_validate(kind)


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    if not 0 < len(set(map(squash, names))) == len(names) <= MAX_DIFFICULTIES:
        raise Unreadable(f"list 1 to {MAX_DIFFICULTIES} different names; put the easiest first")
    return names


class ChapterEntry(Section):
    name: Name | None = None
    min_level: Level | None = None
    max_level: Level | None = None
    after: str | list[str] = ""


class Manifest(Section):
    id: Annotated[str, AfterValidator(_file_name)] | None = None
    name: Name | None = None
    description: Annotated[str, BeforeValidator(cells.prose)] = ""
    language: Annotated[Language, PlainValidator(lambda tag: Language(str(tag)))] = Language.EN
    encoding: Annotated[str, AfterValidator(_text_encoding)] = DEFAULT_ENCODING
    thousands_separator: Literal[",", "."] | None = None
    price_units: Mapping[str, Positive] = {}
    columns: Columns = Field(default_factory=dict)
    files: list[Source] = Field(default_factory=list)
    difficulties: Annotated[Names, AfterValidator(_distinct)] = ()
    kinds: Mapping[Name, Annotated[str | OwnKind, PlainValidator(_word_alone)]] = {}
    currencies: Mapping[Name, Annotated[Currency, short_for("name")]] = {}
    chapters: list[ChapterEntry] = Field(default_factory=list, max_length=MAX_CHAPTERS)


def read_manifest(folder: Path) -> tuple[Manifest, dict[str, Any], TomlFile]:
    """The pack's own keys, the sections that it lays over the default settings, and the file."""
    file = TomlFile(FILE, find_file(folder, FILE), [*Manifest.model_fields, "journal"])
    known = [*Manifest.model_fields, *Settings.model_fields]
    for key in file.keys:
        if key not in known:
            file.fault(key, file.unknown_key(key, known))
    own = {key: value for key, value in file.keys.items() if key in Manifest.model_fields}
    figures = {key: value for key, value in file.keys.items() if key in Settings.model_fields}
    manifest = file.sections(Manifest, own)
    # Without one of these, every row of a table would seem to be at fault.
    if file.unread & Manifest.model_fields.keys() - {"id", "name", "description"}:
        raise WorldError(file.report.faults)
    return manifest, figures, file
