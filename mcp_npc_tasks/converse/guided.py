"""A turn that the server leads: a model labels what was said, and adds a line in character."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress

from mcp_npc_tasks.converse.acting import Wish, act
from mcp_npc_tasks.converse.chat import Model
from mcp_npc_tasks.converse.dealings import Dealings
from mcp_npc_tasks.converse.endpoint import EndpointError
from mcp_npc_tasks.converse.rules import prompts
from mcp_npc_tasks.converse.rules.buttons import Act, Press
from mcp_npc_tasks.converse.rules.intent import Intent, judged
from mcp_npc_tasks.converse.rules.meeting import Exchange, Meeting
from mcp_npc_tasks.converse.rules.outcome import Outcome, chatting, read_back
from mcp_npc_tasks.converse.rules.speech import fit_to_speak, is_mere_colour, opening_of
from mcp_npc_tasks.converse.rules.spoken import spoken_words
from mcp_npc_tasks.quests.words.debris import without_machinery
from mcp_npc_tasks.readers.lines import Moment
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import fold

logger = logging.getLogger(__name__)

_ACTS = {
    Intent.WORK: Act.ASK_FOR_WORK,
    Intent.ACCEPT: Act.ACCEPT,
    Intent.DECLINE: Act.DECLINE,
    Intent.MORE_PAY: Act.HAGGLE,
    Intent.OTHER_JOB: Act.OTHER_WORK,
    Intent.DONE: Act.TURN_IN,
}
_FIGHTING = {"clear", "defeat"}
_LABEL_TOKENS = 32
_LINE_TOKENS = 32
_OPENING_TOKENS = 12


async def guide(
    model: Model, dealings: Dealings, meeting: Meeting, history: Sequence[Exchange], text: str
) -> tuple[Outcome, str | None]:
    world = dealings.world
    labels = await _ask(model, prompts.intent_question(world, meeting), text)
    if not labels:
        return chatting(world, meeting), None
    intent = judged(text, Intent(labels["intent"]), world.language, meeting.names)
    needs_button = intent is Intent.ACCEPT and dealings.needs_button
    if meeting.offer and (intent is None or needs_button):
        return read_back(world, meeting.offer), None
    if intent in _ACTS:
        wants_work = intent in (Intent.WORK, Intent.OTHER_JOB)
        wish = await _wish(model, world, text) if wants_work else None
        outcome = await act(dealings, meeting, Press(_ACTS[intent]), wish)
    else:
        outcome = chatting(world, meeting)
    if outcome.refused or outcome.moment not in prompts.DIRECTIONS:
        return outcome, None
    with suppress(EndpointError):  # the deed is done, and a stock line will do
        return outcome, await _line(model, world, meeting, history, text, outcome.moment)
    return outcome, None


async def _ask(model: Model, question: prompts.Question, text: str) -> dict[str, str]:
    """The labels that the model gave. An endpoint may ignore the schema, so none is trusted."""
    completion = await model.complete(
        question.messages(text),
        response_format=question.response_format,
        temperature=0,
        max_tokens=_LABEL_TOKENS,
    )
    answer = without_machinery(completion.message.text)
    if len(question.fields) == 1 and (word := re.fullmatch(r"\W*(\w+)\W*", answer)):
        answer = f"{next(iter(question.fields))}: {word[1]}"
    pairs = re.findall(r"(\w+)[\"'*]*\s*:[\s\"'*]*(\w[^\"'*,}\n]*)", answer)
    labels = {
        key.lower(): label
        for key, said in pairs
        for label in question.fields.get(key.lower(), ())
        if fold(said) == fold(label)
    }
    if not labels:
        logger.warning("The model gave no usable label. It replied: %.200r", answer)
    return labels


async def _wish(model: Model, world: World, text: str) -> Wish:
    labels = await _ask(model, prompts.wish_question(world), text)
    job, pay = (labels.get(key, prompts.ANY) for key in ("job", "pay"))
    actions = {key: set(world.settings.task_types[key].actions) for key in world.enabled_types}
    fitting = {
        prompts.FIGHT: [key for key in actions if actions[key] & _FIGHTING],
        prompts.NO_FIGHT: [key for key in actions if not actions[key] & {*_FIGHTING, "any"}],
    }
    return Wish(
        world.task_types.label_all(fitting.get(job, ())), [] if pay == prompts.ANY else [pay]
    )


async def _line(
    model: Model,
    world: World,
    meeting: Meeting,
    history: Sequence[Exchange],
    text: str,
    moment: Moment,
) -> str | None:
    messages = prompts.line_messages(world, meeting, history, text, moment)
    tokens = _OPENING_TOKENS if moment is Moment.OFFER else _LINE_TOKENS
    completion = await model.complete(messages, temperature=0.5, max_tokens=tokens)
    said = spoken_words(world, meeting.npc, completion.message.text, completion.was_cut_off)
    line = fit_to_speak(world, said, moment, None)
    if line and moment is Moment.OFFER:
        line = opening_of(line)
    return " ".join(line.split()) if line and is_mere_colour(line, moment, world.language) else None
