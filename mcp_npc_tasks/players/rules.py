"""How far a player has come, and what that opens."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import Stage, World

MAX_PLAYER_ID = 64
PLAYER_ID_RULE = (
    f"1 to {MAX_PLAYER_ID} printable characters, with no space at either end",
    f"1 到 {MAX_PLAYER_ID} 个可打印字符，首尾不含空格",
)


def is_player_id(text: str) -> bool:
    return 0 < len(text) <= MAX_PLAYER_ID and text.isprintable() and text == text.strip()


@dataclass(frozen=True, slots=True)
class Start:
    """Where a player stands until the game or their own play says otherwise."""

    chapter: int = 1
    level: int = 1


@dataclass(frozen=True, slots=True)
class Reach:
    chapter: int
    level: int
    cleared: frozenset[str] = frozenset()  # of the stages that open something
    unlocked: frozenset[str] | None = None  # the game's own list, which overrules the world's rule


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
    return world.settings.progression.xp_step * level * (level + 1) // 2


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


def is_unlocked(reach: Reach, stage: Stage) -> bool:
    if reach.unlocked is not None:
        return stage.name in reach.unlocked
    in_time = stage.chapter is not None and stage.chapter <= reach.chapter
    return in_time and reach.cleared.issuperset(stage.after)


StageBarrier = Literal["stage_locked", "difficulty_not_offered", "level_too_low"]


def stage_barrier(reach: Reach, stage: Stage, difficulty: Difficulty) -> StageBarrier | None:
    if not is_unlocked(reach, stage):
        return "stage_locked"
    if difficulty not in stage.levels:
        return "difficulty_not_offered"
    return "level_too_low" if stage.levels[difficulty] > reach.level else None


def explain_barrier(world: World, reach: Reach, stage: Stage, difficulty: Difficulty) -> str:
    """For a stage that has one."""
    name, label = stage.name, world.difficulties.label(difficulty)
    match stage_barrier(reach, stage, difficulty):
        case "difficulty_not_offered":
            return world.say(f"{name} has no difficulty {label}.", f"{name}没有{label}难度。")
        case "level_too_low":
            level = stage.levels[difficulty]
            return world.say(
                f"{name} on {label} asks for level {level}; the player is level {reach.level}.",
                f"{name}（{label}）需要 {level} 级，玩家只有 {reach.level} 级。",
            )
    if reach.unlocked is not None or stage.chapter is None:
        return world.say(f"{name} is locked.", f"{name}尚未解锁。")
    if stage.chapter > reach.chapter:
        return world.say(
            f"{name} opens in chapter {stage.chapter}.", f"{name}在第 {stage.chapter} 章解锁。"
        )
    first = ", ".join(other for other in stage.after if other not in reach.cleared)
    return world.say(f"{name} opens after {first}.", f"通关{first}后才能解锁{name}。")
