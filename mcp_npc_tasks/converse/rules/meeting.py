"""Where a player stands with an NPC, and so what they can press."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from mcp_npc_tasks.world.model import Npc, World

Json = dict[str, Any]


class Act(StrEnum):
    """What a player can have an NPC do."""

    ASK_FOR_WORK = "ask_for_work"
    ACCEPT = "accept"
    HAGGLE = "haggle"
    DECLINE = "decline"
    OTHER_WORK = "other_work"
    TURN_IN = "turn_in"


@dataclass(frozen=True, slots=True)
class Choice:
    choice: str  # an act, and for a quest with a choice of rewards "turn_in:ITEM"
    label: str


@dataclass(frozen=True, slots=True)
class Exchange:
    """What the player said, and the NPC's answer."""

    text: str
    speech: str


@dataclass(frozen=True)
class Meeting:
    npc: Npc
    talk: Json  # the reply of talk_to_npc
    due: Sequence[Json]  # the journal's quests that end with this NPC, oldest first

    @property
    def offer(self) -> Json | None:
        return self.talk.get("pending_draft")

    @property
    def ready(self) -> Json | None:
        """The quest that turning in would turn in."""
        return next((quest for quest in self.due if quest["ready"]), None)

    @property
    def task_types(self) -> list[str]:
        return list(self.talk.get("suggested_task_types", ()))


def room_to_haggle(offer: Json) -> int:
    """What the next haggle adds: an equal share of the way to the ceiling."""
    gap: int = max(0, offer["bargain_ceiling"] - offer["reward_value"])
    changes: int = offer["bargain_remaining"]
    return -(-gap // changes) if changes else 0


def label(world: World, act: Act) -> str:
    wordings = {
        Act.ASK_FOR_WORK: ("Have you any work for me?", "有活儿给我干吗？"),
        Act.ACCEPT: ("I'll do it.", "我接了。"),
        Act.HAGGLE: ("Can you pay more?", "能再多给点吗？"),
        Act.DECLINE: ("No, thank you.", "不了，谢谢。"),
        Act.OTHER_WORK: ("Have you anything else?", "有别的活儿吗？"),
        Act.TURN_IN: ("It's done.", "办完了。"),
    }
    return world.say(*wordings[act])


def choices(world: World, meeting: Meeting) -> Iterator[Choice]:
    if quest := meeting.ready:
        done = world.say(f"It's done: {quest['title']}.", f"办完了：{quest['title']}。")
        for line in quest.get("reward_choices") or ():
            reward = world.goods(line["item_name"], line["count"])
            taking = world.say(f" I'll take {reward}.", f"我要{reward}。")
            yield Choice(f"{Act.TURN_IN}:{line['item_name']}", done + taking)
        if not quest.get("reward_choices"):
            yield Choice(Act.TURN_IN, done)
    offer, has_work = meeting.offer, bool(meeting.task_types)
    open_acts = {
        Act.ASK_FOR_WORK: not offer and has_work,
        Act.ACCEPT: offer,
        Act.HAGGLE: offer and room_to_haggle(offer),
        Act.DECLINE: offer,
        Act.OTHER_WORK: offer and has_work,
    }
    yield from (Choice(act, label(world, act)) for act, is_open in open_acts.items() if is_open)
