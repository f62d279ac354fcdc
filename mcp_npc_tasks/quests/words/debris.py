"""What a model leaves in its text that nobody is meant to read."""

import html
import json
import re
import unicodedata
from collections.abc import Mapping

from mcp_npc_tasks.world.model import World

# Letters and symbols by their category, which show as nothing all the same.
_BLANK = re.compile("[\u115f\u1160\u3164\uffa0\u2800\u034f]")
_JOINERS = "\u200c\u200d"  # emoji and Persian need them between two characters

_THOUGHT = "think|thinking|thought|reasoning|tool_call"
_MACHINERY = re.compile(
    rf"<({_THOUGHT})>.*?(?:</\1>|\Z)|\A.*</(?:{_THOUGHT})>|<[|｜][^<>]{{1,40}}[|｜]>|/no_think|"
    r"</?(?:s|eos|(?:start|end)_of_turn)>|\[/?INST\]",
    re.DOTALL | re.IGNORECASE,
)
_SLOT = (
    r"[a-z]+(?:_[a-z]+)+|(?:npc|player|your|item|insert)(?: [a-z]+){0,3}|name|user|char|"
    r"(?:npc|玩家|角色|物品)(?:名字?|名称|称号)?|称号"
)
# Nobody speaks in braces, so whatever stands in them is a slot, unless it is JSON.
_PLACEHOLDER = re.compile(
    rf"[<\[【]({_SLOT})[>\]】]|\$?\{{+ ?([^{{}}:]{{0,60}}?) ?\}}+|%(\w+)%|(?<!\d)%([sd])\b",
    re.IGNORECASE,
)
_MARK = re.compile(r"[<\[【{%&/\\]")  # all machinery has one, and ordinary text none
_HTML = re.compile(r"&#?\w{2,6};|<br ?/?>")
_ESCAPES = re.compile(r"""(?:\\+(?:u[0-9a-fA-F]{4}|[nrt"']))+""")
_SENTENCE = re.compile(
    r".+?(?:[。！？]+[”」]?|(?<!\b(?:Mr|Ms|Dr|St))(?<!\bMrs)[.!?]+[\"”]?(?=\s|\Z)|\n|\Z)\s*",
    re.DOTALL,
)

_BRACKETED = re.compile(
    r"[*＊]{2}(?P<bold>[^*＊]+)[*＊]{2}|[*＊](?P<starred>[^*＊]+)[*＊]|"
    r"[【\[［](?P<square>[^【\[［】\]］]*)[】\]］]|[(（](?P<round>[^(（)）]*)[)）]"
)
_GESTURE = re.compile(
    r"(?:s?he |they )?(?:nod|sigh|smile|smiling|laugh|grin|shrug|wink|pat|wave|cough|chuckle|"
    r"frown|whisper|pause|lean|spit|turns|hands|looks|points)(?:s|[dt]?ing)?\b|"
    r".{0,6}(?:笑|叹|嘆|拍|[点點摇搖低抬]了?.?[头頭]|[转轉]身|[挥揮摆擺]了?.?手|皱|皺|耸|聳|递|遞|"
    r"掏出|咳|[低小][声聲]|沉默|眨)",
    re.IGNORECASE,
)
_SENTENCE_ENDS = '.!?。！？…~～"”」'


def visible(text: str) -> str:
    """The text without characters that show as nothing or turn the writing round."""

    def shows(at: int, character: str) -> bool:
        if character in _JOINERS:
            around = text[max(0, at - 1) : at] + text[at + 1 : at + 2]
            return len(around) == 2 and all(c > "\u05ff" and c not in _JOINERS for c in around)
        is_control = unicodedata.category(character) in ("Cf", "Cc") and not character.isspace()
        return not is_control and not _BLANK.match(character)

    if not text.isprintable() or _BLANK.search(text):
        text = "".join(character for at, character in enumerate(text) if shows(at, character))
    kept = text.strip()
    is_seen = kept[:1].isalnum() or any(unicodedata.category(c)[0] not in "CMZ" for c in kept)
    return kept if is_seen else ""


def sentences(text: str) -> list[str]:
    """The text in pieces that join to the whole again."""
    return _SENTENCE.findall(text)


def _unescaped(escapes: re.Match[str]) -> str:
    """What a model meant that escaped its JSON twice."""
    meant: str = json.loads('"' + re.sub(r"\\+", r"\\", escapes[0]).replace("\\'", "'") + '"')
    return re.sub(r"\s+", " ", meant.encode(errors="ignore").decode())


def without_machinery(text: str, fillings: Mapping[str, str] | None = None) -> str:
    """The text without a model's thoughts, chat markers, placeholders and escapes.

    A placeholder is filled from `fillings`, by its name in lower case, or else goes with its
    sentence.
    """

    def filled(match: re.Match[str]) -> str:
        return (fillings or {}).get(match[match.lastindex or 0].lower()) or match[0]

    if not _MARK.search(text):
        return visible(text)
    text = _HTML.sub(lambda mark: " " if mark[0][0] == "<" else html.unescape(mark[0]), text)
    text = _PLACEHOLDER.sub(filled, _MACHINERY.sub("", visible(_ESCAPES.sub(_unescaped, text))))
    return "".join(s for s in sentences(text) if not _PLACEHOLDER.search(s)).strip()


def without_debris(world: World, line: str, fillings: Mapping[str, str] | None = None) -> str:
    """The spoken words of a line, which may be none: no machinery, markup or stage directions."""
    text = without_machinery(line, fillings)

    def spoken(match: re.Match[str]) -> str:
        inside = match[match.lastgroup or 0]
        before, after = text[: match.start()].rstrip(), text[match.end() :].lstrip()
        stands_alone = not before or before[-1] in _SENTENCE_ENDS
        if match.lastgroup == "round":
            return "" if stands_alone or _GESTURE.match(inside) else match[0]
        if any(
            table.find(inside) for table in (world.items, world.stages, world.targets, world.npcs)
        ):
            return inside
        is_stressed = match.lastgroup == "bold" or (not stands_alone and bool(after))
        return inside if is_stressed and not _GESTURE.match(inside) else ""

    said = _BRACKETED.sub(spoken, text)
    return text if said == text else re.sub(r" +(?=[ ,.!?])", "", said).strip()
