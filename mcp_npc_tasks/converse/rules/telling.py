"""What a turn brings the player unasked: the story, news of their deeds, and secrets. Each once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from zlib import crc32

from mcp_npc_tasks.converse.rules.meeting import Meeting
from mcp_npc_tasks.converse.rules.outcome import Outcome
from mcp_npc_tasks.readers.lines import Moment
from mcp_npc_tasks.steps.goals import ending_of, last_told
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.model import World


@dataclass(frozen=True, slots=True)
class Telling:
    story: str | None
    story_kind: Literal["opening", "ending"] | None
    aside: str  # which ends the NPC's speech
    marks: Mapping[tuple[str, str], int]  # to store, by teller and matter


def _mark(text: str) -> int:
    return crc32(text.encode())


def telling(
    world: World,
    reach: Reach,
    meeting: Meeting,
    outcome: Outcome,
    narrated: Mapping[str, int],
    said: Mapping[str, int],
) -> Telling:
    """`narrated` and `said` are the marks stored so far, for the story and for this NPC."""
    marks, story, aside = {}, last_told(world, reach), ""
    if story and narrated.get("story") != _mark(story):
        marks["", "story"] = _mark(story)
    else:
        story = None
    matters = {f"secret {_mark(text)}": text for text in meeting.talk.get("secrets", ())}
    if outcome.moment is Moment.GREET and (heard := meeting.talk.get("heard")):
        matters = {"news": heard[0]} | matters
    is_at_ease = outcome.moment in (Moment.GREET, Moment.CHAT, Moment.DONE) and not outcome.refused
    untold = (matter for matter, text in matters.items() if said.get(matter) != _mark(text))
    if is_at_ease and not meeting.offer and (matter := next(untold, None)):
        aside = matters[matter]
        marks[meeting.npc.name, matter] = _mark(aside)
    kind: Literal["opening", "ending"] = "ending" if ending_of(world, reach) else "opening"
    return Telling(story, kind if story else None, aside, marks)
