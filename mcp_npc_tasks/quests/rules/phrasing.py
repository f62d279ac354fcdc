"""How English and Chinese promise or demand a thing, as against merely speaking of it.

Every pattern reads the text of a `Reading`. A cue has to stand right beside the name: a missed
promise costs little, since only the terms are paid, while a wrong refusal costs a model's turn.
"""

import re
from dataclasses import dataclass
from functools import cache

from mcp_npc_tasks.quests.rules.mentions import NAME
from mcp_npc_tasks.quests.rules.numerals import MEASURE_WORDS
from mcp_npc_tasks.world.names import loose

NUMBER = "\ufffb"  # stands for each character of a number, as NAME does for a name
QUOTES = "\"'“”‘’「」『』《》【】"
_REACH = 70  # characters on each side of a name that can bear on it
_CLAUSE_END = re.compile(r"[.,;!?。\n—]| - |\bbut\b|\bbecause\b")

ADJECTIVES = (
    "more|extra|fine|good|fresh|new|old|shiny|whole|full|spare|best|own|trusty|sturdy|strong|"
    "nice|little|big|large|small|brand-new|solid|bright|rare|lovely|prized|dead|live"
)
# What may stand between a cue and the name: "two of my best", "一把崭新的".
_GAP = (
    rf"(?:[ :{QUOTES}{NUMBER}]|\b(?:an?|the|some|this|that|these|those|my|our|all|every|of|few|"
    rf"several|another|couple|pair|both|[a-z]+s(?= of)|(?:bottle|bag|box|set|jar|coil)(?= of)|"
    rf"{ADJECTIVES})\b|\bx(?= )|"
    rf"[{MEASURE_WORDS}这那几些一批]|我的|(?:崭新|全新|上好|新鲜|珍藏|额外|所有|附近|那里|那边)的?)*$"
)
# Where an English verb is an order, and not a part of a story.
_ORDER = (
    r"(?:^|[:\"“]|\b(?:and|then|please|now|just|also|first|go|so|must|you|you'll|you will|"
    r"(?:you|need|have|got|is|sure) to)) ?\b"
)
_GIVES = (
    r"\b(?:give|giving|pay|paying|offer|offering|hand|grant|promise|owe|earns?|gets?) you|"
    r"\b(?:i|we)(?:'ll| will| shall| can)?(?: also| even)? (?:pay|offer|add|include)|\bpays|"
    r"\b(?:reward(?:ed| you)?|part|sweeten [a-z ]+) with|\b(?:throw|toss)(?:ing)? in|\bplus|"
    r"\b(?:rewards?|payment|pay|bonus|prize|bounty)(?::| is| are| of| will be)|"
    r"\byou(?:'ll| will| shall| can| may)?(?: also| even)? (?:get|receive|earn)|"
    r"\byou(?:'ll| will| shall| can| may)(?: also)? (?:have|pick|choose|keep(?= my))|"
    r"\byou've earned|\bhere(?:'s| is| are)(?: your)?|"
    rf"{_ORDER}(?:(?:take|accept)(?= (?:this|these|my)\b| {NUMBER})|"
    r"have(?= (?:an?|some|this|my)\b)|receive|earn)|"
    r"(?:[给送赏付搭]|送给|付给|奖励|分)你|(?:奖励|报酬|酬劳|酬金|赏金|谢礼)(?:就?是|为|有|包括)?|"
    r"(?:可|可以|能|将|会)(?:获得|得到|拿到)|领取|外加|另加|再加上?|附[赠送]|再[送搭添]上?|收下"
)
_ASKS_FOR = (
    rf"{_ORDER}(?:(?:bring|get|find|show|give|buy) (?:me|us)(?: back)?|bring back|hand (?:in|over)|"
    rf"(?:fetch|collect|gather|deliver|retrieve|recover|pick up)(?: me| us)?|"
    rf"(?:bring|find)(?= {NUMBER}))|"
    r"\b(?:i|we)(?:'ll)?(?: also| still)? (?:need|want|require|expect)(?! my| our)|"
    r"(?:[给帮替]我)再?去?(?:带|找|拿|弄|取|捎|买|采|搞)[来回到]?|[收搜采]集|"
    r"[带找取弄拿捎][回来]来?|捎|[提上]交|交给我|我们?[还也]?(?:需要|想要|要)"
)
_CLEARS = "通关|清理|清扫|清剿|肃清|扫平|扫荡|荡平|攻下|攻克|拿下|打通|夺回"
_FIGHTS = "消灭|击败|击杀|打败|打死|打掉|干掉|杀掉|杀死|除掉|猎杀|解决掉?|清除|讨伐|宰|杀"
_ALSO = rf"[{QUOTES}]?(?:也|都|就|全|得|要|可以|给我?|一起|一并|顺便|顺手|彻底|统统)*"


@dataclass(frozen=True, slots=True)
class Cues:
    """The words before a name, or after it, that make it a part of the deal."""

    before: re.Pattern[str]
    after: re.Pattern[str]


def _cues(before: str, after: str = "(?!)") -> Cues:
    return Cues(re.compile(f"(?:{before}){_GAP}"), re.compile(after))


