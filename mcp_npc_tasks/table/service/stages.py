"""attempt_stage: one roll stands in for playing a stage."""

from mcp_npc_tasks.calls.arguments import RequirementArgument
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, known
from mcp_npc_tasks.calls.replies import Refusal, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.reach import explain_closed, why_closed
from mcp_npc_tasks.objectives.step import Step
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import milestones, player_account
from mcp_npc_tasks.players.service import advance, record_clears
from mcp_npc_tasks.table.replies import Attempted
from mcp_npc_tasks.table.rules.checks import plan_attempt
from mcp_npc_tasks.table.rules.scene import Clock, move, place_of
from mcp_npc_tasks.table.service.campaign import Campaign, open_campaign, save_campaign, spend_time
from mcp_npc_tasks.table.service.rolls import roll_and_save
from mcp_npc_tasks.world.model import ItemLine, Stage


async def attempt_stage(call: Call, sent: RequirementArgument) -> Attempted:
    world, tx, difficulty = call.world, call.tx, sent.difficulty
    stage = known(world, "stage", world.stages, "stage_name", sent.stage_name)
    player = after = await calling_player(call)
    if code := why_closed(player.reach, stage, difficulty):
        fix = call.say("Choose another stage or difficulty.", "请改选其他关卡或难度。")
        raise _refusal(call, code, explain_closed(world, player.reach, stage, difficulty), fix)
    campaign = await open_campaign(call)
    attempts, moved_to = campaign.rules.attempts, _go_to(call, campaign, stage)
    plan = plan_attempt(campaign.rules, campaign.roster.players[player.id], stage.name, difficulty)
    [roll] = await roll_and_save(call, campaign, [plan])

    purse, reason = player_account(player.id), f"{campaign.id}/{roll.roll_id}"
    minutes = attempts.minutes + (attempts.travel_minutes if moved_to else 0)
    loot, lost = list[ItemLine](), list[ItemLine]()
    if roll.success:
        loot = list(stage.loot)
        await ledger.move(tx, ledger.WORLD, purse, loot, reason, call.now)
        after = await record_clears(
            tx, world, player, [Step(CLEAR.action, stage.name, difficulty=difficulty)]
        )
        after = await advance(tx, world, after, call.now)
    else:
        minutes += attempts.failure_minutes
        # An empty purse must not stop the player from trying again.
        held = await ledger.balance(tx, purse, world.gold.name)
        if cost := min(attempts.failure_gold * (stage.chapter or 1), held):
            lost = [ItemLine(world.gold.name, cost)]
            await ledger.move(tx, purse, ledger.WORLD, lost, reason, call.now)

    label = world.difficulties.label(difficulty)
    result = {"stage_name": stage.name, "difficulty": label, "cleared": roll.success}
    await record_event(tx, call.now, "stage_attempted", player.id, **result, loot=loot, lost=lost)
    events = await spend_time(call, campaign, minutes)
    await save_campaign(call, campaign)
    return Attempted(
        stage_name=stage.name,
        difficulty=label,
        attribute=attempts.attribute_of(stage.name),
        cleared=roll.success,
        check=roll,
        loot=loot or None,
        lost=lost or None,
        moved_to=moved_to,
        minutes=minutes,
        clock=Clock.at(campaign.scene.minutes),
        events=events or None,
        **milestones(player.reach, after.reach),
        next=call.say(
            "Narrate the win and name the loot. get_journal shows which quests are ready.",
            "请叙述胜利并告知战利品。哪些任务可以交付，见 get_journal。",
        )
        if roll.success
        else call.say(
            "Narrate the setback and what it cost. Try again only if the player chooses to.",
            "请叙述失利及其代价。只有玩家自己决定再试，才可以再试。",
        ),
    )


def _go_to(call: Call, campaign: Campaign, stage: Stage) -> str | None:
    """Takes a player who is elsewhere to the stage's place, by the rule of any other move."""
    rules, sheet = campaign.rules, campaign.roster.players[call.caller.player]
    place = rules.stage_places.get(stage.name)
    if place is None or place == place_of(rules, campaign.scene, sheet):
        return None
    campaign.scene, ruling = move(rules, campaign.scene, sheet, [place])
    if ruling.result == "blocked":
        message = call.say(
            f"{stage.name} is at {place}, and {ruling.at} is closed.",
            f"{stage.name}位于{place}，而{ruling.at}无法通行。",
        )
        fix = call.say(
            "With dice_checks, go by another way or let time pass.",
            "请用 dice_checks 绕路，或等待一段时间。",
        )
        raise _refusal(call, "route_impassable", message, fix)
    return place


def _refusal(call: Call, code: str, message: str, fix: str) -> Refusal:
    next_step = call.say(
        "No die was drawn. get_table_state lists the open stages.",
        "没有掷骰。可挑战的关卡见 get_table_state。",
    )
    violation = Violation(code, "stage_name", message, fix)
    return refuse_violations([violation], next_step, "rule_violation")
