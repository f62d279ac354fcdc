"""One turn of a conversation, from what the player said to the reply that a game draws."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Annotated, Literal, Protocol
from zlib import crc32

from pydantic import Field

from mcp_npc_tasks.calls.arguments import FREE_TEXT, Arguments, Reference, about
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.composition import Composition, Json
from mcp_npc_tasks.calls.lookups import calling_player, npc_in_conversation
from mcp_npc_tasks.calls.replies import Doubt, Ok, Refusal, ask_to_clarify
from mcp_npc_tasks.calls.retries import earlier_parts, earlier_reply, key_in_meta, once
from mcp_npc_tasks.converse import tables
from mcp_npc_tasks.converse.acting import act
from mcp_npc_tasks.converse.dealings import Dealings
from mcp_npc_tasks.converse.ordering import Shown, in_order, shown_offers
from mcp_npc_tasks.converse.rules.buttons import Act, Choice, Press, choices, label, read_press
from mcp_npc_tasks.converse.rules.meeting import Exchange, Meeting
from mcp_npc_tasks.converse.rules.outcome import (
    Outcome,
    as_event,
    betrayed_line,
    chatting,
    joined,
    outcome_of,
    paying,
)
from mcp_npc_tasks.converse.rules.telling import Telling, telling
from mcp_npc_tasks.quests.rules.endings import BETRAYED, as_ended
from mcp_npc_tasks.quests.service.choosing import ending_chosen, reward_chosen
from mcp_npc_tasks.quests.service.closing import named_quest
from mcp_npc_tasks.quests.service.following import evidence_for, outlook_of
from mcp_npc_tasks.quests.service.talk import conversation_with
from mcp_npc_tasks.quests.service.written import standing_with
from mcp_npc_tasks.readers.lines import EVERYONE, Moment, Occasion, read_lines, stock_line
from mcp_npc_tasks.store.database import StorageError
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, Npc, World

logger = logging.getLogger(__name__)

LONGEST_TEXT = 500
EXCHANGES_KEPT = 6


class Said(Arguments):
    text: Annotated[
        str, Field(max_length=LONGEST_TEXT), about("What the player said."), FREE_TEXT
    ] = ""
    choice: Annotated[
        str, Field(max_length=MAX_NAME_LENGTH + 20), about("One of the last reply's choices.")
    ] = ""
    seal: Annotated[Reference, about("With text: that of the offer on screen.")] = ""


class Answer(Ok):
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
    title: str
    story: str | None = None  # a passage that the player has not been shown yet
    story_kind: Literal["opening", "ending"] | None = None
    secrets: Sequence[str] | None = None
    news: Sequence[str] | None = None
    notes: Sequence[str] | None = None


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
    shown: str  # the seal of the offer in the last reply
    occasion: Occasion


async def converse(voice: Voice | None, composition: Composition, said: Said) -> Answer:
    world, press = composition.world, _press(composition.world, said.choice)
    async with in_order(composition, voice.seconds if voice else 0) as on_arrival:
        start = await composition.read(partial(_start, said))
        if isinstance(start, Answer):
            return start
        dealings = Dealings(
            world,
            composition.session,
            composition.caller,
            start.npc,
            start.key,
            composition.options.ask_player,
            [*map(as_event, start.committed)],
            start.occasion,
        )
        text = said.text.strip() or (label(world, press.act) if press else "")
        try:
            meeting = replace(await dealings.meet(), seen=_seen(said, start, on_arrival))
            outcome, line = await _take_turn(voice, dealings, meeting, start, press, text)
            if outcome.hand_in:
                outcome = await composition.read(partial(_as_promised, outcome.hand_in))
            if dealings.happened or outcome.refused:
                meeting = await dealings.look(await composition.read(partial(_talk, start.npc)))
            told = await composition.read(partial(_telling, meeting, outcome))
            answer = _answer(
                dealings, meeting, outcome, line, told, None if text else start.history
            )
            if text or told.marks or meeting.seal != start.shown:
                await composition.write(partial(_remember, said, text, answer, start.shown, told))
        except Exception as error:
            if not dealings.happened:
                raise
            raise _cut_short(dealings, error) from error
        return answer


def _press(world: World, choice: str) -> Press | None:
    if (press := read_press(choice)) or not choice:
        return press
    acts = ", ".join(Act)
    question = world.tell("Which of the choices was it?")
    reason = world.tell("choice must be one of: {acts}.", acts=acts)
    raise ask_to_clarify(world.language, "converse", [Doubt("choice", question, reason)])


def _seen(said: Said, start: _Start, on_arrival: Shown | None) -> str | None:
    """The seal of the offer that the player answers: the one sent, or else the last one shown."""
    if said.seal:
        return said.seal.lower()
    then = start.shown if on_arrival is None else on_arrival.get(start.npc.name, "")
    # If none was shown, then or since, any offer is one that the game made with its own calls.
    return then if then or start.shown else None


async def _start(said: Said, call: Call) -> _Start | Answer:
    if stored := await earlier_reply(call, said):
        return Answer.model_validate(stored)
    player = await calling_player(call)
    npc, key = npc_in_conversation(call, player), key_in_meta(call)
    rows = await call.tx.all(tables.HISTORY, player=call.caller.player, npc=npc.name)
    history = [Exchange(row["text"], row["speech"]) for row in rows]
    committed = await earlier_parts(call, key) if key else ()
    lines = (
        own for (name, _), own in read_lines(call.world).items() if name in (npc.name, EVERYONE)
    )
    standing = await standing_with(
        call, player, npc.name, [test for own in lines for _, test in own]
    )
    # A checksum, since a count of the turns would bring the same variant round with each quest.
    turn = crc32(f"{rows[-1]['number']}".encode()) if rows else 0
    shown = (await shown_offers(call)).get(npc.name, "")
    return _Start(npc, key, history, committed, shown, Occasion(standing, turn))


async def _telling(meeting: Meeting, outcome: Outcome, call: Call) -> Telling:
    player = await calling_player(call)
    told = (player.facts.under("told", name) for name in ("", meeting.npc.name))
    return telling(call.world, player.reach, meeting, outcome, *told)


async def _talk(npc: Npc, call: Call) -> Json:
    """What talk_to_npc would reply now. One turn is one talk, so it is not called again."""
    reply = await conversation_with(call, await calling_player(call), npc)
    return reply.model_dump(mode="json", exclude_none=True)


async def _as_promised(ended: Json, call: Call) -> Outcome:
    """What the game is to take and pay: the stored terms, as turn_in_task would settle them."""
    player = await calling_player(call)
    quest = await named_quest(call, player, ended["task_id"])
    outlook = await outlook_of(call, player, quest, await evidence_for(call, player, [quest]))
    ending = ending_chosen(call, player, quest, outlook, ended.get("ending", ""))
    terms, line = as_ended(quest.terms, ending), ending.says
    if ending.id == BETRAYED and not terms.is_written:
        ended, line = ended | {"npc": ending.receiver}, betrayed_line(call.world, quest.npc)
    rewards = [*map(asdict, terms.rewards + reward_chosen(call, ending, ended.get("choice", "")))]
    goods = {"title": terms.title, "items": [*map(asdict, terms.handed_in)], "rewards": rewards}
    return Outcome(Moment.DONE, paying(call.world, rewards), hand_in=ended | goods, line=line)


async def _take_turn(
    voice: Voice | None,
    dealings: Dealings,
    meeting: Meeting,
    start: _Start,
    press: Press | None,
    text: str,
) -> tuple[Outcome, str | None]:
    if start.committed:
        return outcome_of(dealings.world, dealings.happened), None
    if press:
        return await act(dealings, meeting, press), None
    if text and voice:
        return await voice.answer(dealings, meeting, start.history, text)
    return chatting(dealings.world, meeting, Moment.CHAT if text else Moment.GREET), None


def _answer(
    dealings: Dealings,
    meeting: Meeting,
    outcome: Outcome,
    line: str | None,
    told: Telling,
    history: Sequence[Exchange] | None,
) -> Answer:
    world = dealings.world
    if handed := outcome.hand_in:  # the game is about to close that quest
        meeting = replace(
            meeting, quests=[q for q in meeting.quests if q["task_id"] != handed["task_id"]]
        )
    stock = stock_line(world, meeting.npc, outcome.moment, dealings.occasion)
    opening, want = outcome.line or line or stock.text, (meeting.offer or {}).get("want")
    if want and outcome.line == (meeting.offer or {}).get("reason"):
        opening = joined(world, line or "", outcome.line)  # a model may lead in to a want
    parts = filter(None, [opening, outcome.statement, told.aside])
    return Answer(
        npc=meeting.npc.name,
        title=meeting.npc.title,
        speech="\n".join(map(world.translated, parts)),
        emotion=stock.emotion,
        voice="model" if line and opening.startswith(line) else "stock",
        offer=meeting.offer,
        choices=list(choices(world, meeting)),
        happened=dealings.happened,
        hand_in=outcome.hand_in,
        refused=outcome.refused,
        affinity=meeting.talk["affinity"],
        affinity_level=meeting.talk["affinity_level"],
        history=history,
        story=told.story,
        story_kind=told.story_kind,
        secrets=meeting.talk.get("secrets"),
        news=meeting.talk.get("heard"),
        notes=meeting.talk.get("quoted_notes"),
        next=_next(world, outcome),
    )


def _next(world: World, outcome: Outcome) -> str:
    if outcome.hand_in:
        return world.tell(
            "Send its task_id, ending, choice and npc in report_progress's ended. "
            "Then pay from list_payouts."
        )
    return world.tell("Show speech and choices.")


async def _remember(
    said: Said, text: str, answer: Answer, shown: str, told: Telling, call: Call
) -> None:
    """Keeps what was shown and said, and stores the answer under the turn's key."""
    pair = {"player": call.caller.player, "npc": answer.npc}
    if (seal := answer.offer["seal"] if answer.offer else "") != shown:
        await call.tx.run(tables.SET_SHOWN, **pair, seal=seal)

    if told.marks:
        facts = (await calling_player(call)).facts
        for (teller, matter), mark in told.marks.items():
            await facts.set(call.tx, "told", teller, mark, matter)

    async def add() -> Json:
        earlier = await call.tx.all(tables.HISTORY, **pair)
        number = earlier[-1]["number"] + 1 if earlier else 1
        await call.tx.run(
            tables.ADD_EXCHANGE, **pair, number=number, text=text, speech=answer.speech
        )
        await call.tx.run(tables.FORGET, **pair, up_to=number - EXCHANGES_KEPT)
        return answer.model_dump(mode="json", exclude_none=True)

    if text:
        await once(call, said, add)


def _cut_short(dealings: Dealings, error: Exception) -> Refusal:
    """The refusal of a turn that failed after it had committed something."""
    tell = dealings.world.tell
    if isinstance(error, Refusal | StorageError):
        cause = str(error)
    else:
        logger.error("converse failed", exc_info=error)
        cause = dealings.world.say("The server failed; its log has the cause.")
    return Refusal(
        "unavailable",
        joined(dealings.world, dealings.world.say("The turn broke off."), cause),
        tell(
            "What is in happened was committed. Send the turn again only with its idempotency "
            "key; or call converse with no arguments to see where things stand."
        ),
        happened=dealings.happened,
        **(error.details if isinstance(error, Refusal) else {}),
    )
