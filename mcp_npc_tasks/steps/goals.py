"""Where a player stands in the world's story: what is told, what is next, and what is secret."""

from collections.abc import Sequence

from mcp_npc_tasks.steps.reach import Reach, is_unlocked
from mcp_npc_tasks.world.model import World, per_world
from mcp_npc_tasks.world.story import Ending


def ending_of(world: World, reach: Reach) -> Ending | None:
    endings = world.story.endings if world.story else ()
    return next((ending for ending in endings if ending.id == reach.ending), None)


def newly_told(world: World, before: Reach, after: Reach) -> str | None:
    """The openings and the ending that lie between two points of a game."""
    if (story := world.story) is None:
        return None
    passages = [story.openings.get(n) for n in range(before.chapter + 1, after.chapter + 1)]
    if (ending := ending_of(world, after)) and not ending_of(world, before):
        passages.append(ending.text)
    return "\n\n".join(map(world.translated, filter(None, passages))) or None


def last_told(world: World, reach: Reach) -> str | None:
    """The ending, or else the latest opening that the player has reached."""
    if (story := world.story) is None:
        return None
    if ending := ending_of(world, reach):
        return ending.text
    return next(filter(None, map(story.openings.get, range(reach.chapter, 0, -1))), None)


def gates_ahead(world: World, reach: Reach) -> list[str]:
    """The stages still to clear for the next chapter or, in the last one, for the ending."""
    following = world.chapters[reach.chapter : reach.chapter + 1]
    wanted = following[0].after if following else world.story.last_stages if world.story else ()
    return [name for name in wanted if name not in reach.cleared and world.stages.get(name)]


@per_world
def way_on(world: World, reach: Reach) -> Sequence[str]:
    """The unlocked stages that are those gates, or that stand before them."""
    needed = gates_ahead(world, reach)
    seen = {*needed, *reach.cleared}
    for name in needed:
        earlier = [other for other in world.stages[name].after if other not in seen]
        seen.update(earlier)
        needed.extend(earlier)
    return [name for name in needed if is_unlocked(reach, world.stages[name])]


def leaning(world: World, reach: Reach, seed: int) -> Sequence[str]:
    """The stages to suggest first. In a world with a plot, every other offer leads on."""
    has_plot = world.story is not None and world.story.has_plot
    return way_on(world, reach) if has_plot and seed // 11 % 2 else ()


def goal(world: World, reach: Reach) -> str | None:
    """The author's words for this chapter, and what moves the story on."""
    say, ended = world.say, ending_of(world, reach)
    if ended and reach.chapter == len(world.chapters):
        return say("The story is over. The world is still open.")
    own = world.story.goals.get(reach.chapter) if world.story and not ended else None
    needs = _needs(world, reach) if world.keeps_journal else None
    return " ".join(map(world.translated, filter(None, [own, needs]))) or None


def _needs(world: World, reach: Reach) -> str | None:
    say, gates = world.say, gates_ahead(world, reach)
    number = reach.chapter + 1
    level = world.chapter(number).min_level if number <= len(world.chapters) else 0
    values = {"number": number, "stages": gates, "level": level}
    if level > reach.level and gates:
        words = say(
            "To open chapter {number}: clear {stages} and reach level {level} by quests.", **values
        )
    elif level > reach.level:
        words = say("To open chapter {number}: reach level {level} by quests.", **values)
    elif not gates:
        return None
    elif number > len(world.chapters):
        words = say("To end the story: clear {stages}.", **values)
    else:
        words = say("To open chapter {number}: clear {stages}.", **values)
    if first := world.listed(name for name in way_on(world, reach) if name not in gates):
        words += say(" {first} comes first.", first=first)
    return words


def cue(world: World, told: str | None) -> str:
    """What a reply's `next` adds when the reply carries a part of the story."""
    words = world.tell(" Then tell story in full: it is new.")
    return words if told else ""
