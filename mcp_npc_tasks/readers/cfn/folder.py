"""Finding the game's data folder, and reading its files and the values in them."""

import html
import json
import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import defusedxml.ElementTree

from mcp_npc_tasks.world.faults import Fault, WorldError
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH

MAX_FILE_BYTES = 64 * 2**20
_NAMES_SHOWN = 5

T = TypeVar("T")
Shape = TypeVar("Shape", dict[str, Any], list[Any])
_WHOLE = re.compile(r"(-?[0-9]{1,18})(?:\.0*)?")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def find_data_folder(path: Path) -> Path | None:
    """The data folder, given itself or the game's own or `resources` folder above it."""
    for below in (".", "data", "resources/data", "CrazyFlashNight/data"):
        folder = path / below
        # Either list will do, so that the reader can name the other as missing.
        if any(os.path.isfile(folder / part / "list.xml") for part in ("items", "stages")):  # noqa: PTH113
            return folder
    return None


class DataFolder:
    """Opens files by their path from the folder, with forward slashes.

    One that cannot be read raises WorldError; lesser faults gather in `warnings`.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.warnings: list[Fault] = []

    def warn(self, file: str, entry: str, cause: str) -> None:
        self.warnings.append(Fault(file, entry, cause))

    def warn_unknown(self, file: str, what: str, names: Collection[str]) -> None:
        """One warning for all the names, since they usually share one cause."""
        if names:
            shown = ", ".join(sorted(names)[:_NAMES_SHOWN])
            more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
            self.warn(file, "", f"left out {what} that the game data lacks: {shown}{more}")

    @contextmanager
    def dispensable(self) -> Iterator[None]:
        """Turn a fault into a warning, around files that the world can do without."""
        try:
            yield
        except WorldError as error:
            for fault in error.faults:
                self.warn(fault.file, fault.entry, f"{fault.cause}; skipped")

    def has(self, file: str) -> bool:
        # Unlike Path.is_file, this does not raise on a name that no file could have.
        return os.path.isfile(self.root / file)  # noqa: PTH113

    def path(self, file: str) -> Path:
        path = (self.root / file).resolve()
        if not path.is_relative_to(self.root):
            raise unreadable(file, "lies outside the data folder")
        return path

    def text(self, file: str) -> str:
        path = self.path(file)
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise unreadable(file, f"is larger than {MAX_FILE_BYTES // 2**20} MB")
            return path.read_text(encoding="utf-8-sig")
        except FileNotFoundError as error:
            raise unreadable(file, f"is missing from {self.root}") from error
        except OSError as error:
            raise unreadable(file, f"cannot be opened ({error.strerror})") from error
        except UnicodeDecodeError as error:
            raise unreadable(file, "is not UTF-8; save it as UTF-8") from error

    def xml(self, file: str) -> Element:
        text = self.text(file).lstrip()
        # Only a DOCTYPE can declare entities; without one the far quicker C parser is as safe.
        parser = defusedxml.ElementTree if "<!DOCTYPE" in text else ElementTree
        try:
            root: Element = parser.fromstring(text)
        except ElementTree.ParseError as error:
            raise unreadable(file, f"is not valid XML ({error})") from error
        except defusedxml.DefusedXmlException as error:
            raise unreadable(file, "declares XML entities, which are not allowed") from error
        return root

    def json(self, file: str, shape: type[Shape]) -> Shape:
        """Parse a JSON file. A blank one is an empty object or array."""
        text = self.text(file)
        try:
            # Files edited by hand have tabs and line breaks inside strings.
            value = json.loads(text, strict=False) if text.strip() else shape()
        except (ValueError, RecursionError) as error:
            raise unreadable(file, f"is not valid JSON ({error})") from error
        if not isinstance(value, shape):
            raise unreadable(file, f"is not a JSON {'object' if shape is dict else 'array'}")
        return value

    def listed(self, directory: str, tag: str, suffix: str = "") -> list[str]:
        """What the directory's list.xml names, in order and once each."""
        listing = f"{directory}/list.xml"
        files = []
        for entry in self.xml(listing).iterfind(tag):
            if name := (entry.text or "").strip().replace("\\", "/"):
                file = posixpath.normpath(posixpath.join(directory, name.removesuffix(suffix)))
                if not (self.root / file).resolve().is_relative_to(self.root):
                    raise WorldError([Fault(listing, name, "lies outside the data folder")])
                files.append(file + suffix)
        return list(dict.fromkeys(files))

    def each_listed(
        self, directory: str, tag: str, parse: Callable[[str], T], suffix: str = ""
    ) -> Iterator[tuple[str, T]]:
        """The listed files that can be parsed, of a kind that the world can do without."""
        with self.dispensable():
            for file in self.listed(directory, tag, suffix):
                with self.dispensable():
                    yield file, parse(file)


def unreadable(file: str, cause: str) -> WorldError:
    return WorldError([Fault(file, "", cause)])


def child(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def string(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def entries(value: object) -> list[Any]:
    """A list may be missing, or be written as its only entry."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def strings(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(string, entries(value)))))


def whole(value: object) -> int | None:
    match = _WHOLE.fullmatch(str(value).strip())
    return int(match[1]) if match else None


def prose(flash_html: str) -> str:
    """One plain line, from markup that may have been escaped twice."""
    return " ".join(_TAG.sub(" ", html.unescape(html.unescape(flash_html))).split())


def name_fault(name: str) -> str | None:
    """Why a quest could not use this name."""
    if not name:
        return "has no name"
    if len(name) > MAX_NAME_LENGTH:
        return f"has a name longer than {MAX_NAME_LENGTH} characters"
    if "#" in name:
        return "has # in its name, which the game's tasks read as a separator"
    return None
