"""The essentials of the prompts, for the many clients that never show a model one."""

from math import floor

from mcp_npc_tasks.language import Text
from mcp_npc_tasks.objectives.items import HAND_IN, item_value_cap
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.quests.records import Version
from mcp_npc_tasks.quests.rules.budget import xp_range
from mcp_npc_tasks.quests.rules.effort import Part, has_work
from mcp_npc_tasks.quests.rules.offers import room_left, shop_price
from mcp_npc_tasks.quests.rules.situation import Situation
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World

INSTRUCTIONS = Text(
    "You play NPCs; this server holds every fact and decides every rule. Start with talk_to_npc. "
    "When the player wants work, call prepare_task_context and draft_agent_task in one turn, then "
    "say the terms aloud: the player sees no tool call. On haggling, update_task_draft; on a no, "
    "cancel_agent_task; only on a clear yes, confirm_agent_task. Never announce a quest before the "
    "status is confirmed, and never invent an item, stage or reward. After a refusal, follow its "
    "next line. read_skill has the guides task-publishing and task-bargaining.",
    "你扮演 NPC；所有事实和规则都由本服务器裁定。先调用 talk_to_npc。玩家想接任务时，同一轮调用 "
    "prepare_task_context 和 draft_agent_task，再把条件说出来：玩家看不到调用。玩家还价就调用 "
    "update_task_draft；拒绝就调用 cancel_agent_task；明确答应后才调用 confirm_agent_task。状态为 "
    "confirmed 之前不要宣布任务已发布，也不要编造物品、关卡或奖励。调用被拒后按 next 行事。"
    "read_skill 可读取指南 task-publishing 和 task-bargaining。",
)


def after_offer(world: World) -> str:
    return world.say(
        "Say these terms in character; they are not a quest yet. Then, as the player answers: "
        "confirm_agent_task or cancel_agent_task with this seal, or update_task_draft.",
        "以角色口吻说出这些条件；任务尚未发布。再按玩家的答复调用 "
        "confirm_agent_task 或 cancel_agent_task（带上这个 seal），或 update_task_draft。",
    )


def rule_hint(situation: Situation, terms: Terms) -> str:
    """The rules that bear on a quest like the suggested one."""
    world, own = situation.world, situation.asking(terms.task_type).rules
    say, rules, xp = world.say, world.settings.rewards, world.xp.name
    sentences = [
        say(f"Requires {own.asks.en}, and nothing else.", f"要求：{own.asks.zh}，别无其他。"),
        say(
            "Reward value (count × price, summed) must lie in reward_budget.",
            "奖励总价值（数量 × 单价之和）须在 reward_budget 内。",
        ),
    ]
    pay = situation.pay(terms)
    if not has_work(terms):
        sentences.append(say(f"Only a stage or a deed earns {xp}.", f"只有通关或行动才给{xp}。"))
    elif own.mostly_xp:
        share = rules.challenge_min_xp_share
        sentences.append(say(f"{xp} is at least {share} of it.", f"{xp}至少占 {share}。"))
    else:
        share = rules.max_xp_share
        sentences.append(say(f"{xp} is at most {share} of it.", f"{xp}至多占 {share}。"))
    if (
        pay.most_xp is not None
        and pay.most_xp < xp_range(world, terms.task_type, pay.most)[1]
        and has_work(terms)
    ):
        sentences.append(
            say(
                f"Whatever its share, {xp} stops at {pay.most_xp}: a win gives one level at most.",
                f"无论占比如何，{xp}不超过 {pay.most_xp}：一次胜利最多升一级。",
            )
        )
    sentences.append(
        say(
            "That budget is for the suggested steps, and follows them.",
            "该预算对应建议的步骤，步骤变了预算也会变。",
        )
    )
    if (cap := item_value_cap(world, terms.task_type, situation.reach.chapter)) is not None:
        sentences.append(
            say(f"The items may be worth {cap} at most.", f"物品总价值不得超过 {cap}。")
        )
    if HAND_IN.action in own.actions:
        sentences.append(say("Nothing is both handed in and given.", "同一物品不能既上交又奖励。"))
    return say(" ", "").join([*sentences, *filter(None, [room_left(situation, terms)])])


def pay_basis(situation: Situation, terms: Terms) -> str:
    """What the pay is made of."""
    world = situation.world

    def words(part: Part) -> str:
        kind = kind_of(part.step.action)
        what = world.say("errand", "跑腿费") if kind is TALK else kind.words(world, part.step)
        again = (
            world.say(" (done lately, so less)", "（最近做过，已打折）") if part.is_repeat else ""
        )
        worth = floor(part.worth)
        return f"{what}{world.say(': ', '：')}{world.money(worth) if world.coins else worth}{again}"

    return world.say("; ", "；").join(map(words, situation.pay(terms).parts))


def offer_warnings(situation: Situation, version: Version) -> list[str]:
    world, steps, ask = (
        situation.world,
        version.terms.steps,
        situation.asking(version.terms.task_type),
    )
    warnings = [*filter(None, (kind_of(step.action).warning(ask, step, steps) for step in steps))]
    if (handed_in := shop_price(world, version.terms)) > version.reward_value:
        warnings.append(
            world.say(
                f"The player hands in {handed_in} in value, more than the reward.",
                f"玩家上交的物品价值 {handed_in}，高于奖励。",
            )
        )
    if (most := situation.within_allowance(version.terms, version.ceiling)) < version.ceiling:
        warnings.append(
            world.say(
                f"Today's limit stops bargaining at {most}.",
                f"受今日额度限制，最多只能加到 {most}。",
            )
        )
    return warnings
