"""A turn that a capable model leads, by calling the real tools. `eval` scores this same loop."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from mcp_npc_tasks.calls.composition import Json, Session
from mcp_npc_tasks.converse.chat import Chat, Message, Model
from mcp_npc_tasks.converse.dealings import Dealings
from mcp_npc_tasks.converse.rules.meeting import Exchange, Meeting
from mcp_npc_tasks.converse.rules.outcome import Outcome, chatting, outcome_of, read_back
from mcp_npc_tasks.converse.rules.speech import fit_to_speak
from mcp_npc_tasks.quests.formats import from_fields
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World

MOST_STEPS = 10  # replies in one turn; the longest right answer takes 5
_PROMPTS = ("task-publishing", "task-bargaining")
_OWN_TOOL = "converse"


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
        return Chat(f"{self.system}\n\n" + world.say(f"You play {npc}.", f"你扮演{npc}。"))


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
    not_json = world.say(
        "The arguments were not a JSON object, so nothing was done. Call again.",
        "参数不是 JSON 对象，未执行任何操作。请重新调用。",
    )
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
    chat, steps, barred = briefing.chat(world, meeting.npc.name), list[ModelStep](), {_OWN_TOOL}
    for exchange in history:
        chat.player_says(exchange.text)
        chat.npc_says(Message(content=exchange.speech))
    chat.player_says(text)
    chat.npc_called("talk_to_npc", {}, meeting.talk)  # saves the model its first request
    if dealings.composition.options.ask_player:
        barred.add("confirm_agent_task")

    async def send(tool: str, arguments: Json) -> Json:
        if tool not in barred:
            return await dealings.send(tool, arguments)
        advice = world.say(
            "Only the player can do that, with a button. Tell them so.",
            "这只能由玩家按按钮完成，请告诉玩家。",
        )
        return {"status": "forbidden", "next": advice}

    await run_tools(model, world, chat, briefing.tools, send, steps)
    if dealings.happened:
        outcome = outcome_of(world, dealings.happened)
    elif meeting.offer and any(c.tool == "confirm_agent_task" for s in steps for c in s.calls):
        return read_back(world, meeting.offer), None
    else:
        outcome = chatting(world, meeting)
    last = steps[-1]
    if last.calls or last.finish_reason == "length":
        return outcome, None
    return outcome, fit_to_speak(
        world, last.text, outcome.moment, _terms_at_hand(dealings, meeting)
    )


def _terms_at_hand(dealings: Dealings, meeting: Meeting) -> Terms | None:
    """What the NPC may speak of: the terms that this turn touched last, or else the offer's."""
    about = [event.get("terms", event) for event in (meeting.offer or {}, *dealings.happened)]
    fields = next((each for each in reversed(about) if "rewards" in each), None)
    return from_fields({"task_type": ""} | fields) if fields else None
