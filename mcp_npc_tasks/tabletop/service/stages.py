"""attempt_stage: one roll stands in for playing a stage."""

from collections.abc import Mapping
from dataclasses import replace

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, known
from mcp_npc_tasks.calls.pay import collect, earnings_of
from mcp_npc_tasks.calls.progress import advance, record
from mcp_npc_tasks.calls.replies import Doubt, Refusal, ask_to_clarify, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import milestones, player_account
from mcp_npc_tasks.players.service import Player
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.deed import deeds_of_clear
from mcp_npc_tasks.steps.goals import cue, newly_told
from mcp_npc_tasks.steps.reach import explain_closed, is_unlocked, unlocked_stages, why_closed
from mcp_npc_tasks.tabletop.arguments import Attempt
from mcp_npc_tasks.tabletop.replies import Attempted, Odds
from mcp_npc_tasks.tabletop.rules.attempts import (
    best_gear,
    earned_points,
    failure_fee,
    fits,
    loot_of,
    percent_won,
    plan_attempt,
)
from mcp_npc_tasks.tabletop.service.campaign import (
    Campaign,
    open_campaign,
    save_campaign,
    spend_time,
)
from mcp_npc_tasks.tabletop.service.rolls import roll_and_save
from mcp_npc_tasks.tabletop.service.travel import go_to
from mcp_npc_tasks.world.model import ItemLine, Stage
from mcp_npc_tasks.world.ruleset.model import Ruleset
from mcp_npc_tasks.world.ruleset.scene import Clock
from mcp_npc_tasks.world.step import Step

_OPEN_TO_DEBTORS = 2  # of a stage's difficulties, from the easiest


async def attempt_stage(call: Call, sent: Attempt) -> Attempted:
    world, tx = call.world, call.tx
    player = await calling_player(call)
    stage = _stage_named(call, player, sent.stage_name)
    difficulty = _open_difficulty(call, player, stage, sent.difficulty)
    campaign, purse = await open_campaign(call), player_account(player.id)
    rules, attempts = campaign.rules, campaign.rules.attempts
    _require_credit(call, player, stage, difficulty)
    approach = sent.approach and known(world, "skill", rules.skills, "approach", sent.approach).name
    used = _consumable(call, rules, player.held, sent.use_item) if sent.use_item else None
    moved_to, minutes = _travel(call, campaign, player, stage)

    sheet = replace(campaign.roster.players[player.id], level=player.reach.level)
    gear = best_gear(world, rules, sheet.level, player.held)
    points = earned_points(rules, sheet, stage, gear, approach, used)
    plan = plan_attempt(rules, sheet, stage, difficulty, points)
    [roll] = await roll_and_save(call, campaign, [plan])

    reason, minutes = f"{campaign.id}/{roll.roll_id}", minutes + attempts.minutes
    spent = [ItemLine(used, 1)] if used else []
    await ledger.move(tx, purse, ledger.WORLD, spent, reason, call.now)
    loot, done, fee = list[ItemLine](), list[Step](), 0
    if roll.success:
        loot = loot_of(rules, stage, difficulty)
        await ledger.move(tx, ledger.WORLD, purse, loot, reason, call.now)
        win = Step(CLEAR.action, stage.name, difficulty=difficulty)
        done = [*deeds_of_clear(world, stage), win]
    else:
        minutes += attempts.failure_minutes
        fee = failure_fee(world, rules, stage)
    taken, debt = await collect(call, player, reason, fee)
    lost = [ItemLine(world.gold.name, taken)] if taken else []

    label = world.difficulties.label(difficulty)
    result = {"stage_name": stage.name, "difficulty": label, "cleared": roll.success}
    await record_event(
        tx, call.now, "stage_attempted", player.id, **result, loot=loot, lost=[*spent, *lost]
    )
    events = await spend_time(call, campaign, minutes)
    await save_campaign(call, campaign)
    # Last, so that quests see the loot, and a deadline that passed during the attempt.
    moved = await record(call, done, at_once=True)
    after = await advance(call) if roll.success else player
    story = newly_told(world, player.reach, after.reach)
    return Attempted(
        stage_name=stage.name,
        difficulty=label if sent.difficulty else None,
        description=stage.description or None,
        attribute=attempts.attribute_of(stage.name),
        fitting_approaches=rules.bonuses.approaches[stage.name]
        if approach and not fits(rules, stage, approach)
        else None,
        cleared=roll.success,
        check=roll,
        loot=loot or None,
        lost=lost or None,
        debt=debt or None,
        used=used,
        quests=moved or None,
        moved_to=moved_to,
        minutes=minutes,
        clock=Clock.at(campaign.scene.minutes),
        events=events or None,
        **milestones(player.reach, after.reach),
        story=story,
        next=call.tell(
            "Narrate the win and name the loot. If it ends a quest, turn_in_task pays when the "
            "player reports back."
        )
        + cue(world, story)
        if roll.success
        else call.tell(
            "Narrate the setback and what it cost. Try again only if the player chooses to."
        ),
    )


