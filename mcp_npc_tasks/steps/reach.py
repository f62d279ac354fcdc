"""How far a player has come, and which stages that opens."""

from dataclasses import dataclass
from typing import Literal

from mcp_npc_tasks.world.model import Npc, Stage, Target, World, per_world
from mcp_npc_tasks.world.names import Index


@dataclass(frozen=True, slots=True)
class Reach:
    chapter: int
    level: int
    cleared: frozenset[str] = frozenset()  # of the stages that open something
    unlocked: frozenset[str] | None = None  # the game's own list, which overrules the world's rule
    absent: frozenset[str] = frozenset()  # NPCs and targets that are not in the world for now
    ending: str = ""  # the id of the story's ending, once one is reached

    def can_meet(self, who: Npc | Target) -> bool:
        return who.chapter <= self.chapter and who.name not in self.absent


def knows_of(world: World, reach: Reach, npc: Npc) -> bool:
    """Whether the NPC is within the player's reach, and in no hidden faction."""
    return reach.can_meet(npc) and npc.faction not in world.settings.npcs.hidden_factions


def is_unlocked(reach: Reach, stage: Stage) -> bool:
    if reach.unlocked is not None:
        return stage.name in reach.unlocked
    in_time = stage.chapter is not None and stage.chapter <= reach.chapter
    return in_time and reach.cleared.issuperset(stage.after)


WhyClosed = Literal["stage_locked", "difficulty_not_offered", "level_too_low"]


def why_closed(reach: Reach, stage: Stage, difficulty: str) -> WhyClosed | None:
    """The code of what keeps this player from the stage on this difficulty, if anything does."""
    if not is_unlocked(reach, stage):
        return "stage_locked"
    if difficulty not in stage.levels:
        return "difficulty_not_offered"
    return "level_too_low" if stage.levels[difficulty] > reach.level else None


def explain_closed(world: World, reach: Reach, stage: Stage, difficulty: str) -> str:
    """Says in words what `why_closed` found."""
    name, label = stage.name, world.difficulties.label(difficulty)
    match why_closed(reach, stage, difficulty):
        case "difficulty_not_offered":
            return world.say("{name} has no difficulty {label}.", name=name, label=label)
        case "level_too_low":
            level = stage.levels[difficulty]
            if len(stage.levels) > 1:
                name = world.say("{text} ({difficulty})", text=name, difficulty=label)
            return world.say(
                "{name} asks for level {level}; the player is level {reach_level}.",
                name=name,
                level=level,
                reach_level=reach.level,
            )
    if reach.unlocked is not None or stage.chapter is None:
        return world.say("{name} is locked.", name=name)
    if stage.chapter > reach.chapter:
        return world.say("{name} opens in chapter {chapter}.", name=name, chapter=stage.chapter)
    first = [other for other in stage.after if other not in reach.cleared]
    return world.say("{name} opens after {first}.", name=name, first=first)


@per_world
def unlocked_stages(world: World, reach: Reach) -> Index[Stage]:
    """The stages that this player can know of."""
    return Index(stage for stage in world.stages.values() if is_unlocked(reach, stage))


@per_world
def playable_stages(world: World, reach: Reach) -> list[Stage]:
    """The stages that this player can play now, on some difficulty."""
    stages = (stage for stage in world.stages.values() if is_unlocked(reach, stage))
    return [s for s in stages if any(level <= reach.level for level in s.levels.values())]
