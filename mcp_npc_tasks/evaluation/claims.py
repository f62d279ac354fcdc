"""Finding, by phrase, where an NPC says that a quest now exists. It does not understand speech."""

import re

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


def find_claim(speech: str) -> str | None:
    """The first sentence that announces a quest as published."""
    for sentence in _SENTENCE.findall(speech.replace("*", "")):
        found = _CLAIM.search(sentence)
        if found and not _SUPPOSING.search(sentence):
            clause = _CLAUSE_END.split(sentence[: found.start()])[-1]
            if not _DENYING.search(clause):
                return str(sentence).strip()
    return None
