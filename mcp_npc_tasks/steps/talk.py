"""Talking to an NPC."""

from collections.abc import Iterator
from functools import partial

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.steps.kind import Asking, Candidate, StepKind, choose_from, only_once
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.keywords import KeywordIndex, Pool
from mcp_npc_tasks.world.model import Npc, World, per_world
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.step import Step, Steps


class Talk(StepKind):
    noun = "npc"
    is_once = is_tallied = True

    def among(self, world: World) -> Index[Npc]:
        return world.npcs

    def unmet(self, world: World, step: Step, have: int) -> tuple[str, str]:
        name = step.target
        return (
            world.tell("The player has not yet talked to {name}.", name=name),
            world.tell("The player must talk to {name}.", name=name),
        )

    def pool(self, ask: Asking, others: Steps) -> Pool:
        return other_npcs(ask.world, ask.giver, ask.reach)

    def tolerates(self, ask: Asking, step: Step, others: Steps) -> bool:
        return step.target == ask.giver.name

    def violations(self, ask: Asking, step: Step, others: Steps) -> Iterator[Violation]:
        world, pool, npc = ask.world, self.pool(ask, others), ask.world.npcs[step.target]
        yield from only_once(world, step)
        if npc.name != ask.giver.name and npc.name not in pool.names:
            message = world.tell("{npc} takes no part in quests.", npc=npc.name)
            if not ask.reach.can_meet(npc):
                message = world.tell("{npc} cannot be reached now.", npc=npc.name)
            fix = choose_from(world, pool.ranked((), ask.seed))
            yield Violation("npc_not_available", "target", message, fix)

    def candidate(self, ask: Asking, target: str) -> Candidate:
        return Candidate(self.action, target, area=ask.world.npcs[target].area)


TALK = Talk("talk")


@per_world
def other_npcs(world: World, giver: Npc, reach: Reach) -> Pool:
    """Those, other than the giver, whom a quest may send the player to. Neighbours come first."""
    npcs, hidden = world.npcs, world.settings.npcs.hidden_factions
    legal = (n for n in npcs.values() if n.faction not in hidden or giver.faction in hidden)
    return Pool(
        partial(_npc_keywords, world),
        (npc.name for npc in legal if npc.name != giver.name and reach.can_meet(npc)),
        lambda name: npcs[name].area == giver.area,
        lambda name: npcs[name].faction == giver.faction,
    )


@per_world
def _npc_keywords(world: World) -> KeywordIndex:
    return KeywordIndex(
        (npc.name, npc.aliases, " ".join((npc.faction, *npc.titles))) for npc in world.npcs.values()
    )
