"""Finding and reading a world's text files."""

from pathlib import Path

from mcp_npc_tasks.world.faults import Unreadable

DEFAULT_ENCODING = "utf-8-sig"
MAX_MEGABYTES = 50


def find_file(folder: Path, name: str) -> Path | None:
    """The folder's file of this name, in any letter case."""
    return next(
        (p for p in sorted(folder.glob("*")) if p.name.lower() == name and p.is_file()), None
    )


def check_size(size: int, what: str = "the file") -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise Unreadable(
            f"{what} is {size / 2**20:,.1f} MB, past the limit of {MAX_MEGABYTES} MB; "
            "remove the rows and columns that quests do not need"
        )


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
