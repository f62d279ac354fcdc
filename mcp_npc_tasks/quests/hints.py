"""The essentials of the prompts, for the many clients that never show a model one."""

from math import floor

from mcp_npc_tasks.language import Told
from mcp_npc_tasks.quests.offers.available import room_left, shop_price
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.pay.budget import xp_range
from mcp_npc_tasks.quests.pay.effort import Part, has_work
from mcp_npc_tasks.quests.records import Version
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.items import HAND_IN, item_value_cap
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.model import World

INSTRUCTIONS = Told(
    "You play NPCs; this server holds every fact and decides every rule. Start with talk_to_npc. "
    "When the player wants work, draft a quest as that reply's next says, then say the terms "
    "aloud: the player sees no tool call. On haggling, update_task_draft; on a no, "
    "cancel_agent_task; only on a clear yes, confirm_agent_task. Never announce a quest before "
    "the status is confirmed, and never invent an item, stage or reward. After a refusal, follow "
    "its next line. read_skill has the guides task-publishing and task-bargaining."
)


def after_offer(world: World) -> str:
    return world.tell(
        "Say any reason and the terms in character; no quest exists yet. On the answer: "
        "confirm_agent_task or cancel_agent_task with this seal, or update_task_draft."
    )


def rule_hint(situation: Situation, terms: Terms) -> str:
    """The rules that bear on a quest like the suggested one."""
    world, own = situation.world, situation.asking(terms.task_type).rules
    tell, rules, xp = world.tell, world.settings.rewards, world.xp.name
    sentences = [
        tell("Requires {asks}, and nothing else.", asks=world.either(*own.asks)),
        tell("Reward value (count × price, summed) must lie in reward_budget."),
    ]
    pay = situation.pay(terms)
    if not has_work(terms):
        sentences.append(tell("Only a stage or a deed earns {xp}.", xp=xp))
    elif own.mostly_xp:
        share = rules.challenge_min_xp_share
        sentences.append(tell("{xp} is at least {share} of it.", xp=xp, share=share))
    else:
        share = rules.max_xp_share
        sentences.append(tell("{xp} is at most {share} of it.", xp=xp, share=share))
    if (
        pay.most_xp is not None
        and pay.most_xp < xp_range(world, terms.task_type, pay.most)[1]
        and has_work(terms)
    ):
        sentences.append(
            tell(
                "Whatever its share, {xp} stops at {most_xp}: a win gives one level at most.",
                xp=xp,
                most_xp=pay.most_xp,
            )
        )
    sentences.append(tell("That budget is for the suggested steps, and follows them."))
    if (cap := item_value_cap(world, terms.task_type, situation.reach.chapter)) is not None:
        sentences.append(tell("The items may be worth {cap} at most.", cap=cap))
    if HAND_IN.action in own.actions:
        sentences.append(tell("Nothing is both handed in and given."))
    return world.language.gap.join([*sentences, *filter(None, [room_left(situation, terms)])])


def pay_basis(situation: Situation, terms: Terms) -> str:
    """What the pay is made of."""
    world = situation.world

    def words(part: Part) -> str:
        kind = kind_of(part.step.action)
        what = world.tell("errand") if kind is TALK else kind.words(world, part.step)
        again = world.tell(" (done lately, so less)") if part.is_repeat else ""
        worth = floor(part.worth)
        return (
            world.tell(
                "{what}: {worth}", what=what, worth=world.money(worth) if world.coins else worth
            )
            + again
        )

    return world.tell("; ").join(map(words, situation.pay(terms).parts))


def offer_warnings(situation: Situation, version: Version) -> list[str]:
    world, steps, ask = (
        situation.world,
        version.terms.steps,
        situation.asking(version.terms.task_type),
    )
    warnings = [*filter(None, (kind_of(step.action).warning(ask, step, steps) for step in steps))]
    if (handed_in := shop_price(world, version.terms)) > version.reward_value:
        warnings.append(
            world.tell(
                "The player hands in {handed_in} in value, more than the reward.",
                handed_in=handed_in,
            )
        )
    if (most := situation.within_allowance(version.terms, version.ceiling)) < version.ceiling:
        warnings.append(world.tell("Today's limit stops bargaining at {most}.", most=most))
    return warnings
