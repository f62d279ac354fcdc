"""From a first word to a confirmed quest."""

from collections.abc import Sequence
from itertools import cycle, islice

from mcp_npc_tasks.cli.demo.story import Teller
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import dialogue, handshake, new_rewards
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.objectives.step import Step
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.quests.rules.dialogue import PLAYER
from mcp_npc_tasks.quests.rules.offers import unlike_any_item
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.settings import ANY_ACTION, TaskType

_GREED = 10


def is_a_story(task_type: TaskType) -> bool:
    return ANY_ACTION in task_type.actions and task_type.min_steps > 0


async def negotiate(story: Teller, world: World, task_types: Sequence[str]) -> Json:
    """The confirmed quest, of the first of these types that anyone can offer."""
    story.scene("The offer", "开价")
    talk, context = await _find_work(story, task_types)
    draft = await _offer(story, world, talk, context)
    story.scene("Haggling", "还价")
    draft = await _haggle(story, world, talk["npc"], draft)
    return await _confirm(story, world, talk, draft)


async def _find_work(story: Teller, task_types: Sequence[str]) -> tuple[Json, Json]:
    npcs = (await story.call("talk_to_npc", {}))["npcs"]
    pay = {"regular": ["gold", "xp"], "optional": ["medicine"]}
    for task_type in task_types:
        for npc in npcs:
            talk = await story.call("talk_to_npc", {"npc": npc["name"]})
            wish = {"task_type": task_type, "reward_types": pay}
            if not is_refusal(context := await story.attempt("prepare_task_context", wish)):
                return talk, context
    raise UserError(
        f"No NPC of this world can offer a new player any of: {', '.join(task_types)}. "
        "`mcp-npc-tasks check` shows what each can offer."
    )


async def _offer(story: Teller, world: World, talk: Json, context: Json) -> Json:
    say, npc, affinity = story.say, talk["npc"], talk["affinity"]
    story.player(f"{npc}, have you any work? I'm low on medicine.", f"{npc}，有活干吗？我正缺药。")
    standing = say(
        f"Affinity {affinity} ({talk['affinity_level']}), chapter {talk['chapter']}.",
        f"好感 {affinity}（{talk['affinity_level']}），第 {talk['chapter']} 章。",
    )
    story.server("talk_to_npc", talk, standing)
    low, high = context["reward_budget"]["final_min"], context["reward_budget"]["final_max"]
    budget = say(
        f"Such a quest pays {low:,} to {high:,}.", f"这类任务的预算是 {low:,} 到 {high:,}。"
    )
    story.server("prepare_task_context", context, budget, *context.get("warnings", []))
    draft = await _draft(story, world, context["suggested_draft"])
    story.server("draft_agent_task", draft, _worth(story, draft))
    job, pay = _job(story, world, npc, draft["terms"]), story.listed(draft["terms"]["rewards"])
    story.npc(npc, say(f"I need you to {job}. It pays {pay}.", f"我要你{job}。报酬是{pay}。"))
    return draft


async def _draft(story: Teller, world: World, suggested: Json) -> Json:
    """The suggested draft, with an object of the model's own where its last step can hide one."""
    if suggested.get("in_order"):
        name = unlike_any_item(world, story.say("the Sealed Letter", "一封旧信"))
        thing = {"name": name, "found_at": suggested["steps"][-1]["target"]}
        draft = await story.attempt("draft_agent_task", suggested | {"quest_object": thing})
        if not is_refusal(draft):
            story.narrate(
                "The model makes a tale of it: steps in order, and an object that it names itself.",
                "模型把它编成了一段故事：步骤有先后，还有一件它自己起名的物件。",
            )
            return draft
    return await story.call("draft_agent_task", suggested)


def _step_words(world: World, step: Json) -> str:
    difficulty = world.difficulties.find(step.get("difficulty", ""))
    own = Step(step["action"], step["target"], step.get("count", 1), difficulty=difficulty)
    return kind_of(own.action).words(world, own)


def _job(story: Teller, world: World, giver: str, terms: Json) -> str:
    say, steps = story.say, []
    if terms.get("steps"):
        steps = [_step_words(world, step) for step in terms["steps"]]
        if thing := terms.get("quest_object", {}).get("name"):
            steps.append(say(f"bring back {thing}", f"把{thing}带回来"))
        return say(", then ", "，再").join(steps)
    for goal in terms["finish_requirements"]:
        stage, level = goal["stage_name"], goal["difficulty"]
        steps.append(say(f"clear {stage} on {level}", f"去{stage}走一趟（{level}）"))
    if goods := story.listed(terms["finish_submit_items"] + terms["finish_contain_items"]):
        steps.append(say(f"bring {goods}", f"带来{goods}"))
    if (receiver := terms["finish_npc"]) != giver or not steps:
        steps.append(say(f"speak to {receiver}", f"去找{receiver}"))
    return say(" and ", "，再").join(steps)


def _worth(story: Teller, draft: Json) -> str:
    value, most, left = draft["reward_value"], draft["bargain_ceiling"], draft["bargain_remaining"]
    return story.say(
        f"Worth {value:,}. Ceiling {most:,}. Changes left: {left}.",
        f"价值 {value:,}，上限 {most:,}，还能改 {left} 次。",
    )


async def _haggle(story: Teller, world: World, npc: str, draft: Json) -> Json:
    tool, money = "update_task_draft", {item.name for item in world.currencies.values()}
    greedy = [
        line | {"count": line["count"] * _GREED} if line["item_name"] in money else line
        for line in draft["terms"]["rewards"]
    ]
    story.player(
        f"You know I'm worth more. Make it {story.listed(greedy)}.",
        f"我可不止这个价。我要{story.listed(greedy)}。",
    )
    story.narrate("The model is talked into it.", "模型被说动了。")
    reply = await story.attempt(tool, new_rewards(draft, greedy))
    if is_refusal(reply):
        story.refusal(tool, reply)
        if "suggestion" not in reply:
            story.npc(npc, story.say("My offer stands.", "就这个价，不改了。"))
            return draft
        story.narrate(
            "The refusal suggests the nearest terms that pass, and the model sends those.",
            "拒绝的同时，服务器给出了最接近的合规条件，模型照此重发。",
        )
        reply = await story.call(tool, reply["suggestion"])
    story.server(tool, reply, _worth(story, reply))
    pay = story.listed(reply["terms"]["rewards"])
    story.npc(npc, story.say(f"I can go to {pay}, and no further.", f"最多{pay}，不能再加了。"))
    return reply


async def _confirm(story: Teller, world: World, talk: Json, draft: Json) -> Json:
    say, npc, terms, rules = story.say, talk["npc"], draft["terms"], world.settings.words

    def exchange(from_player: str, speaker: str, answer: str) -> list[Json]:
        length = min(max(2, rules.min_lines), rules.max_lines)
        return dialogue(*islice(cycle([(PLAYER, from_player), (speaker, answer)]), length))

    yes, send_off = ("It's a deal.", "成交。"), say("Then off you go.", "那就快去吧。")
    done, thanks = say("It's done.", "办妥了。"), say("Good work. This is yours.", "干得好，拿着。")
    story.player(*yes)
    words = handshake(
        draft,
        description=terms["title"][: rules.description_length[world.content_language]],
        get_dialogue=exchange(say(*yes), npc, send_off),
        finish_dialogue=exchange(done, terms["finish_npc"], thanks),
    )
    quest = await story.call("confirm_agent_task", words)
    story.server("confirm_agent_task", quest, f"{quest['task_id']}: {quest['title']}")
    story.npc(npc, send_off)
    return quest
