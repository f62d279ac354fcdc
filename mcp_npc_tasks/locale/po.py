"""Reading a PO file, as any editor saves it.

Babel's reader would add 0.1 s to start-up, stops at a header that it dislikes, and pads or cuts
plural forms without saying so.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

Catalogue = Mapping[str, Sequence[str]]  # by `Entry.key`, a translation for each plural form

_LINE = re.compile(r'(msgctxt|msgid_plural|msgid|msgstr(?:\[\d+\])?)?\s*"((?:[^"\\]|\\.)*)"')
_ESCAPE = re.compile(r"\\(.)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass
class Entry:
    line: int = 0  # of its translation
    fields: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # the translator's own
    fuzzy: bool = False
    obsolete: bool = False
    broken: int = 0  # the number of a line that cannot be read

    @property
    def key(self) -> str:
        """The English, after its context if it has one: "verdict|hard"."""
        return "|".join(self.fields[name] for name in ("msgctxt", "msgid") if name in self.fields)

    @property
    def plural(self) -> str:
        return self.fields.get("msgid_plural", "")

    @property
    def forms(self) -> list[str]:
        return [text for name, text in self.fields.items() if name.startswith("msgstr")]


def entries(text: str) -> Iterator[Entry]:
    entry, name = Entry(), ""
    for number, written in enumerate(re.split(r"\r*\n|\r", text), 1):
        line = written.strip().removeprefix("#~").lstrip()
        if not line or line[0] == "|":
            continue
        if entry.line and line.startswith(("#", "msgctxt", "msgid")):
            yield entry
            entry, name = Entry(), ""
        if line[0] == "#":
            entry.fuzzy |= line.startswith("#,") and "fuzzy" in line
            entry.notes += [line[2:]] if line.startswith("# ") else []
        elif (found := _LINE.fullmatch(line)) and (name := found[1] or name):
            more = _ESCAPE.sub(lambda each: _ESCAPES.get(each[1], each[1]), found[2])
            entry.fields[name] = entry.fields.get(name, "") + more
            entry.obsolete = written.lstrip().startswith("#~")
        else:
            entry.broken = entry.broken or number
        if line.startswith("msgstr"):
            entry.line = entry.line or number
    if entry.fields or entry.broken:
        yield entry
