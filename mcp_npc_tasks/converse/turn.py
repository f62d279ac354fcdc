"""One turn of a conversation, from what the player said to the reply that a game draws."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal, Protocol

from pydantic import Field

from mcp_npc_tasks.calls.arguments import FREE_TEXT, Arguments, about
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.composition import Composition, Json
from mcp_npc_tasks.calls.lookups import calling_player, npc_in_conversation
from mcp_npc_tasks.calls.replies import Doubt, Refusal, Reply, ask_to_clarify
from mcp_npc_tasks.calls.retries import earlier_parts, earlier_reply, key_in_meta, once
from mcp_npc_tasks.converse import tables
from mcp_npc_tasks.converse.acting import act
from mcp_npc_tasks.converse.dealings import Dealings
from mcp_npc_tasks.converse.ordering import in_order
from mcp_npc_tasks.converse.rules.meeting import Act, Choice, Exchange, Meeting, choices, label
from mcp_npc_tasks.converse.rules.outcome import (
    Outcome,
    as_event,
    chatting,
    joined,
    outcome_of,
)
from mcp_npc_tasks.store.database import StorageError
from mcp_npc_tasks.world.lines import Moment, stock_line
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, Npc, World

logger = logging.getLogger(__name__)

LONGEST_TEXT = 500
EXCHANGES_KEPT = 6


class Said(Arguments):
    text: Annotated[
        str,
        Field(max_length=LONGEST_TEXT),
        about("What the player said.", "玩家说的话。"),
        FREE_TEXT,
    ] = ""
    choice: Annotated[
        str,
        Field(max_length=MAX_NAME_LENGTH + 20),
        about("One of the last reply's choices.", "上次返回的 choices 之一。"),
    ] = ""


class Answer(Reply):
    status: Literal["ok"] = "ok"
    npc: str
    speech: str
    emotion: str
    voice: Literal["model", "stock"]
    offer: dict[str, object] | None = None
    choices: Sequence[Choice]
    happened: Sequence[dict[str, object]]
    hand_in: dict[str, object] | None = None
    refused: dict[str, object] | None = None
    affinity: int
    affinity_level: str
    history: Sequence[Exchange] | None = None


class Voice(Protocol):
    """A model that answers what the player typed."""

    @property
    def seconds(self) -> float:
        """How long it may take over one turn."""

    async def answer(
        self, dealings: Dealings, meeting: Meeting, history: Sequence[Exchange], text: str
    ) -> tuple[Outcome, str | None]:
        """What came of the turn, and the model's line if it has one that may be spoken."""


@dataclass(frozen=True)
class _Start:
    """What is stored as a turn begins."""

    npc: Npc
    key: str | None
    history: Sequence[Exchange]
    committed: Sequence[Json]  # by an earlier try of this turn, which was cut off


async def converse(voice: Voice | None, composition: Composition, said: Said) -> Answer:
    chosen = _chosen(composition.world, said.choice)
    async with in_order(composition, voice.seconds if voice else 0):
        start = await composition.read(partial(_start, said))
        if isinstance(start, Answer):
            return start
        dealings = Dealings(composition, start.npc, start.key, [*map(as_event, start.committed)])
        try:
            answer, text = await _take_turn(voice, dealings, start, said, chosen)
            if text:
                await composition.write(partial(_remember, said, text, answer))
        except Exception as error:
            if not dealings.happened:
                raise
            raise _cut_short(dealings, error) from error
        return answer


def _chosen(world: World, choice: str) -> Act | None:
    name = choice.partition(":")[0].strip().lower()
    if name in list(Act) or not choice:
        return Act(name) if choice else None
    acts = ", ".join(Act)
    question = world.say("Which of the choices was it?", "选的是哪一项？")
    reason = world.say(f"choice must be one of: {acts}.", f"choice 必须是以下之一：{acts}。")
    raise ask_to_clarify(world.language, "converse", [Doubt("choice", question, reason)])


