"""`python -m mcp_npc_tasks.locale.refresh` brings the shipped PO files up to date with the code."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mcp_npc_tasks.language import SHIPPED, Language
from mcp_npc_tasks.locale.po import entries
from mcp_npc_tasks.locale.sources import sentences
from mcp_npc_tasks.locale.writing import po_text


def refreshed() -> Iterator[tuple[Path, str]]:
    """Each shipped file as it should be. A sentence that changes domain keeps its translation."""
    for path in sorted(SHIPPED.glob("*/*.po")):
        domain = path.parent.name
        wanted = [replace(each, place="") for each in sentences() if each.domain == domain]
        keys, files = {each.english for each in wanted}, [*SHIPPED.glob(f"*/{path.name}"), path]
        read = (entry for file in files for entry in entries(file.read_text(encoding="utf-8")))
        known = {entry.key: entry for entry in read if entry.key in keys and any(entry.forms)}
        yield path, po_text(Language(path.stem), wanted, known)


if __name__ == "__main__":
    for path, text in list(refreshed()):
        path.write_text(text, encoding="utf-8", newline="\n")
        for entry in entries(text):
            if not all(entry.forms):
                print(f"{path.parent.name}/{path.name}:{entry.line}: translate {entry.key!r}")
