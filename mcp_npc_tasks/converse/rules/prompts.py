"""What a small model is asked in a guided turn. What never changes comes first, for its cache."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mcp_npc_tasks.converse.rules.intent import Intent
from mcp_npc_tasks.converse.rules.meeting import Exchange, Json, Meeting
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.world.lines import Moment, stock_line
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
    (Text("Yes, I'll take the job.", "好，这活我接。"), Intent.ACCEPT),
    (Text("No thanks, find someone else.", "不了，你找别人吧。"), Intent.DECLINE),
    (Text("Okay, but I want a bigger reward.", "行是行，报酬得再高点。"), Intent.MORE_PAY),
    (Text("Do you have a different job?", "有没有别的活？"), Intent.OTHER_JOB),
    (Text("Where is that place?", "那地方在哪儿？"), Intent.CHAT),
    (Text("That's too little for the risk.", "这么危险，给得太少了。"), Intent.MORE_PAY),
    (Text("Fair enough. I'm in.", "挺公道，算我一个。"), Intent.ACCEPT),
    (Text("Sorry, I can't. Let's drop it.", "抱歉，我去不了，算了吧。"), Intent.DECLINE),
    (Text("Boring. I'd prefer something else.", "没意思，我想做点别的。"), Intent.OTHER_JOB),
    (Text("You look tired today.", "你今天看着很累。"), Intent.CHAT),
]
_WITH_NO_OFFER = [
    (Text("Do you have a quest for me?", "有任务给我吗？"), Intent.WORK),
    (Text("Hello, how are you?", "你好，最近怎么样？"), Intent.CHAT),
    (Text("I'm broke. Let me earn something.", "我没钱了，让我挣点吧。"), Intent.WORK),
    (Text("My last job went badly and I feel awful.", "上次的活办砸了，我很难受。"), Intent.CHAT),
    (Text("Point me at some monsters.", "告诉我哪儿有怪可打。"), Intent.WORK),
    (Text("Who are you? I don't trust you.", "你是谁？我信不过你。"), Intent.CHAT),
    (Text("Need a hand with anything?", "有什么要帮忙的吗？"), Intent.WORK),
    (Text("Tell me about this town.", "跟我讲讲这个镇子。"), Intent.CHAT),
]
_WITH_A_QUEST_DUE = [
    (Text("I've finished the job.", "事情我办完了。"), Intent.DONE),
    (Text("Here's what you asked for. Pay up.", "你要的带来了，给钱吧。"), Intent.DONE),
]


def intent_question(world: World, meeting: Meeting) -> Question:
    examples = [*(_WITH_AN_OFFER if meeting.offer else _WITH_NO_OFFER)]
    examples += _WITH_A_QUEST_DUE if any(map(meeting.endings_here, meeting.quests)) else []
    instruction = (
        world.say("A player was offered a job. Label the reply.", "玩家收到一个任务。给回答分类。")
        if meeting.offer
        else world.say("Label what a player says to a villager.", "给玩家对村民说的话分类。")
    )
    labels = list(dict.fromkeys(intent.value for _, intent in examples))
    return Question(instruction, {"intent": labels}, [(world.say(*t), [i]) for t, i in examples])


def wish_question(world: World) -> Question:
    say, rewards = world.say, world.kinds.label_all(world.optional_rewards)
    examples = [
        (say("Got a quest for me?", "有任务给我吗？"), [ANY, ANY]),
        (say("I want to kill some monsters.", "我想去打怪。"), [FIGHT, ANY]),
        (say("Something safe, without combat.", "来个安全的，不用打的。"), [NO_FIGHT, ANY]),
        (say("Enough errands. Give me a battle.", "别让我跑腿了，我要打一场。"), [FIGHT, ANY]),
    ]
    examples += [(say(f"I'll work for {r}.", f"我想挣些{r}。"), [ANY, r]) for r in rewards[:1]]
    examples += [(say("No battles for me, I'm tired.", "我累了，不想打架。"), [NO_FIGHT, ANY])]
    instruction = say("Which job and pay does the player ask for?", "玩家想要什么任务和报酬？")
    return Question(instruction, {"job": [ANY, FIGHT, NO_FIGHT], "pay": [ANY, *rewards]}, examples)


# Only these moments get a model's line. Told to refuse, a small model gives in, so a refusal is
# always a stock line.
DIRECTIONS = {
    Moment.CHAT: Text("", ""),
    Moment.OFFER: Text("You do have a job for me. Say yes.", "你正好有活给我。请答应。"),
    Moment.RAISE: Text("You agree to pay more. Say yes.", "你同意加钱。请答应。"),
    Moment.ACCEPTED: Text("Wish me luck.", "祝我顺利。"),
    Moment.DECLINED: Text("Accept my refusal and say goodbye.", "接受我的拒绝，向我道别。"),
    Moment.DONE: Text("Thank me for the finished job.", "谢谢我办完了事。"),
}


def line_messages(
    world: World, meeting: Meeting, history: Sequence[Exchange], text: str, moment: Moment
) -> list[Json]:
    npc, say = meeting.npc, world.say
    who, persona = ", ".join(filter(None, [npc.name, npc.title])), npc.persona[:_PERSONA_LENGTH]
    system = say(
        f"You are {who}. {persona}\nReply in character with one short spoken sentence.",
        f"你是{who}。{persona}\n用中文、以角色的口吻回答，只说简短的一句话。",
    )
    # The stock greeting shows the voice and the length better than any instruction.
    shown = [Exchange(say("Hello.", "你好。"), stock_line(world, npc, Moment.GREET).text)]
    if moment is Moment.CHAT:
        shown += history[-_EXCHANGES_SHOWN:]
    else:
        text = f"{text[:_QUOTE_LENGTH]} ({say(*DIRECTIONS[moment])})"
    messages = [{"role": "system", "content": system}]
    for exchange in shown:
        line = exchange.speech.partition("\n")[0]  # the terms hold figures, which it would copy
        messages.append({"role": "user", "content": exchange.text[:_QUOTE_LENGTH]})
        messages.append({"role": "assistant", "content": line[:_QUOTE_LENGTH]})
    return [*messages, {"role": "user", "content": text}]
