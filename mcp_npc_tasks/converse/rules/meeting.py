"""Where a player stands with an NPC."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mcp_npc_tasks.world.model import Npc

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Exchange:
    """What the player said, and the NPC's answer."""

    text: str
    speech: str


@dataclass(frozen=True)
class Meeting:
    npc: Npc
    talk: Json  # the reply of talk_to_npc
    quests: Sequence[Json]  # the journal's, oldest first
    seen: str | None = None  # the seal of the offer that the player has before them, if known

    @property
    def offer(self) -> Json | None:
        return self.talk.get("pending_draft")

    @property
    def seal(self) -> str:
        return self.offer["seal"] if self.offer else ""

    @property
    def has_changed(self) -> bool:
        """Whether the offer is another than the one that the player is answering."""
        return self.seen not in (None, self.seal)

    @property
    def names(self) -> tuple[str, ...]:
        """What the NPC may be called."""
        return self.npc.name, self.npc.title

    def endings_here(self, quest: Json) -> list[Json]:
        """The open endings that this NPC takes in. A model's quest describes its one itself."""
        choices = [[line] for line in quest.get("reward_choices", ())]
        endings = quest.get("endings", [quest | {"reward_choices": choices}])
        # Anyone stands in for a receiver who has left, which only talk_to_npc knows.
        ready = (entry["task_id"] for entry in self.talk.get("ready_to_turn_in", ()))
        stands_in = "endings" not in quest and quest["task_id"] in ready
        return [each for each in endings if stands_in or each["finish_npc"] == self.npc.name]

    @property
    def in_hand(self) -> list[Json]:
        """The quests that this NPC gave, or can take in."""
        return [q for q in self.quests if q["giver"] == self.npc.name or self.endings_here(q)]

    @property
    def written(self) -> list[Json]:
        return list(self.talk.get("can_offer", ()))

    @property
    def task_types(self) -> list[str]:
        return list(self.talk.get("suggested_task_types", ()))


def room_to_haggle(offer: Json) -> int:
    """What the next haggle adds: an equal share of the way to the ceiling."""
    gap: int = max(0, offer["bargain_ceiling"] - offer["reward_value"])
    changes: int = offer["bargain_remaining"]
    return -(-gap // changes) if changes else 0
