"""Reading a pack's text files."""

from pathlib import Path

from mcp_npc_tasks.world.pack.limits import check_size
from mcp_npc_tasks.world.pack.report import Unreadable

DEFAULT_ENCODING = "utf-8-sig"


def read_text(path: Path, encoding: str, advice: str) -> str:
    check_size(path.stat().st_size)
    try:
        text = path.read_text(encoding=encoding)
    except UnicodeError:
        raise Unreadable(
            f"the file is not {encoding.removesuffix('-sig')} text; {advice}"
        ) from None
    if "\0" in text:
        raise Unreadable(f"the file holds NUL characters, as UTF-16 does; {advice}")
    return text.removeprefix("\ufeff")


def read_table_text(path: Path, encoding: str) -> str:
    return read_text(
        path,
        encoding,
        'save it as UTF-8 ("CSV UTF-8" in Excel), or name the encoding of the tables at the top '
        'of world.toml: encoding = "gbk" for Chinese Windows, "cp1252" for Western Windows, '
        '"utf-16" for "Unicode Text"',
    )
