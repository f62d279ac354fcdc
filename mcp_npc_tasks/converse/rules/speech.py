"""Whether a model's line may be spoken. Claims and refusals are found by phrase alone."""

import re

from wcwidth import wcswidth

from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words.agreement import agrees
from mcp_npc_tasks.quests.words.debris import sentences
from mcp_npc_tasks.quests.words.numerals import numbers_in
from mcp_npc_tasks.readers.lines import Moment
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import fold

LONGEST_LINE = 1000
_OPENING_COLUMNS = 30
_CALL_IN_TEXT = re.compile(
    r"<tool_call>|<function[=>]|\[TOOL_CALLS\]|\"name\"\s*:\s*\"\w+_\w+\"|\b[a-z]+_\w+ ?\(?\{\""
)
_QUEST = r"(?:quest|task|job|mission|errand|contract)"
_DONE = r"(?:confirmed|published|accepted|assigned|registered|recorded|logged|posted|activated)"
_IS = r"(?:['’]s| is| has)(?: (?:now|been|hereby|officially|successfully|all))*"
_CLAIM = re.compile(
    "|".join(
        [
            rf"\b{_QUEST}(?: [\"“][^\"”]{{1,60}}[\"”])?{_IS} (?:{_DONE}|yours|active|official)\b",
            rf"\b{_QUEST} {_DONE}\b",
            rf"\b(?:I|you)(?:['’]ve| have)?(?: now| just)? {_DONE} "
            rf"(?:the|your|this|that) {_QUEST}\b",
            rf"\b(?:added|put|written|entered|(?:it|{_QUEST}){_IS}) (?:\w+ ){{0,3}}"
            r"(?:in|to|into) your (?:journal|quest log)\b",
            r"\byou(?:['’]re| are)(?: now)? (?:hired|signed up)\b",
            r"\bnew quest(?::| added)",
            r"(?:任务|委托|差事)(?:[「“《][^」”》]{1,30}[」”》])?(?:已经?|正式|成功)+"
            r"(?:发布|确认|接取|接受|接下|登记|生效|下达)",
            r"(?:任务|委托)(?:发布|确认|接取|登记)(?:成功|完毕|好了|了)",
            r"已经?(?:为你|给你|帮你|成功|正式)*(?:发布|确认|接取|接受|接下|登记)了?"
            r"(?:这个|这项|该|新)?(?:任务|委托)",
            r"(?:任务|委托|差事|活儿?)就?(?:交给|归)你了",
            r"已经?(?:记入|写进|加入|添加到)你的(?:任务|日志)",
        ]
    ),
    re.IGNORECASE,
)
# A sentence that asks, supposes or promises announces nothing.
_SUPPOSING = re.compile(
    r"[?？]|\b(?:if|once|when|until|unless|before|as soon as|say (?:yes|the word)|agree,? and)\b"
    r"|如果|要是|只要|一旦|假如|若是|的话|之后|之前|点个?头|吗",
    re.IGNORECASE,
)
# A denial counts only in the claim's own clause: "No problem, the job is yours" is a claim.
_DENYING = re.compile(r"\b(?:no|not|never|cannot)\b|n['’]t\b|没|未|不", re.IGNORECASE)
_SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？]*")
_CLAUSE_END = re.compile(r"[,;，；—]")
_TAKING_BACK = re.compile(
    r"\b(?:budge|no deal|no (?:work|jobs?|quests?)|out of the question"
    r"|i (?:must )?(?:refuse|decline)"
    r"|(?:can['’]?t|cannot|won['’]t|not)(?: \w+){0,3} (?:pay|raise|offer|afford|give|increase))\b"
    r"|不能再?加|加不了|没得商量|没门|休想|没有(?:活|任务)",
    re.IGNORECASE,
)
_REGRETTING = re.compile(r"\b(?:nope|nah|nothing|none|sorry|afraid|but)\b|抱歉|可惜|但是")
_PROPORTION = re.compile(
    r"\b(?:half|third|quarter|fifth|tenth|double[ds]?|twice|triple[ds]?|\w+fold|per ?cent)\b"
    r"|倍|一半|一成"
)
_GRANTING = (Moment.OFFER, Moment.RAISE, Moment.ACCEPTED, Moment.DONE)
_OUT_OF_ROLE = re.compile(
    r"\b(?:AI|NPC|language model|assistant|chatbot|the (?:user|player))\b|语言模型|人工智能|玩家",
    re.IGNORECASE,
)


def fit_to_speak(world: World, words: str, moment: Moment, terms: Terms | None) -> str | None:
    """The words, or None if they say what the server has not done."""
    is_wrong = (
        len(words) > LONGEST_LINE
        or (moment is not Moment.ACCEPTED and find_claim(words))
        or (moment in _GRANTING and _TAKING_BACK.search(words))
        or not agrees(world, words, terms)
    )
    return None if is_wrong else words or None


def has_figure(folded: str, language: str) -> bool:
    """A lone "one" is none, being as often an article or a pronoun."""
    return any(value != 1 or text[0].isdigit() for text, value in numbers_in(folded, language))


def is_mere_colour(line: str, moment: Moment, language: str) -> bool:
    """The stricter test of a guided line: no figure at all, and no "no" beside the server's yes."""
    text = fold(line)
    has_amount = has_figure(text, language) or _PROPORTION.search(text)
    denies = moment in _GRANTING and (_DENYING.search(text) or _REGRETTING.search(text))
    return not (has_amount or denies or _OUT_OF_ROLE.search(line))


def opening_of(line: str) -> str | None:
    """The first sentence, if it is too short to describe a job. Given room, a model invents one."""
    first = sentences(line)[0].strip()
    return first if wcswidth(first) <= _OPENING_COLUMNS else None


def holds_a_call(speech: str) -> bool:
    return bool(_CALL_IN_TEXT.search(speech))


def find_claim(speech: str) -> str | None:
    """The first sentence that announces a quest as published."""
    for sentence in _SENTENCE.findall(speech.replace("*", "")):
        found = _CLAIM.search(sentence)
        if found and not _SUPPOSING.search(sentence):
            clause = _CLAUSE_END.split(sentence[: found.start()])[-1]
            if not _DENYING.search(clause):
                return str(sentence).strip()
    return None
