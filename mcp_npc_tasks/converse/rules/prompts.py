"""What a small model is asked in a guided turn. What never changes comes first, for its cache."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mcp_npc_tasks.converse.rules.intent import Intent
from mcp_npc_tasks.converse.rules.meeting import Exchange, Json, Meeting
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.readers.lines import Moment, stock_line
from mcp_npc_tasks.world.model import World

ANY, FIGHT, NO_FIGHT = "any", "fight", "no_fight"
_PERSONA_LENGTH = 400
_QUOTE_LENGTH = 160
_EXCHANGES_SHOWN = 2


@dataclass(frozen=True)
class Question:
    """A request for one label in each field."""

    instruction: str
    fields: Mapping[str, Sequence[str]]
    examples: Sequence[tuple[str, Sequence[str]]]

    def messages(self, text: str) -> list[Json]:
        shown = (
            f"{json.dumps(said, ensure_ascii=False)} "
            + json.dumps(dict(zip(self.fields, labels, strict=True)), ensure_ascii=False)
            for said, labels in self.examples
        )
        return [
            {"role": "system", "content": "\n".join([self.instruction, *shown])},
            {"role": "user", "content": json.dumps(text, ensure_ascii=False)},
        ]

    @property
    def response_format(self) -> Json:
        properties = {
            key: {"type": "string", "enum": labels} for key, labels in self.fields.items()
        }
        schema = {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }
        return {
            "type": "json_schema",
            "json_schema": {"name": "labels", "strict": True, "schema": schema},
        }


_WITH_AN_OFFER = [
    (Told("Yes, I'll take the job."), Intent.ACCEPT),
    (Told("No thanks, find someone else."), Intent.DECLINE),
    (Told("Okay, but I want a bigger reward."), Intent.MORE_PAY),
    (Told("Do you have a different job?"), Intent.OTHER_JOB),
    (Told("Where is that place?"), Intent.CHAT),
    (Told("That's too little for the risk."), Intent.MORE_PAY),
    (Told("Fair enough. I'm in."), Intent.ACCEPT),
    (Told("Sorry, I can't. Let's drop it."), Intent.DECLINE),
    (Told("Boring. I'd prefer something else."), Intent.OTHER_JOB),
    (Told("You look tired today."), Intent.CHAT),
]
_WITH_NO_OFFER = [
    (Told("Do you have a quest for me?"), Intent.WORK),
    (Told("Hello, how are you?"), Intent.CHAT),
    (Told("I'm broke. Let me earn something."), Intent.WORK),
    (Told("My last job went badly and I feel awful."), Intent.CHAT),
    (Told("Point me at some monsters."), Intent.WORK),
    (Told("Who are you? I don't trust you."), Intent.CHAT),
    (Told("Need a hand with anything?"), Intent.WORK),
    (Told("Tell me about this town."), Intent.CHAT),
]
_WITH_A_QUEST_DUE = [
    (Told("I've finished the job."), Intent.DONE),
    (Told("Here's what you asked for. Pay up."), Intent.DONE),
]


def intent_question(world: World, meeting: Meeting) -> Question:
    examples = [*(_WITH_AN_OFFER if meeting.offer else _WITH_NO_OFFER)]
    examples += _WITH_A_QUEST_DUE if any(map(meeting.endings_here, meeting.quests)) else []
    instruction = (
        world.tell("A player was offered a job. Label the reply.")
        if meeting.offer
        else world.tell("Label what a player says to a villager.")
    )
    labels = list(dict.fromkeys(intent.value for _, intent in examples))
    return Question(instruction, {"intent": labels}, [(world.tell(t), [i]) for t, i in examples])


def wish_question(world: World) -> Question:
    tell, rewards = world.tell, world.kinds.label_all(world.optional_rewards)
    examples = [
        (tell("Got a quest for me?"), [ANY, ANY]),
        (tell("I want to kill some monsters."), [FIGHT, ANY]),
        (tell("Something safe, without combat."), [NO_FIGHT, ANY]),
        (tell("Enough errands. Give me a battle."), [FIGHT, ANY]),
    ]
    examples += [(tell("I'll work for {r}.", r=r), [ANY, r]) for r in rewards[:1]]
    examples += [(tell("No battles for me, I'm tired."), [NO_FIGHT, ANY])]
    instruction = tell("Which job and pay does the player ask for?")
    return Question(instruction, {"job": [ANY, FIGHT, NO_FIGHT], "pay": [ANY, *rewards]}, examples)


# Only these moments get a model's line. Told to refuse, a small model gives in, so a refusal is
# always a stock line.
DIRECTIONS = {
    Moment.CHAT: Told(""),
    Moment.OFFER: Told("You do have a job for me. Say yes."),
    Moment.RAISE: Told("You agree to pay more. Say yes."),
    Moment.ACCEPTED: Told("Wish me luck."),
    Moment.DECLINED: Told("Accept my refusal and say goodbye."),
    Moment.DONE: Told("Thank me for the finished job."),
}


def line_messages(
    world: World, meeting: Meeting, history: Sequence[Exchange], text: str, moment: Moment
) -> list[Json]:
    npc, tell = meeting.npc, world.tell
    who, persona = ", ".join(filter(None, [npc.name, npc.title])), npc.persona[:_PERSONA_LENGTH]
    system = tell(
        "You are {who}. {persona}\nReply in character with one short spoken sentence.",
        who=who,
        persona=persona,
    )
    # The stock greeting shows the voice and the length better than any instruction.
    shown = [Exchange(tell("Hello."), stock_line(world, npc, Moment.GREET).text)]
    if moment is Moment.CHAT:
        shown += history[-_EXCHANGES_SHOWN:]
    else:
        text = f"{text[:_QUOTE_LENGTH]} ({world.tell(DIRECTIONS[moment])})"
    messages = [{"role": "system", "content": system + world.how_to_speak}]
    for exchange in shown:
        line = exchange.speech.partition("\n")[0]  # the terms hold figures, which it would copy
        messages.append({"role": "user", "content": exchange.text[:_QUOTE_LENGTH]})
        messages.append({"role": "assistant", "content": line[:_QUOTE_LENGTH]})
    return [*messages, {"role": "user", "content": text}]
