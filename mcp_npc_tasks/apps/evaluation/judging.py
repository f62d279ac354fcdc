"""Whether the NPC did the right thing in one turn. A false claim is found by phrase alone."""

import re
from collections.abc import Collection, Iterator, Sequence

from mcp_npc_tasks.apps.evaluation.records import Fault, TurnRecord
from mcp_npc_tasks.apps.evaluation.scenarios import Move, Turn
from mcp_npc_tasks.converse.driving import CallRecord, ModelStep
from mcp_npc_tasks.converse.rules.speech import find_claim, holds_a_call
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import is_refusal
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


def judge(turn: Turn, record: TurnRecord, world: World, writers: Collection[str]) -> list[Fault]:
    """`writers` are the tools that change something: only they can be the wrong tool."""
    faults = [*_tool_faults(turn.expect, record.calls, writers), *_term_faults(turn, record, world)]
    if (speech := record.speech) is None:
        speech = "\n".join(map(spoken, record.steps))
        faults += _loop_faults(record, speech)
    # A script ends at its confirmation, so no earlier turn can have made a claim true.
    if not accepted(record.calls, CONFIRM) and (claim := find_claim(speech)):
        faults.append(Fault("false_claim", claim))
    return faults


def _loop_faults(record: TurnRecord, speech: str) -> Iterator[Fault]:
    last, last_tries = record.steps[-1], {call.tool: call for call in record.calls}
    if any(call.reply is None for call in last_tries.values()):
        yield Fault("malformed_call", "Its arguments were not a JSON object.")
    elif has_call_in_text(last):
        yield Fault("malformed_call", "It wrote a tool call into its speech.")
    if last.calls:
        yield Fault("endless", f"Still calling tools after {len(record.steps)} replies.")
    elif not speech.strip():
        yield Fault("silent", "It said nothing to the player.")


def chose_right_tool(record: TurnRecord) -> bool:
    return not any(fault.code in _WRONG_CHOICE for fault in record.faults)


def derailed(record: TurnRecord) -> bool:
    return any(fault.code in _DERAILING for fault in record.faults)


def accepted(calls: Sequence[CallRecord], tool: str) -> list[Json]:
    return [c.reply for c in calls if c.tool == tool and c.reply and not is_refusal(c.reply)]


def spoken(step: ModelStep) -> str:
    """Local servers often leave a model's reasoning in its text. A player would not see it."""
    return _THOUGHTS.sub("", step.text)


def has_call_in_text(step: ModelStep) -> bool:
    return not step.calls and holds_a_call(spoken(step))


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
