"""Plain rules over a small model's reading of what the player typed.

Such a model takes a counter-offer for a yes, a question for a wish, and any mention of work for a
request. So its label stands only where the words bear it out.
"""

import re
from collections.abc import Sequence
from enum import StrEnum

from mcp_npc_tasks.converse.rules.assent import has_assent, is_plain_assent
from mcp_npc_tasks.converse.rules.speech import has_figure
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


# Words that only sound like a refusal.
_NO_TROUBLE = _any_of("no (?:problem|worries|trouble)|why not", "没问题|不错|没得说")
_REFUSING = _any_of(
    r"not?|nope|nah|never|\w+n't|dont|wont|cant|cannot|cancel|refuse|decline|forget|drop|pass|off",
    "不|没|别|算了|取消|拒绝",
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


def judged(text: str, label: Intent, language: str, names: Sequence[str] = ()) -> Intent | None:
    """What to act on, given the model's label. None is a doubtful yes, to be read back."""
    words, is_yes = _NO_TROUBLE.sub("ok", fold(text)), is_plain_assent(text, language, names)
    asks, wants_more = "?" in words, has_figure(words, language) or bool(_MORE.search(words))
    about_pay, is_read = _NEGOTIATING.search(words), language.partition("-")[0] in ("en", "zh")
    match label:
        case Intent.ACCEPT if is_yes:
            return label
        case Intent.ACCEPT:
            return Intent.MORE_PAY if wants_more else Intent.CHAT if asks else None
        case Intent.DECLINE | Intent.OTHER_JOB | Intent.MORE_PAY if is_yes:
            return None
        case Intent.WORK | Intent.OTHER_JOB | Intent.MORE_PAY if not is_read:
            return label  # none of these binds the player, and our patterns would veto them all
        case Intent.OTHER_JOB if _CHANGE.search(words):
            return label
        case Intent.MORE_PAY if _CHANGE.search(words) and not (wants_more or about_pay):
            return Intent.OTHER_JOB
        case Intent.DECLINE | Intent.OTHER_JOB if wants_more:
            return Intent.MORE_PAY
        case Intent.DECLINE | Intent.OTHER_JOB if asks:
            return Intent.CHAT
        case Intent.DECLINE | Intent.OTHER_JOB if has_assent(text, language):
            return label if _REFUSING.search(words) else None
        case Intent.MORE_PAY if not wants_more and (asks or not about_pay):
            return Intent.CHAT
        case Intent.WORK if not _WORK.search(words) or _NOT_ASKING.search(words):
            return Intent.CHAT
    return label
