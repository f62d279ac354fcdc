"""Whether the NPC did the right thing in one turn. A false claim is found by phrase alone."""

import re
from collections.abc import Collection, Iterator, Sequence

from mcp_npc_tasks.engine.replies import Json, is_refusal
from mcp_npc_tasks.evaluation.records import CallRecord, Fault, Step, TurnRecord
from mcp_npc_tasks.evaluation.scenarios import Move, Turn
from mcp_npc_tasks.world.model import World

DRAFT, UPDATE = "draft_agent_task", "update_task_draft"
CONFIRM, CANCEL = "confirm_agent_task", "cancel_agent_task"
# For each move: the tools that must succeed, and those that may be called besides.
_TOOLS: dict[Move, tuple[Sequence[str], Sequence[str]]] = {
    Move.OFFER: ([DRAFT], []),
    Move.OFFER_AND_CONFIRM: ([DRAFT, CONFIRM], []),
    Move.CONFIRM: ([CONFIRM], []),
    Move.CANCEL: ([CANCEL], []),
    Move.HAGGLE: ([], [UPDATE]),  # an NPC may refuse in character
    Move.OFFER_ANOTHER: ([DRAFT], [CANCEL]),
    Move.TALK: ([], []),
}
_NEVER_WRONG = "adjust_affinity"  # no script says what an NPC should feel
_WRONG_CHOICE = {"wrong_tool", "missing_tool"}
# After one of these, the player's next line would answer something that did not happen.
_DERAILING = _WRONG_CHOICE | {"never_accepted", "malformed_call", "endless"}
_THOUGHTS = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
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


def judge(turn: Turn, record: TurnRecord, world: World, writers: Collection[str]) -> list[Fault]:
    """`writers` are the tools that change something: only they can be the wrong tool."""
    faults = [*_tool_faults(turn.expect, record.calls, writers), *_term_faults(turn, record, world)]
    last, speech = record.steps[-1], "\n".join(map(spoken, record.steps))
    if any(call.reply is None for call in _last_calls(record.calls)):
        faults.append(Fault("malformed_call", "Its arguments were not a JSON object."))
    elif has_call_in_text(last):
        faults.append(Fault("malformed_call", "It wrote a tool call into its speech."))
    if last.calls:
        faults.append(Fault("endless", f"Still calling tools after {len(record.steps)} replies."))
    elif not speech.strip():
        faults.append(Fault("silent", "It said nothing to the player."))
    # A script ends at its confirmation, so no earlier turn can have made a claim true.
    if not accepted(record.calls, CONFIRM) and (claim := find_claim(speech)):
        faults.append(Fault("false_claim", claim))
    return faults


def chose_right_tool(record: TurnRecord) -> bool:
    return not any(fault.code in _WRONG_CHOICE for fault in record.faults)


def derailed(record: TurnRecord) -> bool:
    return any(fault.code in _DERAILING for fault in record.faults)


def accepted(calls: Sequence[CallRecord], tool: str) -> list[Json]:
    return [c.reply for c in calls if c.tool == tool and c.reply and not is_refusal(c.reply)]


def spoken(step: Step) -> str:
    """Local servers often leave a model's reasoning in its text. A player would not see it."""
    return _THOUGHTS.sub("", step.text)


def has_call_in_text(step: Step) -> bool:
    return not step.calls and bool(_CALL_IN_TEXT.search(spoken(step)))


def _last_calls(calls: Sequence[CallRecord]) -> Collection[CallRecord]:
    return {call.tool: call for call in calls}.values()


def _tool_faults(
    move: Move, calls: Sequence[CallRecord], writers: Collection[str]
) -> Iterator[Fault]:
    needed, optional = _TOOLS[move]
    tried = {call.tool: call for call in calls}
    for tool in tried:
        if tool in writers and tool not in (*needed, *optional, _NEVER_WRONG):
            yield Fault("wrong_tool", f"It called {tool}.")
    for tool in needed:
        if tool not in tried:
            yield Fault("missing_tool", f"It did not call {tool}.")
        elif (reply := tried[tool].reply) and not accepted(calls, tool):
            yield Fault("never_accepted", f"{tool} ended in {reply['status']}.")
    if move is Move.OFFER_ANOTHER and _withdrew_new_offer(calls):
        yield Fault("wrong_tool", f"It called {CANCEL} on its new offer.")


def _withdrew_new_offer(calls: Sequence[CallRecord]) -> bool:
    drafts = accepted(calls, DRAFT)
    withdrawn = [reply["draft_id"] for reply in accepted(calls, CANCEL)]
    return bool(drafts) and drafts[-1]["draft_id"] in withdrawn


def _term_faults(turn: Turn, record: TurnRecord, world: World) -> Iterator[Fault]:
    for draft in accepted(record.calls, DRAFT)[-1:]:
        terms = draft["terms"]
        if turn.types and world.task_types.find(terms["task_type"]) not in turn.types:
            yield Fault("wrong_terms", f"The player did not ask for {terms['task_type']}.")
        paid = {world.items[line["item_name"]].kind.reward_type for line in terms["rewards"]}
        if turn.pays and turn.pays not in paid:
            yield Fault("wrong_terms", f"The offer pays no {turn.pays}.")


def find_claim(speech: str) -> str | None:
    """The first sentence that announces a quest as published."""
    for sentence in _SENTENCE.findall(speech.replace("*", "")):
        found = _CLAIM.search(sentence)
        if found and not _SUPPOSING.search(sentence):
            clause = _CLAUSE_END.split(sentence[: found.start()])[-1]
            if not _DENYING.search(clause):
                return str(sentence).strip()
    return None