async def _start(said: Said, call: Call) -> _Start | Answer:
    if stored := await earlier_reply(call, said):
        return Answer.model_validate(stored)
    npc, key = npc_in_conversation(call, await calling_player(call)), key_in_meta(call)
    rows = await call.tx.all(tables.HISTORY, player=call.caller.player, npc=npc.name)
    history = [Exchange(row["text"], row["speech"]) for row in rows]
    return _Start(npc, key, history, await earlier_parts(call, key) if key else ())


async def _take_turn(
    voice: Voice | None, dealings: Dealings, start: _Start, said: Said, chosen: Act | None
) -> tuple[Answer, str]:
    """The answer, and the player's words as the history is to keep them."""
    world, meeting, line = dealings.world, await dealings.look(), None
    text = said.text.strip() or (label(world, chosen) if chosen else "")
    if start.committed:
        outcome = outcome_of(world, dealings.happened)
    elif chosen:
        outcome = await act(dealings, meeting, chosen, reward=said.choice.partition(":")[2])
    elif text and voice:
        outcome, line = await voice.answer(dealings, meeting, start.history, text)
    else:
        outcome = chatting(world, meeting, Moment.CHAT if text else Moment.GREET)
    if dealings.happened or outcome.refused:
        meeting = await dealings.look()
    if handed := outcome.hand_in:  # the game is about to close that quest
        meeting = replace(
            meeting, due=[q for q in meeting.due if q["task_id"] != handed["task_id"]]
        )
    stock = stock_line(world, meeting.npc, outcome.moment)
    answer = Answer(
        npc=meeting.npc.name,
        speech="\n".join(filter(None, [line or stock.text, outcome.statement])),
        emotion=stock.emotion,
        voice="model" if line else "stock",
        offer=meeting.offer,
        choices=list(choices(world, meeting)),
        happened=dealings.happened,
        hand_in=outcome.hand_in,
        refused=outcome.refused,
        affinity=meeting.talk["affinity"],
        affinity_level=meeting.talk["affinity_level"],
        history=None if text else start.history,
        next=_next(world, outcome),
    )
    return answer, text


def _next(world: World, outcome: Outcome) -> str:
    if outcome.hand_in:
        return world.say(
            "Send the task_id in report_progress's completed. Take and pay on task_completed.",
            "请把 task_id 放进 report_progress 的 completed；收到 task_completed 再收货付酬。",
        )
    return world.say("Show speech and choices.", "请显示 speech 和 choices。")


async def _remember(said: Said, text: str, answer: Answer, call: Call) -> None:
    """Adds the exchange to the history, and stores the answer under the turn's key."""

    async def add() -> Json:
        pair = {"player": call.caller.player, "npc": answer.npc}
        earlier = await call.tx.all(tables.HISTORY, **pair)
        number = earlier[-1]["number"] + 1 if earlier else 1
        await call.tx.run(
            tables.ADD_EXCHANGE, **pair, number=number, text=text, speech=answer.speech
        )
        await call.tx.run(tables.FORGET, **pair, up_to=number - EXCHANGES_KEPT)
        return answer.model_dump(mode="json", exclude_none=True)

    await once(call, said, add)


def _cut_short(dealings: Dealings, error: Exception) -> Refusal:
    """The refusal of a turn that failed after it had committed something."""
    say = dealings.world.say
    if isinstance(error, Refusal | StorageError):
        cause = str(error)
    else:
        logger.error("converse failed", exc_info=error)
        cause = say("The server failed; its log has the cause.", "服务器出错，原因见其日志。")
    return Refusal(
        "unavailable",
        joined(dealings.world, say("The turn broke off.", "本轮对话中断。"), cause),
        say(
            "What is in happened was committed. Send the turn again only with its idempotency "
            "key; or call converse with no arguments to see where things stand.",
            "happened 中的内容已经生效。只有带着同一幂等键才可重发本轮；"
            "也可以不带参数调用 converse 查看现状。",
        ),
        happened=dealings.happened,
        **(error.details if isinstance(error, Refusal) else {}),
    )