def odds_at(call: Call, campaign: Campaign, player: Player, name: str) -> Odds | None:
    """None where the player cannot roll."""
    world, rules, stage = call.world, campaign.rules, _stage_named(call, player, name)
    open_now = [level for level in stage.levels if not why_closed(player.reach, stage, level)]
    if not open_now or rules.dice_system == "none":
        return None
    sheet = replace(campaign.roster.players[player.id], level=player.reach.level)
    gear = best_gear(world, rules, sheet.level, player.held)
    points = earned_points(rules, sheet, stage, gear, None, None)
    approaches = {
        skill: bonus
        for skill in rules.skills
        if (bonus := earned_points(rules, sheet, stage, {}, skill, None).get("approach"))
    }
    usable = (rules.bonuses.consumables.get(name, 0) for name in player.held)
    most = max(approaches.values(), default=0) + max(usable, default=0)

    def percent(difficulty: str, more: int) -> int:
        plan = plan_attempt(rules, sheet, stage, difficulty, points | {"more": more})
        return percent_won(plan.check)

    return Odds(
        bonuses=plan_attempt(rules, sheet, stage, open_now[0], points).check.bonuses or None,
        approaches=approaches or None,
        percent_by_points={
            world.difficulties.label(level): [percent(level, more) for more in range(most + 1)]
            for level in open_now
        },
        failure_gold=failure_fee(world, rules, stage),
        failure_minutes=rules.attempts.failure_minutes,
    )


def _stage_named(call: Call, player: Player, name: str) -> Stage:
    return call.world.stages.find(name) or known(
        call.world, "stage", unlocked_stages(call.world, player.reach), "stage_name", name
    )


def _open_difficulty(call: Call, player: Player, stage: Stage, named: str) -> str:
    """The difficulty to play on, which need not be named where the stage has only one."""
    world, tell, reach = call.world, call.tell, player.reach
    difficulty = named or next(iter(stage.levels))
    if not named and len(stage.levels) > 1 and is_unlocked(reach, stage):
        open_now = [level for level in stage.levels if not why_closed(reach, stage, level)]
        if choices := ", ".join(world.difficulties.label_all(open_now)):
            question = tell("On which difficulty: {choices}?", choices=choices)
            raise ask_to_clarify(world.language, call.tool, [Doubt("difficulty", question)])
    if code := why_closed(reach, stage, difficulty):
        fix = tell("Choose another stage or difficulty.")
        if len(stage.levels) == 1 and code != "difficulty_not_offered":
            fix = tell("Choose another stage.")
        message = explain_closed(world, reach, stage, difficulty)
        next_step = tell("No die was drawn. get_table_state lists the open stages.")
        raise _refusal(Violation(code, "stage_name", message, fix), next_step)
    return difficulty


def _require_credit(call: Call, player: Player, stage: Stage, difficulty: str) -> None:
    """Keeps a player who cannot pay their debt off the long odds, where a loss would be free."""
    world, tell, debt = call.world, call.tell, earnings_of(call, player).debt
    easier = sorted(stage.levels, key=world.difficulties.rank)[:_OPEN_TO_DEBTORS]
    if difficulty in easier or debt <= player.held.get(world.gold.name, 0):
        return
    owed, names = world.money(debt), list(world.difficulties.label_all(easier))
    message = call.say(
        "Debt for lost attempts: {owed}. Until it is paid, only these are open: {names}.",
        owed=owed,
        names=names,
    )
    fix = tell("Until a quest's pay covers that, play on: {names}.", names=", ".join(names))
    raise _refusal(Violation("in_debt", "difficulty", message, fix), tell("No die was drawn."))


def _consumable(call: Call, rules: Ruleset, held: Mapping[str, int], name: str) -> str:
    item, tell = call.world.items.find(name), call.tell
    usable = [own for own in held if own in rules.bonuses.consumables]
    if item and item.name in usable:
        return item.name
    message = call.say("The player has no {name!r} that can be used up in an attempt.", name=name)
    choices = ", ".join(usable) or "-"
    fix = tell(
        "Leave use_item out (gear counts unasked), or use one of: {choices}.", choices=choices
    )
    raise _refusal(Violation("not_usable", "use_item", message, fix), tell("No die was drawn."))


def _travel(call: Call, campaign: Campaign, player: Player, stage: Stage) -> tuple[str | None, int]:
    """Takes a player who is elsewhere to the stage. Returns its place, and the time that took."""
    rules, place = campaign.rules, campaign.rules.stage_places.get(stage.name)
    if place is None or place == campaign.place_of(player.id):
        return None, 0
    minutes = go_to(call, campaign, player, place, stage.name, "stage_name")
    return place, minutes if rules.travel else rules.attempts.travel_minutes


def _refusal(violation: Violation, next_step: str) -> Refusal:
    return refuse_violations([violation], next_step, "rule_violation")
