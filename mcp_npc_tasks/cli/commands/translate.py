"""Giving a world another language."""

from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language, shipped
from mcp_npc_tasks.locale.packs import coverage, to_translate
from mcp_npc_tasks.locale.po import Entry
from mcp_npc_tasks.locale.writing import po_text
from mcp_npc_tasks.readers.json_file import replace_file
from mcp_npc_tasks.readers.translations import FOLDER, po_files, read_entries
from mcp_npc_tasks.world.faults import Unreadable
from mcp_npc_tasks.world.load import load_world


def command(
    path: Annotated[Path, typer.Argument(help="A world pack.")],
    lang: Annotated[
        Language, typer.Option(parser=Language, metavar="TAG", help="Such as pl or pt-BR.")
    ],
) -> None:
    """Write or update locale/TAG.po, with all that a player reads. Keeps what is translated."""
    world = load_world(path)
    same = (file for file in po_files(world) if file.stem.lower().replace("_", "-") == lang.lower())
    file = next(same, world.folder / FOLDER / f"{lang}.po")
    try:
        read = read_entries(file) if file.exists() else []
        if broken := next((entry.broken for entry in read if entry.broken), None):
            raise Unreadable(f"line {broken} is no line of a PO file; mend it first")
        wanted = to_translate(world, lang)
        known = {entry.key: entry for entry in sorted(read, key=lambda entry: not entry.obsolete)}
        for key, forms in shipped("player", lang.base).items():
            if not any((entry := known.setdefault(key, Entry())).forms):
                entry.fields = {f"msgstr[{n}]": form for n, form in enumerate(forms)}
        replace_file(file, po_text(lang, wanted, known).encode())
    except (Unreadable, OSError) as error:
        raise UserError(f"{file} was not written: {error}.") from None
    print(f"Wrote {file}.", coverage(load_world(path), lang), sep="\n")
