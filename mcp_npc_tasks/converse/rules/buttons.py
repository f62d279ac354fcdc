"""What a player can press. A button carries the seal of what it acts on, and acts on no other."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from mcp_npc_tasks.converse.rules.meeting import Json, Meeting, room_to_haggle
from mcp_npc_tasks.quests.rules.seals import seal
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
    REMIND = "remind"
    GIVE_UP = "give_up"
    BETRAY = "betray"


@dataclass(frozen=True, slots=True)
class Choice:
    """A button, as a game gets it."""

    choice: str  # the act and, after an @, the seal
    label: str
    act: Act
    task_id: str | None = None
    reward: str | None = None
    ending: str | None = None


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
    ending: Json  # as the journal gives it
    number: int = 0  # of the reward that is taken from its choices, from 1

    @property
    def taken(self) -> list[Json]:
        return list(self.ending["reward_choices"][self.number - 1]) if self.number else []

    @property
    def objectives(self) -> list[Json]:
        own = self.quest["objectives"]
        # The journal lists those of a lone ending with the quest's own.
        has_others = len(self.quest.get("endings", ())) > 1
        return [*own, *(self.ending.get("objectives", ()) if has_others else ())]

    @property
    def seal(self) -> str:
        asked = [(each["kind"], each["name"], each["need"]) for each in self.objectives]
        pay = self.ending.get("ending"), self.ending["rewards"], self.taken
        return seal(quest_seal(self.quest), asked, *pay)

    def fits(self, press: Press) -> bool:
        names = [fold(line["item_name"]) for line in self.taken]
        is_wanted = not (press.reward and names) or fold(press.reward) in names
        return is_wanted and press.seal in ("", self.seal)


def quest_seal(quest: Json) -> str:
    return seal(quest["task_id"], quest["title"], quest["giver"])


def read_press(choice: str) -> Press | None:
    """Reads `accept`, `accept@SEAL` or `turn_in:ITEM`."""
    found = re.fullmatch(r"(\w+)\s*(?:@(\w+)|:(.*))?", fold(choice))
    if not found or found[1] not in list(Act):
        return None
    return Press(Act(found[1]), found[2] or "", found[3] or "")


def closings(meeting: Meeting) -> list[Closing]:
    return [
        Closing(quest, ending, number)
        for quest in meeting.quests
        for ending in meeting.endings_here(quest)
        if ending["ready"]
        for number in range(1, len(ending.get("reward_choices", ())) + 1) or [0]
    ]


def quests_for(meeting: Meeting, act: Act) -> list[Json]:
    """The quests that a button other than turn_in can be about."""
    if act is Act.BETRAY:
        return [q for q in meeting.quests if q["task_id"] in meeting.talk.get("could_take", ())]
    given = [quest for quest in meeting.quests if quest["giver"] == meeting.npc.name]
    ready = [way.quest for way in closings(meeting)]
    return [quest for quest in given if quest not in ready]


def label(world: World, act: Act) -> str:
    wordings = {
        Act.ASK_FOR_WORK: world.say("Have you any work for me?"),
        Act.ACCEPT: world.say("I'll do it."),
        Act.HAGGLE: world.say("Can you pay more?"),
        Act.DECLINE: world.say("No, thank you."),
        Act.OTHER_WORK: world.say("Have you anything else?"),
        Act.TURN_IN: world.say("It's done."),
        Act.REMIND: world.say("What was I to do?"),
        Act.GIVE_UP: world.say("I give up."),
        Act.BETRAY: world.say("Take this."),
    }
    return wordings[act]


def choices(world: World, meeting: Meeting) -> Iterator[Choice]:
    for way in closings(meeting):
        reward = way.taken[0]["item_name"] if way.taken else None
        words, about = _done(world, meeting, way), way.quest["task_id"]
        yield Choice(
            f"{Act.TURN_IN}@{way.seal}", words, Act.TURN_IN, about, reward, way.ending.get("ending")
        )
    offer, has_work = meeting.offer, bool(meeting.task_types or meeting.written)
    open_acts = {
        Act.ASK_FOR_WORK: not offer and has_work,
        Act.ACCEPT: offer,
        Act.HAGGLE: offer and room_to_haggle(offer),
        Act.DECLINE: offer,
        Act.OTHER_WORK: offer and has_work,
    }
    for act in filter(open_acts.get, open_acts):
        yield Choice(f"{act}@{offer['seal']}" if offer else act, label(world, act), act)
    for act in () if offer else (Act.REMIND, Act.GIVE_UP, Act.BETRAY):
        for quest in quests_for(meeting, act):
            yield Choice(
                f"{act}@{quest_seal(quest)}", _about(world, act, quest), act, quest["task_id"]
            )


def _about(world: World, act: Act, quest: Json) -> str:
    title, giver = quest["title"], quest["giver"]
    if act is Act.REMIND:
        return world.say("Remind me: {title}.", title=title)
    if act is Act.GIVE_UP:
        return world.say("I give up: {title}.", title=title)
    thing = quest["quest_object"]["name"]
    return world.say("Take this: {thing}. (Betrays {giver}.)", thing=thing, giver=giver)


def listed(world: World, lines: Iterable[Json]) -> str:
    return world.listed(world.goods(x["item_name"], x["count"]) for x in lines)


def _done(world: World, meeting: Meeting, way: Closing) -> str:
    """Names the quest. Two that share a title are told apart by their pay."""
    title, taken = way.quest["title"], way.taken
    if sum(quest["ready"] and quest["title"] == title for quest in meeting.quests) > 1:
        taken = [*way.ending["rewards"], *taken]
    if own := way.ending.get("label"):
        return world.translated(own) + (f" ({listed(world, taken)})" if taken else "")
    if not taken:
        return world.say("It's done: {title}.", title=title)
    pay = listed(world, taken)
    return world.say("It's done: {title}. I'll take {pay}.", title=title, pay=pay)