GOODS = _cues(
    f"{_GIVES}|{_ASKS_FOR}",
    rf" ?[x×] ?{NUMBER}| (?:is|are|will be|shall be)(?: all| also)? yours|"
    rf" (?:as (?:a|your) (?:reward|bonus|payment)|for your trouble|in it for you)|"
    rf"{_ALSO}(?:归你|是你的|[送赏]给?你|给你(?:了|吧|$)|你先?[拿收][着去好下]|拿去|"
    r"管够|少不了你|"
    r"作为(?:报酬|奖励|谢礼)|[交带拿]给我|带回来(?!了))",
)
PAYMENT = _cues(_GIVES)
CLEARING = _cues(
    rf"{_ORDER}(?:clear(?: out)?|clean out|beat|conquer|complete|sweep|secure|purge|retake)|"
    rf"(?:{_CLEARS})(?:一下|掉)?(?:..难度的?)?",
    rf"{_ALSO}(?:{_CLEARS})(?!.{{0,2}}[了过的])",
)
GOING = _cues(
    rf"{_ORDER}(?:go|head|travel|venture|get)(?: down| over| out| up)? (?:to|into|for)|"
    r"(?:^|你|[先再得要快请]|帮我|替我)(?:去|前往)(?:一?趟)?"
)
FIGHTING = _cues(
    rf"{_ORDER}(?:kill|slay|defeat|hunt(?: down)?|destroy|beat|cull|wipe out|take (?:out|down)|"
    rf"put down|deal with|get rid of)|(?:{_FIGHTS})",
    rf" ?[x×] ?{NUMBER}|{_ALSO}(?:{_FIGHTS})(?!.{{0,2}}[了过的])",
)
DELIVERING = _cues(
    rf"{_ORDER}(?:take|deliver|carry|give|bring|hand) (?:it|them|(?:the|this|these|my) "
    rf"(?:{NAME}+|[a-z]+)) to|[交送带捎]给"
)


@cache
def doing(actions: tuple[str, ...]) -> Cues:
    """The cues for a world's own verbs, such as escort or 护送."""
    verbs = (re.escape(loose(action)) for action in actions)
    return _cues("|".join(_ORDER + verb if verb.isascii() else verb for verb in verbs) or "(?!)")


_DENIAL = re.compile(
    r"n't\b(?! forget| worry)|\b(?:not|never|cannot|no|nobody|nor|than|instead|without)\b|"
    r"(?:(?<![少要])不(?![但仅过错如少然]|会少|会亏)|(?<![特分区告])别(?![忘的人担])|没(?!问题|错)|"
    r"甭|无需|休想).{0,8}$"
)
_LONG_AGO = re.compile(
    r"\b(?:ago|yesterday|used to|last (?:year|time|week|month|night|spring|summer|autumn|winter))\b"
    r"|当年|当初|以前|从前|曾经?|上次|上回|昨[天晚夜]|去年|前[天年]|那年|那时|原本|本来"
)
# Prices, and what others did or asked: a number here is not the quest's.
_ASIDE = re.compile(
    r"\b(?:costs?|prices?|sells?|sold|charge[sd]?|asked|asking|wanted|owes?|owed|debt|fined?)\b|"
    r"\b(?:would fetch|(?:i|we)(?:'ve| have| only have)(?! .*\b(?:you|yours)\b))\b|"
    # As the subject of what happened, or of what such things can do.
    rf"{NAME} (?:can|could|came|got|ran|broke|went|(?!need|reward|promis|requir|offer)[a-z]+ed)\b"
    rf"(?! be yours)|{NAME}(?:就?能(?![到归])|足以)|[还只]剩|[张开]口|"
    rf"你(?:居然|竟然|还)?想?要(?={NUMBER})|"
    r"^(?! ?you\b).*\b(?:paid|lost|spent|stole|stolen|took|killed|slew|saw|had|bought|ate|were)\b|"
    r"花了|花掉|[能才只]?卖|售价|价[格钱]|要价|开价|欠|[丢偷抢赔亏输]了|[偷抢叼]走|有人|[掉杀死见]过"
)
_AND = re.compile(
    rf"[{QUOTES}]?(?: ?[x×*]? ?{NUMBER}+[{MEASURE_WORDS}]?)?"
    r"(?:,? (?:and|or|as well as|along with)\b|,? ?(?:[和与及或加、+&]|以及|还有|或者)|"
    rf",(?= ?{NUMBER})){_GAP}"
)
# The name is a part of a longer phrase, or the thing is to be had from somebody else.
_ELSEWHERE = re.compile(
    r"'s|的|[上里中](?!交)|有什么|[干做]什么|干嘛| (?:at|in|from) (?:any|every)\b"
)
_GOES_ON = re.compile(r" (?:is|are|was|were|has|have|will|would|can|could)\b(?! (?:be )?yours)")


class Phrasing:
    """What the words around a place in a text make of it."""

    def __init__(self, text: str) -> None:
        """Takes a text in which names and numbers are masked."""
        self._text = text

    def before(self, start: int) -> str:
        """The clause, up to here."""
        return _CLAUSE_END.split(self._text[max(0, start - _REACH) : start])[-1]

    def after(self, end: int) -> str:
        """The clause, from here on."""
        return _CLAUSE_END.split(self._text[end : end + _REACH])[0]

    def is_cued(self, cues: Cues, start: int, end: int) -> bool:
        """Whether what stands here is promised or demanded, in the way of these cues."""
        before, after = self.before(start), self.after(end)
        if _DENIAL.search(before) or _LONG_AGO.search(before + after) or _ELSEWHERE.match(after):
            return False
        return bool(cues.before.search(before) or cues.after.match(after))

    def is_aside(self, start: int, end: int) -> bool:
        """Whether the clause denies this, or tells of a price or of the past."""
        before = self.before(start)
        clause = before + self._text[start:end] + self.after(end)
        return bool(_DENIAL.search(before) or _LONG_AGO.search(clause) or _ASIDE.search(clause))

    def continues_list(self, last_end: int, start: int, end: int) -> bool:
        """Whether a name is joined to the one before it, and begins no statement of its own."""
        is_joined = start - last_end < _REACH and _AND.match(self._text[last_end:start])
        after = self.after(end)
        return bool(is_joined) and not (_ELSEWHERE.match(after) or _GOES_ON.match(after))
