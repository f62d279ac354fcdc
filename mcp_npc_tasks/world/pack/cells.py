"""What a cell says: a name, prose, a list, yes or no. Numbers are in `numbers`."""

import datetime
import re
from collections.abc import Callable

from mcp_npc_tasks.world.model import MAX_NAME_LENGTH
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.pack.limits import MAX_TEXT_LENGTH
from mcp_npc_tasks.world.pack.report import Unreadable, quoted

_PADDING = " \t\r\n\xa0\u3000\u200b\ufeff"
# With the characters that reorder a line, and the halves of a pair that JSON can leave alone.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SEPARATOR = re.compile(r"[;；|｜、\n]")
_COMMA = re.compile(r"[,，]")
_FORMULA_ERROR = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!|NAME\?)")
_NOTHING = frozenset(["", "-", "–", "—", "n/a", "na", "null", "none", "无"])
_YES = frozenset(["yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "√", "是", "真"])
_NO = frozenset(["no", "n", "false", "f", "0", "0.0", "否", "不是", "假"])


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip(_PADDING))


def says_nothing(cell: object) -> bool:
    return cell.strip(_PADDING).lower() in _NOTHING if isinstance(cell, str) else cell in (None, [])


def text(cell: object) -> str:
    if isinstance(cell, str):
        if cell[:1] == "#" and _FORMULA_ERROR.fullmatch(cell):
            raise Unreadable(f"{cell} is a formula's error; repair the formula")
        return cell.strip(_PADDING)
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, int | float):
        return str(cell)
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        raise Unreadable(f"{cell} is a date or time; format the cell as text and type it again")
    raise Unreadable(f"{quoted(cell)} is not a single value; write one word or number")


def prose(cell: object) -> str:
    written = text(cell).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return _checked(written, MAX_TEXT_LENGTH)


def name(cell: object) -> str:
    written = _checked(text(cell), MAX_NAME_LENGTH)
    if "\n" in written or "\t" in written:
        raise Unreadable(f"{quoted(written)} holds a line break or a tab; remove it")
    if not (tidy := " ".join(written.split())):
        raise Unreadable("it is empty; write a name, or remove the entry")
    return tidy


def names(cell: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name(part) for part in parts(cell)))


def flag(cell: object) -> bool:
    word = fold(text(cell))
    if word not in _YES and word not in _NO:
        raise Unreadable(f"{quoted(cell)} is neither yes nor no; write one of the two")
    return word in _YES


def parts(cell: object, is_known: Callable[[str], bool] | None = None) -> list[str]:
    """The entries of a list. A comma may be part of a name, so it separates only what is not a
    known name or, where any name will do, only in a cell that has no other separator."""
    if isinstance(cell, dict):
        return [f"{key}:{text(count)}" for key, count in cell.items()]
    if isinstance(cell, list):
        return [_json_entry(entry) for entry in cell if not is_blank(entry)]
    whole = text(cell)
    if is_known and is_known(whole):
        return [whole]
    pieces = _SEPARATOR.split(whole)
    if is_known:
        pieces = [
            p for piece in pieces for p in ([piece] if is_known(piece) else _COMMA.split(piece))
        ]
    elif len(pieces) == 1:
        pieces = _COMMA.split(whole)
    return [piece.strip(_PADDING) for piece in pieces if not is_blank(piece)]


def _json_entry(entry: object) -> str:
    if isinstance(entry, dict):
        for key in ("item_name", "item", "name"):
            if entry.keys() - {"count"} == {key}:
                return f"{text(entry[key])}:{text(entry.get('count', 1))}"
    return text(entry)


def _checked(written: str, longest: int) -> str:
    if len(written) > longest:
        raise Unreadable(f"{quoted(written)} has {len(written):,} characters; keep to {longest:,}")
    if control := _CONTROL.search(written):
        code = f"U+{ord(control[0]):04X}"
        raise Unreadable(f"{quoted(written)} holds the control character {code}; remove it")
    return written
