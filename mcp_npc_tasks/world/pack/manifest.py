"""`world.toml`: what a pack is called, how its tables are written, and its own figures."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_core import ErrorDetails

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import MAX_LEVEL, MAX_NAME_LENGTH
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.pack import cells
from mcp_npc_tasks.world.pack.columns import TABLES
from mcp_npc_tasks.world.pack.limits import MAX_CHAPTERS
from mcp_npc_tasks.world.pack.report import Report, Unreadable, quoted
from mcp_npc_tasks.world.pack.text import DEFAULT_ENCODING
from mcp_npc_tasks.world.pack.toml_file import key_path, read_toml
from mcp_npc_tasks.world.settings import Positive, Section, Settings

FILE = "world.toml"
IGNORE = "ignore"
_ID_LENGTH = 60

T = TypeVar("T")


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


def _primary_tag(language: object) -> object:
    return (
        language.lower().replace("_", "-").split("-")[0] if isinstance(language, str) else language
    )


Name = Annotated[str, BeforeValidator(cells.name)]
Names = Annotated[tuple[str, ...], BeforeValidator(cells.names)]
Level = Annotated[int, Field(ge=1, le=MAX_LEVEL)]


class Currency(Section):
    name: Name | None = None
    price: Positive | None = None
    aliases: Names = ()


def _name_alone(currency: object) -> object:
    return {"name": currency} if isinstance(currency, str) else currency


class ChapterEntry(Section):
    name: Name | None = None
    min_level: Level | None = None
    max_level: Level | None = None
    after: str | list[str] = ""


class Manifest(Section):
    id: Annotated[str, AfterValidator(_file_name)] | None = None
    name: Name | None = None
    description: Annotated[str, BeforeValidator(cells.prose)] = ""
    language: Annotated[Language, BeforeValidator(_primary_tag)] = Language.EN
    encoding: Annotated[str, AfterValidator(_text_encoding)] = DEFAULT_ENCODING
    thousands_separator: Literal[",", "."] | None = None
    price_units: Mapping[str, Positive] = {}
    columns: Mapping[str, Annotated[str, AfterValidator(_column)]] = {}
    kinds: Mapping[str, Kind] = {}
    currencies: Mapping[
        Literal["gold", "xp", "k_points", "skill_points"],
        Annotated[Currency, BeforeValidator(_name_alone)],
    ] = {}
    chapters: list[ChapterEntry] = Field(default_factory=list, max_length=MAX_CHAPTERS)


def read_manifest(path: Path | None, report: Report) -> tuple[Manifest, dict[str, Any]]:
    """The pack's own keys, and the sections that it lays over the default settings."""
    document = read_toml(path) if path else {}
    known = [*Manifest.model_fields, *Settings.model_fields]
    for key in document:
        if key not in known:
            hint = report.nearest(key, known)
            report.fault(FILE, key, f"there is no such setting{hint}; correct or remove it")
    own = {key: value for key, value in document.items() if key in Manifest.model_fields}
    figures = {key: value for key, value in document.items() if key in Settings.model_fields}
    return validated(Manifest.model_validate, own, report), figures


def validated(build: Callable[[dict[str, Any]], T], keys: dict[str, Any], report: Report) -> T:
    """Report the keys at fault and go on without them, to find the faults in the tables too."""
    try:
        return build(keys)
    except ValidationError as error:
        problems = error.errors()
    for problem in problems:
        report.fault(FILE, key_path(problem), cause_of(problem, report))
    faulty = {problem["loc"][0] for problem in problems}
    return build({key: value for key, value in keys.items() if key not in faulty})


def cause_of(problem: ErrorDetails, report: Report) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        return "this key is needed; add it"
    if problem["type"] == "value_error":
        return message
    if problem["type"] != "extra_forbidden":
        return f"{quoted(problem['input'])} does not fit: {message[0].lower()}{message[1:]}"
    key = str(problem["loc"][-1])
    if key in Manifest.model_fields or key == "journal":
        return "this key belongs at the top of the file; move it above the first [section]"
    sections = Section.__subclasses__()
    keys = {field.alias or name for kind in sections for name, field in kind.model_fields.items()}
    hint = report.nearest(key, sorted(keys - {key}))
    return f"this section has no such setting{hint}; correct or remove it"
