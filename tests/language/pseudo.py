"""A pseudo-language: all that `translate` writes, with Greek letters in place of Latin ones."""

import re
from string import ascii_letters

from mcp_npc_tasks.cli.commands import translate
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.pack.starter import write_starter

_GREEK = str.maketrans(ascii_letters, "αβψδεφγηιξκλμνοπϙρστθωϝχυζΑΒΨΔΕΦΓΗΙΞΚΛΜΝΟΠϘΡΣΤΘΩϜΧΥΖ")
_ENTRY = re.compile(r'^msgid ((?:".*"\n)+)(?:msgid_plural (".*"\n))?(?:msgstr.*\n)+', re.M)


def greek(text):
    parts = re.split(r"(\{.*?\}|\\.)", text)
    return "".join(part if n % 2 else part.translate(_GREEK) for n, part in enumerate(parts))


def write_pack(folder):
    """The `init` pack, with locale/el.po."""
    write_starter(folder)
    translate.command(folder, Language("el"))

    def filled(entry):
        if entry[1] == '""\n':
            return entry[0]
        if entry[2]:
            forms = f"msgstr[0] {greek(entry[1])}msgstr[1] {greek(entry[2])}"
            return f"msgid {entry[1]}msgid_plural {entry[2]}{forms}"
        return f"msgid {entry[1]}msgstr {greek(entry[1])}"

    file = folder / "locale" / "el.po"
    file.write_text(_ENTRY.sub(filled, file.read_text(encoding="utf-8")), encoding="utf-8")
    return folder
