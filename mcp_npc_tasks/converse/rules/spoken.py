"""The words that an NPC says aloud, out of whatever form a model wrote them in."""

import re

from mcp_npc_tasks.converse.rules.speech import LONGEST_LINE, holds_a_call
from mcp_npc_tasks.quests.rules.debris import sentences, without_debris, without_machinery
from mcp_npc_tasks.world.model import Npc, World
from mcp_npc_tasks.world.names import fold

_PLAYERS = (
    r"player|user|human|you|adventurer|traveller|traveler|stranger|narrator|玩家|用户|旁白|你"
)
_ROLES = ("npc", "assistant", "response", "reply", "answer", "回答")
# Up to three words and a colon, which may be dressed in markup or come with a manner in brackets.
_LABEL = re.compile(
    r"(?:^|(?<=[.!?。！？\"”」]))[ \t>#*_\[【-]*"
    r"(?P<who>[^\W\d_][\w'’]{0,19}(?: [^\W\d_][\w'’]{0,19}){0,2})[*_\]】]*"
    r"(?: ?[(（][^()（）\n]{0,40}[)）])?[*_]*[:：](?!\d)(?:[*_]+(?=\s|$))?[ \t]*",
    re.MULTILINE,
)
_QUOTED = re.compile(r"[\"“「『]([^\"“”「」『』]+)(?:[\"”」』]|\Z)")
_TELLS = re.compile(r"\b(?:s?he|they|his|her|says?|said|repl(?:y|ies|ied))\b|[他她说道]", re.I)
_UNDERSCORED = re.compile(r"(?<![A-Za-z\d_])(__?)([^_\n]+)\1(?![A-Za-z\d_])")
_ABBREVIATED = re.compile(r"\b(?:Mrs?|Ms|Mx|Dr|St|Mt|Capt|Sgt|Lt|Col|Gen|Prof|Rev|vs|[A-Z])\.\s*\Z")
_FINISHED = re.compile(r"(?<![\d.])\.\Z|[!?。！？]\Z")


def spoken_words(world: World, npc: Npc, reply: str, cut_off: bool = False) -> str:
    """What this NPC says in a reply, which may be a transcript, a piece of prose or unfinished."""
    # Thoughts are long, but reading costs by the character.
    if len(reply) > 20 * LONGEST_LINE or holds_a_call(reply):
        return ""
    names = {fold(part) for name in (npc.name, npc.title) for part in (name, *name.split()) if part}
    text = _own_turn(world, without_machinery(reply), names)
    text = without_debris(world, _UNDERSCORED.sub(_starred, text))
    said = [each for each in sentences(_dialogue(text, names)) if not _narrates(each, names)]
    while cut_off and said and not _is_whole(said[-1].strip()):
        said.pop()
    return "".join(said).strip()


def _own_turn(world: World, text: str, names: set[str]) -> str:
    """The text without this NPC's label, and only up to anyone else's."""
    kept, start = "", 0
    for label in _LABEL.finditer(text):
        who = fold(label["who"])
        is_own = who in names or who in _ROLES
        opens_a_later_line = text[: label.start()].endswith("\n") and label["who"].istitle()
        if is_own or opens_a_later_line or re.fullmatch(_PLAYERS, who) or world.npcs.find(who):
            kept += text[start : label.start()] + " "
            if not is_own:
                return kept.strip()
            start = label.end()
    return (kept + text[start:]).strip()


def _starred(underscored: re.Match[str]) -> str:
    stars = "*" * len(underscored[1])
    return stars + underscored[2] + stars


def _dialogue(text: str, names: set[str]) -> str:
    """Of prose, only what stands in quotes. Speech that merely quotes something stays whole."""
    quotes, rest = _QUOTED.findall(text), _QUOTED.sub(" ", text)
    is_told = _TELLS.search(rest) or any(_mentions(rest, name) for name in names)
    is_speech = any(quote.strip()[-1:] in ",.!?，。！？…—" for quote in quotes)
    if not quotes or (
        re.search(r"\w", rest) and not (is_speech and (is_told or _QUOTED.match(text)))
    ):
        return text
    parts = [quote.strip() for quote in quotes]
    for at, (part, after) in enumerate(zip(parts, [*parts[1:], ""], strict=True)):
        if part.endswith(",") and not after[:1].islower():  # the comma stood for a full stop
            parts[at] = part[:-1] + "."
    return re.sub(r"(?<=[，。！？]) ", "", " ".join(parts)).removesuffix("，")


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", fold(text)))


def _narrates(sentence: str, names: set[str]) -> bool:
    """Whether it tells what the NPC does, as in "Pip wipes his nose"."""
    subject = "|".join(map(re.escape, names))
    return bool(re.match(rf"(?:{subject}) (?:\w+ly )?[a-z]{{3,}}(?:s|ed)\b", fold(sentence)))


def _is_whole(sentence: str) -> bool:
    return bool(_FINISHED.search(sentence)) and not _ABBREVIATED.search(sentence)
