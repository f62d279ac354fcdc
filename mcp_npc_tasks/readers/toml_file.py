"""Reading any of a world's TOML files, with each fault worded and placed in one way."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from mcp_npc_tasks.readers.bounded import parse_bounded
from mcp_npc_tasks.readers.text_file import DEFAULT_ENCODING, read_text
from mcp_npc_tasks.world.faults import Fault, Report, Unreadable, WorldError, quoted
from mcp_npc_tasks.world.names import Index, T, fold

BELONGS_AT_THE_TOP = "this key belongs at the top of the file; move it above the first [section]"
# tomllib's memory grows with the square of a key's parts. Below this, a process is not worth it.
_HARMLESS_DOTS = 2_000

D = TypeVar("D")
M = TypeVar("M", bound=BaseModel)
Keys = Mapping[str, Any]


class TomlTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def as_a(self, kind: type[D], **resolved: object) -> D:
        """A dataclass made of this table's keys of the same names, and of what is `resolved`."""
        wanted = kind.__annotations__
        return kind(**{key: value for key, value in self if key in wanted} | resolved)


def short_for(key: str) -> BeforeValidator:
    """Lets a text stand for a table that has only this key."""
    return BeforeValidator(lambda given: {key: given} if isinstance(given, str) else given)


def shipped_toml(package: str, name: str = "defaults.toml") -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath(name).read_text(encoding="utf-8"))


class TomlFile:
    """A file's keys, and a report of the faults found as they are checked and looked up."""

    def __init__(self, name: str, path: Path | None, top_keys: Collection[str] = ()) -> None:
        """Parse the file, or raise WorldError. With no path it is empty."""
        self._name, self._top_keys = name, top_keys
        self.keys = _parse(name, path) if path else {}
        self.report = Report()
        self.unread: set[str] = set()  # sections at fault, in which no name can be looked up

    def fault(self, path: str, cause: str) -> None:
        self.report.fault(self._name, path, cause)

    def raise_faults(self) -> None:
        if self.report.faults:
            raise WorldError(self.report.faults)

    def table(self, shape: type[M], keys: Keys, path: str) -> M | None:
        """The table at `path` as a `shape`, or None once its faults are reported."""
        try:
            return shape.model_validate(keys)
        except ValidationError as error:
            self._explain(error, shape, path)
            return None

    def sections(self, shape: type[M], keys: Keys, build: Callable[[Keys], M] | None = None) -> M:
        """Top-level keys as a `shape`, without those at fault, so that reading can go on."""
        build = build or shape.model_validate
        try:
            return build(keys)
        except ValidationError as error:
            self._explain(error, shape)
            faulty = {str(key) for problem in error.errors() for key in problem["loc"][:1]}
        faulty = faulty & keys.keys() or set(keys)
        self.unread |= faulty
        sound = {key: value for key, value in keys.items() if key not in faulty}
        return self.sections(shape, sound, build) if sound else build({})

    def unknown_key(self, key: str, known: Collection[str]) -> str:
        """Why a key cannot stand in a table that takes the `known` ones."""
        if key in self._top_keys:
            return BELONGS_AT_THE_TOP
        hint = self.report.nearest(key, known)
        return f"there is no such setting{hint}; remove it, or use one of {', '.join(known)}"

    def _explain(self, error: ValidationError, shape: type[BaseModel], *path: str) -> None:
        for problem in error.errors():
            # Entries of a list are counted from 1, as their writer counts them.
            steps = [*path, *(str(s + 1) if isinstance(s, int) else s for s in problem["loc"])]
            steps = [step for step in steps if step != "[key]"]
            self.fault(".".join(steps), self._cause(problem, shape, steps))

    def _cause(self, problem: ErrorDetails, shape: type[BaseModel], steps: Sequence[str]) -> str:
        message = problem["msg"].removeprefix("Value error, ")
        holder = _shape_at(shape, problem["loc"][:-1])
        match problem["type"]:
            case "missing":
                return "this key is needed; add it"
            case "value_error":
                return message
            case "extra_forbidden":
                known = [field.alias or name for name, field in holder.model_fields.items()]
                return self.unknown_key(steps[-1], known)
            case "list_type" if len(steps) == 1:
                return f"start each entry with [[{steps[0]}]], in double brackets"
            case "dict_type" if _shape_at(shape, problem["loc"]) is not holder:
                return f"give each a section under its own name, as in [{'.'.join(steps)}.NAME]"
        return f"{quoted(problem['input'])} does not fit: {message[0].lower()}{message[1:]}"

    def find(self, noun: str, among: Index[T], path: str, name: str) -> T | None:
        """The entry that a name at `path` means, or None once that is reported."""
        found = among.find(name)
        if found is None and f"{noun}s" not in self.unread:
            self.fault(path, f"{self.report.no_such(noun, name, among)}; correct it or add it")
        return found

    def name(self, noun: str, among: Index[T], path: str, name: str | None) -> str | None:
        found = self.find(noun, among, path, name) if name else None
        return found.name if found else None

    def names(self, noun: str, among: Index[T], path: str, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(exact for name in names if (exact := self.name(noun, among, path, name)))

    def values(
        self, noun: str, among: Index[T], path: str, values: Mapping[str, int]
    ) -> dict[str, int]:
        named = ((self.name(noun, among, path, name), value) for name, value in values.items())
        return {name: value for name, value in named if name}

    def placeholders(self, path: str, texts: Iterable[str], known: Collection[str]) -> None:
        """Report whatever stands in braces in these texts, and is not one of the `known`."""
        used = {name for text in texts for name in re.findall(r"\{([^{}]*)\}", text)}
        for name in sorted(used.difference(known)):
            hint, choices = self.report.nearest(name, known), ", ".join(f"{{{k}}}" for k in known)
            self.fault(path, f"{{{name[:40]}}} is no placeholder here{hint}; use {choices}")

    def distinct(self, named: Iterable[tuple[str, Iterable[str]]]) -> None:
        """Report each spelling that means two entries, given each entry's path and spellings."""
        owners: dict[str, str] = {}
        for path, spellings in named:
            for spelling in spellings:
                if (owner := owners.setdefault(fold(spelling), path)) != path:
                    self.fault(path, f"{quoted(spelling)} also means {owner}; rename one of them")


def _parse(name: str, path: Path) -> dict[str, Any]:
    try:
        text = read_text(path, DEFAULT_ENCODING, "save it as UTF-8")
        if text.count(".") <= _HARMLESS_DOTS:
            return tomllib.loads(text)
        content, advice = text.encode(), "shorten the keys that have many dotted parts"
        return dict(parse_bounded("toml", content, len(content), advice))
    except Unreadable as error:
        cause = str(error)
    except OSError as error:
        cause = f"the file cannot be opened: {error.strerror}"
    except (ValueError, RecursionError) as error:
        cause = f'this is not TOML: {error}; write key = "text in straight quotes", one a line'
    raise WorldError([Fault(name, "", cause)])


def _shape_at(shape: type[BaseModel], location: Iterable[str | int]) -> type[BaseModel]:
    """The innermost model on the way to a location."""
    for step in location:
        field = shape.model_fields.get(str(step))
        types: list[Any] = [field.annotation] if field else []
        for inner in types:
            types += get_args(inner)
            if isinstance(inner, type(BaseModel)) and issubclass(inner, BaseModel):
                shape = inner
    return shape
