"""A turn that a capable model leads, by calling the real tools. `eval` scores this same loop."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from mcp_npc_tasks.calls.composition import Json, Session
from mcp_npc_tasks.converse.chat import Chat, Message, Model, compact
from mcp_npc_tasks.converse.dealings import Dealings
from mcp_npc_tasks.converse.rules.assent import is_plain_assent
from mcp_npc_tasks.converse.rules.meeting import Exchange, Meeting
from mcp_npc_tasks.converse.rules.outcome import (
    Outcome,
    changed_offer,
    chatting,
    outcome_of,
    read_back,
)
from mcp_npc_tasks.converse.rules.speech import fit_to_speak
from mcp_npc_tasks.converse.rules.spoken import spoken_words
from mcp_npc_tasks.quests.formats import from_fields
from mcp_npc_tasks.quests.negotiating import as_seen
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World

MOST_STEPS = 10  # replies in one turn; the longest right answer takes 5
_PROMPTS = ("task-publishing", "task-bargaining")
_OWN_TOOL = "converse"
_CONFIRM, _CANCEL = "confirm_agent_task", "cancel_agent_task"


@dataclass(frozen=True)
class CallRecord:
    tool: str
    arguments: Json | str  # a string is what the model sent in place of a JSON object
    reply: Json | None  # None for a malformed call, which never reaches the server


@dataclass(frozen=True)
class ModelStep:
    """One completion, and the calls that it asked for."""

    text: str
    calls: list[CallRecord]
    tokens: int | None  # prompt and completion; None where the endpoint does not say
    finish_reason: str | None


@dataclass(frozen=True)
class Briefing:
    """What a model is given, but for the line that names its NPC."""

    system: str
    tools: list[Json]

    def chat(self, world: World, npc: str) -> Chat:
        return Chat(f"{self.system}\n\n" + world.tell("You play {npc}.", npc=npc))


def recount(world: World, chat: Chat, talk: Json, history: Sequence[Exchange]) -> None:
    """Gives a model what was said before, and the reply of talk_to_npc, to save it a request."""
    heading = world.tell("talk_to_npc has just been called for you. This is its reply:")
    chat.tell(f"{heading}\n{compact(talk)}")
    for exchange in history:
        chat.player_says(exchange.text)
        chat.npc_says(Message(content=exchange.speech))


def briefing_for(session: Session, prompts: bool = True) -> Briefing:
    system = [session.instructions, *map(session.prompt, _PROMPTS if prompts else ())]
    functions = [
        {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        for tool in session.tools
        if tool.name != _OWN_TOOL
    ]
    return Briefing("\n\n".join(system), [{"type": "function", "function": f} for f in functions])


async def run_tools(
    model: Model,
    world: World,
    chat: Chat,
    tools: list[Json],
    send: Callable[[str, Json], Awaitable[Json]],
    steps: list[ModelStep],
) -> None:
    """Answers the model's calls until it speaks. `steps` is filled as it goes."""
    not_json = world.tell("The arguments were not a JSON object, so nothing was done. Call again.")
    for _ in range(MOST_STEPS):
        completion = await model.complete(chat.messages, tools)
        message, calls = completion.message, []
        for function in (call.function for call in message.tool_calls or []):
            arguments = function.read_arguments()
            reply = await send(function.name, arguments) if isinstance(arguments, dict) else None
            calls.append(CallRecord(function.name, arguments, reply))
        finish_reason = completion.choices[0].finish_reason
        steps.append(ModelStep(message.text, calls, completion.tokens, finish_reason))
        chat.npc_says(message, [call.reply or {"error": not_json} for call in calls])
        if not calls:
            return


async def drive(
    model: Model, dealings: Dealings, meeting: Meeting, history: Sequence[Exchange], text: str
) -> tuple[Outcome, str | None]:
    world, briefing = dealings.world, briefing_for(dealings.session_without_npc)
    chat, steps = briefing.chat(world, meeting.npc.name), list[ModelStep]()
    recount(world, chat, meeting.talk, history)
    chat.player_says(text)
    said_yes = is_plain_assent(text, world.language, meeting.names)

    async def send(tool: str, arguments: Json) -> Json:
        if advice := _barred(dealings, meeting, said_yes, tool):
            return {"status": "forbidden", "next": advice}
        if tool in (_CONFIRM, _CANCEL) and meeting.offer and not _redrafted(dealings):
            arguments = arguments | as_seen(meeting.offer)
        return await dealings.send(tool, arguments)

    await run_tools(model, world, chat, briefing.tools, send, steps)
    tried = {call.tool for step in steps for call in step.calls}
    if dealings.happened:
        outcome = outcome_of(world, dealings.happened)
    elif meeting.offer and meeting.has_changed and tried & {_CONFIRM, _CANCEL}:
        return changed_offer(world, meeting.offer), None
    elif meeting.offer and _CONFIRM in tried:
        return read_back(world, meeting.offer), None
    else:
        outcome = chatting(world, meeting)
    last = steps[-1]
    if last.calls:
        return outcome, None
    line = spoken_words(world, meeting.npc, last.text, last.finish_reason == "length")
    return outcome, fit_to_speak(world, line, outcome.moment, _terms_at_hand(dealings, meeting))


def _barred(dealings: Dealings, meeting: Meeting, said_yes: bool, tool: str) -> str | None:
    """Why the model may not make this call for the player, if it may not."""
    tell = dealings.world.tell
    if tool == _OWN_TOOL or (tool == _CONFIRM and dealings.needs_button):
        return tell("Only the player can do that, with a button. Tell them so.")
    has_heard = meeting.offer and not meeting.has_changed and not _redrafted(dealings)
    if (tool == _CONFIRM and not (said_yes and has_heard)) or (
        tool == _CANCEL and meeting.has_changed
    ):
        return tell(
            "The player has given no plain answer to these terms. Say them, and wait for one."
        )
    return None


def _redrafted(dealings: Dealings) -> bool:
    """Whether this turn has made terms, which the player has yet to hear."""
    return any(event["event"] in ("draft_created", "draft_updated") for event in dealings.happened)


def _terms_at_hand(dealings: Dealings, meeting: Meeting) -> Terms | None:
    """What the NPC may speak of: the terms that this turn touched last, or else the offer's."""
    about = [event.get("terms", event) for event in (meeting.offer or {}, *dealings.happened)]
    fields = next((each for each in reversed(about) if "rewards" in each), None)
    return from_fields({"task_type": ""} | fields) if fields else None
