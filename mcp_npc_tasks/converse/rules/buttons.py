"""What a player can press. A button carries the seal of what it acts on, and acts on no other."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from mcp_npc_tasks.converse.rules.meeting import Json, Meeting, room_to_haggle
from mcp_npc_tasks.quests.seals import seal
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import fold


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
    """A button, as a game gets it."""

    choice: str  # the act and, after an @, the seal
    label: str
    act: Act
    task_id: str | None = None
    reward: str | None = None


@dataclass(frozen=True, slots=True)
class Press:
    """What a player chose. With no seal, it stands only where there is no doubt what it means."""

    act: Act
    seal: str = ""
    reward: str = ""


@dataclass(frozen=True, slots=True)
class Closing:
    """One way to turn in a ready quest."""

    quest: Json
    reward: Json | None  # the one that is taken from its choice of rewards

    @property
    def seal(self) -> str:
        quest = self.quest
        asked = [(each["kind"], each["name"], each["need"]) for each in quest["objectives"]]
        return seal(quest["task_id"], quest["title"], asked, quest["rewards"], self.reward)

    def fits(self, press: Press) -> bool:
        is_wanted = not (press.reward and self.reward) or (
            fold(self.reward["item_name"]) == fold(press.reward)
        )
        return is_wanted and press.seal in ("", self.seal)


def read_press(choice: str) -> Press | None:
    """Reads `accept`, `accept@SEAL` or `turn_in:ITEM`."""
    found = re.fullmatch(r"(\w+)\s*(?:@(\w+)|:(.*))?", fold(choice))
    if not found or found[1] not in list(Act):
        return None
    return Press(Act(found[1]), found[2] or "", found[3] or "")


def closings(meeting: Meeting) -> list[Closing]:
    return [
        Closing(quest, reward)
        for quest in meeting.due
        if quest["ready"]
        for reward in quest.get("reward_choices") or [None]
    ]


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
    for way in closings(meeting):
        reward = way.reward["item_name"] if way.reward else None
        words = _done(world, meeting, way)
        yield Choice(f"{Act.TURN_IN}@{way.seal}", words, Act.TURN_IN, way.quest["task_id"], reward)
    offer, has_work = meeting.offer, bool(meeting.task_types)
    open_acts = {
        Act.ASK_FOR_WORK: not offer and has_work,
        Act.ACCEPT: offer,
        Act.HAGGLE: offer and room_to_haggle(offer),
        Act.DECLINE: offer,
        Act.OTHER_WORK: offer and has_work,
    }
    for act in filter(open_acts.get, open_acts):
        yield Choice(f"{act}@{offer['seal']}" if offer else act, label(world, act), act)


def listed(world: World, lines: Iterable[Json]) -> str:
    return world.say(", ", "、").join(world.goods(x["item_name"], x["count"]) for x in lines)


def _done(world: World, meeting: Meeting, way: Closing) -> str:
    """Names the quest. Two that share a title are told apart by their pay."""
    title, taken = way.quest["title"], [way.reward] if way.reward else []
    if sum(quest["ready"] and quest["title"] == title for quest in meeting.due) > 1:
        taken = [*way.quest["rewards"], *taken]
    if not taken:
        return world.say(f"It's done: {title}.", f"办完了：{title}。")
    pay = listed(world, taken)
    return world.say(f"It's done: {title}. I'll take {pay}.", f"办完了：{title}。我要{pay}。")
