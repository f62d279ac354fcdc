"""A check that is played for something: a quest's step, or a point of an NPC's regard."""

from mcp_npc_tasks.steps.deed import stages_with
from mcp_npc_tasks.steps.reach import Reach, is_unlocked, knows_of
from mcp_npc_tasks.tabletop.arguments import CheckArgument
from mcp_npc_tasks.world.model import Npc, Stage, Target, World, per_world
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.ruleset.model import Ruleset
from mcp_npc_tasks.world.step import Step


def deed_at_stake(world: World, target: Target) -> Step | None:
    """What a success does to this target: no more than one win of a stage would."""
    action = next((own for own in target.actions if own in world.settings.stakes.actions), None)
    if action is None:
        return None
    stages = stages_with(world, Step(action, target.name))
    return Step(action, target.name, stages[0].targets[target.name] if stages else 1)


def open_stages_of(world: World, reach: Reach, target: Target) -> list[Stage] | None:
    """The unlocked stages that have this target. None for a target that no stage has."""
    stages = stages_with(world, Step(target.actions[0], target.name))
    return [stage for stage in stages if is_unlocked(reach, stage)] if stages else None


@per_world
def possible_stakes(world: World, reach: Reach) -> Index[Npc | Target]:
    targets = (
        t
        for t in world.targets.values()
        if deed_at_stake(world, t) and open_stages_of(world, reach, t) != []
    )
    npcs = (npc for npc in world.npcs.values() if knows_of(world, reach, npc))
    everyone: dict[str, Npc | Target] = {npc.name: npc for npc in npcs}
    everyone |= {target.name: target for target in targets}
    return Index(each for each in everyone.values() if reach.can_meet(each))


def bounded(rules: Ruleset, sent: CheckArgument, stake: Npc | Target) -> CheckArgument:
    """The player's own plain check. A model may make it harder than the server's, never easier."""
    changes: dict[str, object] = {"actor": "", "assist": (), "kind": "check", "opponent": ""}
    changes["modifier"] = min(sent.modifier, 0)
    if sent.advantage == "advantage":
        changes["advantage"] = "normal"
    if rules.dice_system == "d20":
        least = rules.d20.normal_dc + rules.attempts.per_chapter * (stake.chapter - 1)
        changes |= {"target": max(sent.target or 0, least), "dc_reason": f"stake: {stake.name}"}
    return sent.model_copy(update=changes)
