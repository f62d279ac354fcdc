"""Who a player is, how their accounts are named, and how they rise."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from mcp_npc_tasks.language import Told
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.model import World

MAX_PLAYER_ID = 64
MAX_BALANCE = 10**15  # exact in a JavaScript client too
# A notice's audience is one of these, or a player's account.
EVERYONE, OPERATORS = "everyone", "operators"
PLAYER_ID_RULE = Told("1 to {most} printable characters, with no space at either end")


def is_player_id(text: str) -> bool:
    return 0 < len(text) <= MAX_PLAYER_ID and text.isprintable() and text == text.strip()


def player_account(player: str) -> str:
    return f"player:{player}"


def npc_account(npc: str) -> str:
    return f"npc:{npc}"


def is_npc_account(account: str) -> bool:
    return account.startswith(npc_account(""))


def iso_time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True, slots=True)
class Grants:
    """What one NPC has granted one player in a day."""

    value: int = 0
    talk_quests: int = 0
    affinity: int = 0


@dataclass(frozen=True, slots=True)
class Start:
    """Where a player stands until the game or their own play says otherwise."""

    chapter: int = 1
    level: int = 1


def level_in(world: World, chapter: int, level: int) -> int:
    """A chapter raises the level to at least its lowest."""
    return max(level, world.chapter(chapter).min_level)


def saved_or_starting(
    world: World, start: Start, chapter: int | None, level: int | None
) -> tuple[int, int]:
    """The chapter and level, from what is stored of them."""
    number = world.chapter(chapter or start.chapter).number
    return number, level or level_in(world, number, start.level)


def xp_for_next_level(world: World, level: int) -> int | None:
    """The total experience at which this level ends. None at the top, or where the game decides."""
    if not world.keeps_journal or level >= world.chapters[-1].max_level:
        return None
    return world.settings.xp_step * level * (level + 1) // 2


def advanced(world: World, reach: Reach, xp: int) -> Reach:
    """Neither level nor chapter ever falls."""
    level, chapter = reach.level, reach.chapter
    while (needed := xp_for_next_level(world, level)) is not None and xp >= needed:
        level += 1
    for following in world.chapters[chapter:]:
        if level < following.min_level or not reach.cleared.issuperset(following.after):
            break
        chapter = following.number
    return replace(reach, chapter=chapter, level=level)


def milestones(before: Reach, after: Reach) -> dict[str, Any]:
    return {
        "level_reached": after.level if after.level != before.level else None,
        "chapter_reached": after.chapter if after.chapter != before.chapter else None,
    }
