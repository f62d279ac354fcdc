"""Single values as the game's files spell them."""

import html
import re
from typing import Any
from xml.etree.ElementTree import Element

from mcp_npc_tasks.world.model import MAX_NAME_LENGTH

_WHOLE = re.compile(r"(-?[0-9]{1,18})(?:\.0*)?")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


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
