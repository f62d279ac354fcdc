"""Plain rules over a small model's reading of what the player typed.

Such a model takes a counter-offer for a yes, a question for a wish, and any mention of work for a
request. So its label stands only where the words bear it out.
"""

import re
from enum import StrEnum

from mcp_npc_tasks.quests.rules.numerals import numbers_in
from mcp_npc_tasks.world.names import fold


class Intent(StrEnum):
    """The labels that a model picks from."""

    WORK = "ask_for_work"
    ACCEPT = "accept"
    DECLINE = "decline"
    MORE_PAY = "more_pay"
    OTHER_JOB = "other_job"
    DONE = "report_done"
    CHAT = "chat"


def _any_of(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}")


_ASSENT = _any_of(
    r"yes|yeah|yep|yup|aye|ok|okay|sure|fine|deal|agreed?|accept(?:ed)?|all ?right|very well|gladly"
    r"|of course|absolutely|certainly|(?:count|sign|put) me (?:in|up|down)|i'?m (?:in|on it)"
    r"|(?:i'?ll|i will|let'?s|will) (?:do|take|go|handle)|consider it done|leave it (?:to|with) me"
    r"|you'?re on|sounds good|works for me|suits me",
    "好|行|可以|成交|接了|接受|同意|答应|就这么|就它|交给我|包在我|一言为定|我去|我干",
)
# Words that only sound like a refusal.
_NO_TROUBLE = _any_of("no (?:problem|worries|trouble)|why not", "没问题|不错|没得说")
_HEDGE = _any_of(
    r"but|if|unless|only|provided|providing|assuming|as long|so long|once|when|after|before|until"
    r"|first|then|though|although|however|except|condition|instead|rather|maybe|perhaps|might"
    r"|probably|think|guess|suppose|later|tomorrow|wait|not|no|nope|never|cannot|\w+n't|dont|wont"
    r"|cant|yeah,? right|dreams|pass|leave(?! it (?:to|with) me)|else|other|another|different"
    r"|elsewhere|and (?:i|we|you|it)|what|how|where|why|who|tell me|explain",
    "但|不|没|别|只是|可是|如果|要是|除非|前提|只要|的话|先|再|才|也许|可能|考虑|想想|等|算了|换|"
    "吗|呢|什么|怎么|多少|做梦|个屁|个鬼",
)
_MORE = _any_of(
    r"more|extra|double|twice|triple|half|higher|better|raise|add|increase|bump|bonus|sweeten"
    r"|throw in|plus|on top|make it|percent|price|stingy|too (?:low|little)|not enough",
    "加|多给|多点|多些|翻倍|倍|涨|太少|不够|这个价|提高",
)
_NEGOTIATING = _any_of(
    "pays?|money|gold|coins?|rewards?|fee|worth|cheap|little|low|insult\\w*", "钱|报酬|价|金币"
)
_CHANGE = _any_of(
    r"else|others?|another|different|instead|rather|swap|switch|change|prefer|easier|harder|safer"
    r"|something|anything|got any",
    "换|别的|其他|其它|另",
)
_WORK = _any_of(
    r"jobs?|work|quests?|tasks?|errands?|missions?|contracts?|bount(?:y|ies)|assignments?|earn"
    r"|hire|hiring|help|hand|useful|of (?:use|service)|fights?|send me|favou?rs?"
    r"|(?:to|can|could|i) do|doing|done|needs?|anything|something|orders|adventure|point me"
    r"|kill|hunt|battle|brawl|monsters?|money|coins?|gold|pay|paid|busy",
    "活|任务|差事|委托|工作|帮|效劳|做点|办的|派|挣|赚",
)
_NOT_ASKING = _any_of(
    r"cancel|confirm|(?:don't|do not) (?:want|need)|not (?:looking|here) for|no more"
    r"|(?:just|only) (?:want(?:ed)? to )?(?:talk|chat)|your (?:job|work)",
    "取消|确认|不想|不要|说会儿话|聊",
)


def judged(text: str, label: Intent) -> Intent | None:
    """What to act on, given the model's label. None is a doubtful yes, to be read back."""
    words = _NO_TROUBLE.sub("ok", fold(text).replace("’", "'"))
    asks, wants_more = "?" in words, _names_a_sum(words) or bool(_MORE.search(words))
    about_pay = _NEGOTIATING.search(words)
    match label:
        case Intent.ACCEPT if _is_plain_yes(words):
            return label
        case Intent.ACCEPT:
            return Intent.MORE_PAY if wants_more else Intent.CHAT if asks else None
        case Intent.DECLINE | Intent.OTHER_JOB | Intent.MORE_PAY if _is_plain_yes(words):
            return None
        case Intent.OTHER_JOB if _CHANGE.search(words):
            return label
        case Intent.MORE_PAY if _CHANGE.search(words) and not (wants_more or about_pay):
            return Intent.OTHER_JOB
        case Intent.DECLINE | Intent.OTHER_JOB if wants_more:
            return Intent.MORE_PAY
        case Intent.DECLINE | Intent.OTHER_JOB if asks:
            return Intent.CHAT
        case Intent.MORE_PAY if not wants_more and (asks or not about_pay):
            return Intent.CHAT
        case Intent.WORK if not _WORK.search(words) or _NOT_ASKING.search(words):
            return Intent.CHAT
    return label


def _is_plain_yes(words: str) -> bool:
    doubt = "?" in words or _names_a_sum(words) or _HEDGE.search(words) or _MORE.search(words)
    return bool(_ASSENT.search(words)) and not doubt


def _names_a_sum(words: str) -> bool:
    return any(words[n.start : n.end] not in ("one", "一") for n in numbers_in(words))
