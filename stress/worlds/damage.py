"""Damage to a file: mostly to one value, which leaves the syntax whole and so reaches further."""

import io
import json
import re
import tomllib
import zipfile
from contextlib import suppress
from random import Random
from typing import Any

from stress.mutations import CHARACTERS, NUMBERS, TEXTS, changed_text, mutated

_VALUES = {
    "xml": re.compile(r'(?<=>)[^<>\n]+(?=<)|(?<==")[^"]*(?=")|(?<=<)\w+'),
    "table": re.compile(r"[^,\t\n]+|[^,;:\t\n]+|(?<=[,\t])(?=[,\t\n])"),
}
_ENCODING = re.compile(rb'(?i)utf-8(?=")')
_NUMBER = re.compile(r"\d+")
_BARE_TOML = ("1979-05-27", "07:32:00", "1979-05-27T07:32:00Z", "0x7fffffffffffffffff", "9" * 5000)

_ENCODINGS = ("utf-16", "utf-7", "gbk", "hex", "rot13", "idna", "punycode", "undefined", "mbcs")


def damaged(name: str, content: bytes, random: Random) -> bytes:
    if _ENCODING.search(content) and random.random() < 0.15:
        return _ENCODING.sub(random.choice(_ENCODINGS).encode(), content)
    if random.random() < 0.85:
        # Earlier damage may have left nothing to parse.
        with suppress(ValueError, RecursionError, zipfile.BadZipFile, IndexError):
            if name.endswith(".xlsx"):
                return _inside_workbook(content, random)
            text = _one_value(name, content.decode("utf-8-sig"), random)
            return text.encode(errors="surrogatepass")
    return _bytes(content, random)


def _one_value(name: str, text: str, random: Random) -> str:
    if name.endswith(".json"):
        return json.dumps(mutated(json.loads(text), random))
    if name.endswith(".toml"):
        document = mutated(tomllib.loads(text), random)
        return "\n".join(f"{_toml(k, random)} = {_toml(v, random)}" for k, v in document.items())
    if random.random() < 0.25:
        spot, new = random.choice(list(_NUMBER.finditer(text))), str(random.choice(NUMBERS))
    else:
        spots = list(_VALUES["xml" if text.lstrip().startswith("<") else "table"].finditer(text))
        spot = random.choice(spots)
        new = random.choice([changed_text(spot[0], random)] * 2 + [random.choice(spots)[0]])
    return text[: spot.start()] + new + text[spot.end() :]


def _toml(value: Any, random: Random) -> str:
    if isinstance(value, dict):
        pairs = (f"{_toml(key, random)} = {_toml(child, random)}" for key, child in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_toml(child, random) for child in value) + "]"
    if value is None:
        return random.choice(_BARE_TOML)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def _inside_workbook(content: bytes, random: Random) -> bytes:
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(saved, "w") as copy:
        # The parts under docProps hold the time of saving, and no reader looks at them.
        parts = [part for part in book.namelist() if not part.startswith(("docProps", "xl/theme"))]
        victim = random.choice(parts + [part for part in parts if "worksheets" in part] * 6)
        for part in parts:
            xml = book.read(part)
            copy.writestr(part, damaged(part, xml, random) if part == victim else xml)
    return saved.getvalue()


def _bytes(content: bytes, random: Random) -> bytes:
    at, lines = random.randint(0, len(content)), content.splitlines(keepends=True) or [b""]
    line = random.randrange(len(lines))
    match random.randrange(8):
        case 0:
            return content[: random.choice([0, at])]
        case 1 | 2:
            return content[:at] + random.randbytes(1) + content[at + 1 :]
        case 3:
            odd = random.choice(CHARACTERS + TEXTS).encode(errors="surrogatepass")
            return content[:at] + odd * random.choice([1, 1, 50]) + content[at:]
        case 4:
            lines[line] *= random.choice([0, 2, 300])
        case 5:
            lines.insert(random.randrange(len(lines)), lines.pop(line))
        case 6:
            encoding = random.choice(["utf-16", "utf-16-be", "utf-32", "gbk", "utf-8-sig"])
            return content.decode(errors="replace").encode(encoding, errors="replace")
        case 7:
            opener = random.choice([b"[", b"{a=", b'{"a":', b"<a>", b"a."])
            at = max(content.find(random.choice([b"=", b":", b">"]), at), 0) + 1
            return content[:at] + opener * 3000 + content[at:]
    return b"".join(lines)
