"""The words that an NPC says aloud, out of whatever form a model wrote them in."""

import re

from mcp_npc_tasks.converse.rules.speech import LONGEST_LINE, holds_a_call
from mcp_npc_tasks.quests.words.debris import sentences, without_debris, without_machinery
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
_SINGLY_QUOTED = re.compile(r"(?<!\w)['‘](\w.*?[,.!?…—])['’](?!\w)|«\s*(.+?)\s*»(,?)")
# A later line that opens with one word, set off as a speaker's name or a heading is.
_NEXT_TURN = re.compile(r"\n[^\w\n]*\w+[^\w\n]*?(?:[:：>\]]| [-–—] )|\n\s*#")
_OWN_NAME = re.compile(r"\b(?:I'?m|I’m|I am|me|name)\b|我", re.IGNORECASE)
_NARRATION = re.compile(
    r"^\s*S?[Hh]e (?:\w+ly )?\w+s\b.*\b(?:his|her)\b|, (?:s?he says|says s?he)\b"
)
_UNSPEAKABLE = re.compile(r"[<>#|{}]|~\w.*~")
_TELLS = re.compile(r"\b(?:s?he|they|his|her|says?|said|repl(?:y|ies|ied))\b|[他她说道]", re.I)
_UNDERSCORED = re.compile(r"(?<![A-Za-z\d_])(__?)([^_\n]+)\1(?![A-Za-z\d_])")
_ABBREVIATED = re.compile(r"\b(?:[A-Z][b-df-hj-np-tv-xz]{0,3}|Capt|Col|Gen|Prof|Rev|vs|\w\.\w)\.\Z")
_FINISHED = re.compile(r"(?<![\d.])\.\Z|[!?。！？]\Z")


def spoken_words(world: World, npc: Npc, reply: str, cut_off: bool = False) -> str:
    """What this NPC says in a reply, which may be a transcript, a piece of prose or unfinished."""
    # Thoughts are long, but reading costs by the character.
    if len(reply) > 20 * LONGEST_LINE or holds_a_call(reply):
        return ""
    names = {fold(part) for name in (npc.name, npc.title) for part in (name, *name.split()) if part}
    text = _own_turn(world, without_machinery(reply), names)
    if re.search(r'"\w+"\s*:', text):  # JSON
        return ""
    text = _SINGLY_QUOTED.sub(r'"\1\2\3"', _NEXT_TURN.split(text)[0])
    text = _dialogue(without_debris(world, _UNDERSCORED.sub(_starred, text)), npc)
    if _UNSPEAKABLE.search(text):
        return ""
    said = [each for each in sentences(text) if not _narrates(each, npc)]
    while cut_off and said and not _is_whole(said[-1].strip()):
        said.pop()
    return "".join(said).strip()


def _own_turn(world: World, text: str, names: set[str]) -> str:
    """The text without this NPC's label, and only up to anyone else's."""
    kept, start = "", 0
    for label in _LABEL.finditer(text):
        who = fold(label["who"])
        is_own = who in names or who in _ROLES
        opens_a_later_line = text[: label.start()].endswith("\n") and (
            label["who"].istitle() or label["who"].isupper()
        )
        if is_own or opens_a_later_line or re.fullmatch(_PLAYERS, who) or world.npcs.find(who):
            kept += text[start : label.start()] + " "
            if not is_own:
                return kept.strip()
            start = label.end()
    return (kept + text[start:]).strip()


def _starred(underscored: re.Match[str]) -> str:
    stars = "*" * len(underscored[1])
    return stars + underscored[2] + stars


def _dialogue(text: str, npc: Npc) -> str:
    """Of prose, only what stands in quotes. Speech that merely quotes something stays whole."""
    quotes, rest = _QUOTED.findall(text), _QUOTED.sub(" ", text)
    is_told = _TELLS.search(rest) or _mentions(rest, npc) or re.search(r'[.!?] ["“]', text)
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


def _mentions(text: str, npc: Npc) -> bool:
    name = "|".join(map(re.escape, {npc.name, npc.name.split()[-1]}))
    return bool(re.search(rf"(?<![A-Za-z])(?:{name})(?![A-Za-z])", text))


def _narrates(sentence: str, npc: Npc) -> bool:
    """Whether it is about the NPC, who says their own name only to introduce themselves."""
    is_named = _mentions(sentence, npc) and not _OWN_NAME.search(sentence)
    return is_named or bool(_NARRATION.search(sentence))


def _is_whole(sentence: str) -> bool:
    return bool(_FINISHED.search(sentence)) and not _ABBREVIATED.search(sentence)
