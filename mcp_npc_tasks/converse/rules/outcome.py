"""What came of a turn, in the server's own words. Every figure that is spoken comes from here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mcp_npc_tasks.converse.rules.buttons import closings
from mcp_npc_tasks.converse.rules.meeting import Json, Meeting
from mcp_npc_tasks.language import Said
from mcp_npc_tasks.quests.formats import from_fields
from mcp_npc_tasks.quests.rules.endings import BETRAYED
from mcp_npc_tasks.quests.words.speech import goods_in_words, pitch, steps_in_words
from mcp_npc_tasks.readers.lines import Moment
from mcp_npc_tasks.world.model import ItemLine, World
from mcp_npc_tasks.world.step import Step

# By the status of the call that committed it: the event's name, and the line that it calls for.
EVENTS = {
    "draft_created": ("draft_created", Moment.OFFER),
    "draft_updated": ("draft_updated", Moment.RAISE),
    "cancelled": ("draft_cancelled", Moment.DECLINED),
    "confirmed": ("task_confirmed", Moment.ACCEPTED),
    "completed": ("task_completed", Moment.DONE),
    "abandoned": ("task_abandoned", Moment.DECLINED),
}
_MOMENTS = dict(EVENTS.values())
_FOR_A_MODEL = ("status", "next", "ui_hint", "warnings", "ignored")


@dataclass(frozen=True, slots=True)
class Outcome:
    moment: Moment
    statement: str = ""
    refused: Json | None = None  # why what was asked for was not done
    hand_in: Json | None = None
    line: str = ""  # the designer's, which is spoken in place of any other


def as_event(reply: Json, tool: str = "other") -> Json:
    """The reply of a write, as an entry of `happened`."""
    name = EVENTS[reply["status"]][0] if reply["status"] in EVENTS else tool
    return {"event": name} | {key: value for key, value in reply.items() if key not in _FOR_A_MODEL}


def outcome_of(world: World, happened: Sequence[Json]) -> Outcome:
    """States what was committed. Of several offers, only the last still stands."""
    told = [event for event in happened if event["event"] in _MOMENTS]
    if not told:
        return Outcome(Moment.CHAT)
    *earlier, last = told
    lasting = [event for event in earlier if event["event"].startswith("task_")]
    statements = (_statement(world, event) for event in (*lasting, last))
    return Outcome(_MOMENTS[last["event"]], joined(world, *statements), line=_line(world, last))


def _line(world: World, event: Json) -> str:
    if event.get("ending") == BETRAYED and "quest" not in event:
        return betrayed_line(world, event["giver"])
    if event["event"] == "task_completed" and "ending" in event:
        return " ".join(world.translated(line["text"]) for line in event["finish_dialogue"])
    return str(event.get("reason" if event["event"] == "draft_created" else "says", ""))


def betrayed_line(world: World, giver: str) -> str:
    return world.say("I'll take that. {npc} will hear of it, you know.", npc=giver)


def _consequences(world: World, event: Json) -> str:
    parts = [paying(world, event.get("rewards") or ())]
    if begun := event.get("next_quest"):
        parts += [world.translated(begun["reason"]), begun["summary"]]
    return "\n".join(filter(None, parts))


def _statement(world: World, event: Json) -> str:
    say = world.say
    match event["event"]:
        case "draft_created" if event.get("want"):
            return pitch(world, from_fields(event["terms"]), event["reason"])
        case "draft_created" | "draft_updated":
            return str(event["draft_summary"])
        case "draft_cancelled":
            return joined(world, say("The offer is off."), _consequences(world, event))
        case "task_confirmed":
            return say("The job is yours.")
        case "task_completed":
            return _consequences(world, event)
    return joined(world, say("That job is given up."), _consequences(world, event))


def paying(world: World, rewards: Sequence[Json]) -> str:
    pay = goods_in_words(world, (ItemLine(**line) for line in rewards))
    return world.say("Here is your pay: {pay}.", pay=pay) if rewards else ""


def standing_offer(world: World, offer: Json) -> str:
    summary = offer["draft_summary"]
    return world.say("The offer stands. {summary}", summary=summary)


def chatting(world: World, meeting: Meeting, moment: Moment = Moment.CHAT) -> Outcome:
    """Nothing was done. An open offer is stated again, which answers most questions about it."""
    if meeting.offer:
        return Outcome(moment, standing_offer(world, meeting.offer))
    if moment is not Moment.GREET or not meeting.in_hand:
        return Outcome(moment, meeting.talk.get("no_work", ""))
    if ways := closings(meeting):
        is_own = ways[0].quest["giver"] == meeting.npc.name
        asked = Said("Is it done, then?") if is_own else Said("Did somebody send you?")
        return Outcome(moment, world.say(asked))
    own = [quest for quest in meeting.in_hand if quest["giver"] == meeting.npc.name]
    return replace(reminding(world, own[0]), moment=moment) if own else Outcome(moment)


def reminding(world: World, quest: Json) -> Outcome:
    return Outcome(Moment.NOT_DONE, still_to_do(world, quest), line=quest.get("reminder", ""))


def read_back(world: World, offer: Json) -> Outcome:
    summary = offer["draft_summary"]
    question = world.say(
        "Let us be clear. {summary} Do you take it on these terms?", summary=summary
    )
    return Outcome(Moment.OFFER, question)


def not_done(moment: Moment, status: str, message: str) -> Outcome:
    return Outcome(moment, message, {"status": status, "message": message})


def changed_offer(world: World, offer: Json) -> Outcome:
    """The answer to a press or a yes that was meant for other terms."""
    summary = offer["draft_summary"]
    message = world.say(
        "The offer has changed since you saw it. {summary} Do you take it on these terms?",
        summary=summary,
    )
    return not_done(Moment.OFFER, "state_conflict", message)


def still_to_do(world: World, quest: Json) -> str:
    further = (x for own in quest.get("endings", ()) for x in own.get("objectives", ()))
    unmet = [each for each in quest["objectives"] if not each["met"]] or [
        x for x in further if not x["met"]
    ]
    if quest["ready"]:
        return world.say("All that's left is to see {npc}.", npc=quest["finish_npc"])
    if not unmet or quest.get("status") == "void":
        return str(quest.get("note") or world.say("That job isn't finished."))
    left = (Step(x["kind"], x["name"], x["need"] - x["have"], x.get("difficulty")) for x in unmet)
    return world.say("You still have to {work}.", work=steps_in_words(world, left))


def joined(world: World, *parts: str) -> str:
    return world.language.gap.join(filter(None, parts))
