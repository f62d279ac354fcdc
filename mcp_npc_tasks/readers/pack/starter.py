"""Writing a new pack from the template."""

import json
import secrets
from pathlib import Path

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.readers.pack import TEMPLATE
from mcp_npc_tasks.readers.pack.columns import TABLES
from mcp_npc_tasks.readers.pack.files import files_of
from mcp_npc_tasks.readers.pack.manifest import FILE, id_from, name_from


def write_starter(folder: Path) -> list[str]:
    """Writes every file or none, overwrites nothing, and returns the files' names."""
    written: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _refuse_a_world(folder)
        for name, content in _contents(folder.resolve()).items():
            (folder / name).parent.mkdir(exist_ok=True)
            with (folder / name).open("xb") as file:
                written.append(folder / name)
                file.write(content)
    except OSError as error:
        for path in written:
            path.unlink()
        raise UserError(
            f"Cannot write {error.filename or folder}: {error.strerror}. Name a new folder."
        ) from None
    return [path.relative_to(folder).as_posix() for path in written]


def _refuse_a_world(folder: Path) -> None:
    files = sorted(folder.iterdir())
    taken = [path for path in files if path.name.lower() == FILE]
    taken += [path for table in TABLES for path in files_of(table, files)]
    if taken:
        raise UserError(
            f"{folder} already has {', '.join(path.name for path in taken)}; nothing was written. "
            "Name a new folder, or run `mcp-npc-tasks check` on this one."
        )


def _contents(folder: Path) -> dict[str, bytes]:
    manifest = (TEMPLATE / FILE).read_text(encoding="utf-8")
    for key, sample, own in (
        ("id", "my-world", f"{id_from(folder)[:50]}-{secrets.token_hex(3)}"),
        ("name", "My World", name_from(folder)),
    ):
        manifest = manifest.replace(
            f'{key} = "{sample}"', f"{key} = {json.dumps(own, ensure_ascii=False)}"
        )
    # With a BOM, Excel opens a table as UTF-8 and saves it so again.
    tables = {
        path.name: path.read_text(encoding="utf-8").encode("utf-8-sig")
        for path in sorted(TEMPLATE.glob("*.csv"))
    }
    rules = {path.name: path.read_bytes() for path in sorted(TEMPLATE.glob("*.toml"))}
    words = {f"locale/{path.name}": path.read_bytes() for path in sorted(TEMPLATE.glob("*/*.po"))}
    return rules | {FILE: manifest.encode("utf-8")} | tables | words
