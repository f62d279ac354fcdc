"""Whether a typed line is a yes and nothing else."""

import re
import tomllib
from collections.abc import Collection, Sequence
from functools import cache
from importlib.resources import files

from mcp_npc_tasks.world.names import loose

# Any other mark, such as a question mark, a quote or three dots, puts the line in doubt.
_PAUSE = re.compile(r"(?<!\.)\.(?!\.)|(?<!。)。(?!。)|[,!¡;、~—–]")
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S")
Phrase = tuple[str, ...]


def is_plain_assent(text: str, language: str, names: Sequence[str] = ()) -> bool:
    """`names` are the NPC's, any word of which the player may call them by."""
    yes, beside = _phrases(language)
    called = {_tokens(part) for name in names for part in (name, *name.split())}
    readings = [_read(clause, yes, beside | called) for clause in _clauses(text)]
    return all(readings) and any(True in each for each in readings)


def has_assent(text: str, language: str) -> bool:
    """Whether any one clause is plain assent."""
    return any(True in _read(clause, *_phrases(language)) for clause in _clauses(text))


def _clauses(text: str) -> list[Phrase]:
    return [_tokens(clause) for clause in _PAUSE.split(loose(text))]


def _tokens(text: str) -> Phrase:
    return tuple(_TOKEN.findall(loose(text).replace("'", "")))


def _read(clause: Phrase, yes: Collection[Phrase], beside: Collection[Phrase]) -> set[bool]:
    """For each way to cut the whole clause into known phrases, whether one of them is a yes."""
    ways: dict[int, set[bool]] = {0: {False}}  # by how much of the clause they cover
    for start in range(len(clause)):
        for phrase in (*yes, *beside) if start in ways else ():
            if phrase and clause[start : (end := start + len(phrase))] == phrase:
                ways.setdefault(end, set()).update([said or phrase in yes for said in ways[start]])
    return ways.get(len(clause), set())


@cache
def _phrases(language: str) -> tuple[frozenset[Phrase], frozenset[Phrase]]:
    source = files(__package__).joinpath("assent.toml").read_text(encoding="utf-8")
    section = tomllib.loads(source).get(language.partition("-")[0].lower(), {})
    yes, beside = (frozenset(map(_tokens, section.get(key, ()))) for key in ("yes", "beside"))
    return yes, beside
