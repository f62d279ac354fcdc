"""Builders of tool arguments, for a program that negotiates with no model."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.quests.words.dialogue import PLAYER, PLAYER_TITLE


def item_lines(counts: Mapping[str, int]) -> list[Json]:
    """Counts by name as the lines that tools take. A count of 0 is left out."""
    return [{"item_name": name, "count": count} for name, count in counts.items() if count]


def item_counts(lines: Iterable[Json] | None) -> Counter[str]:
    return Counter({line["item_name"]: line["count"] for line in lines or ()})


def new_rewards(draft: Json, rewards: list[Json]) -> Json:
    """Arguments for update_task_draft that ask for these rewards."""
    return {"draft_id": draft["draft_id"], "modify_fields": {"rewards": rewards}}


def dialogue(*turns: tuple[str, str]) -> list[Json]:
    """A dialogue from pairs of speaker and text. The player's name is PLAYER."""
    return [
        {"name": name, "title": PLAYER_TITLE if name == PLAYER else "", "text": text}
        for name, text in turns
    ]


def handshake(draft: Json, **changes: Any) -> Json:
    """Arguments for confirm_agent_task, with stock words that `changes` may replace."""
    number, giver = draft["draft_id"], draft["terms"]["get_npc"]
    return {
        "draft_id": number,
        "title": draft["terms"]["title"],
        "description": "As agreed.",
        "get_dialogue": dialogue((giver, f"Take {number}."), (PLAYER, "Yes.")),
        "finish_dialogue": dialogue((giver, f"Done with {number}."), (PLAYER, "Yes.")),
    } | changes
