"""An NPC's side of a negotiation with no model: the calls that every script makes.

`converse`, the demo, the simulator and `eval` each give these a `send` of their own. Each function
returns the last reply, which may be a refusal.
"""

from collections.abc import Awaitable, Callable, Mapping
from itertools import cycle, islice

from mcp_npc_tasks.calls.composition import Json
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.quests.words.dialogue import PLAYER, PLAYER_TITLE
from mcp_npc_tasks.world.model import World

Send = Callable[[str, Json], Awaitable[Json]]


def as_seen(draft: Json) -> Json:
    """Names the draft so that a call fails if another has changed it meanwhile."""
    return {"draft_id": draft["draft_id"], "seal": draft["seal"]}


async def insist(send: Send, tool: str, arguments: Json) -> Json:
    """Calls the tool and, if it refuses, sends what it suggests, as a model is told to."""
    reply = await send(tool, arguments)
    if "suggestion" not in reply:
        return reply
    sealed = {"seal": arguments["seal"]} if "seal" in arguments else {}
    return await send(tool, reply["suggestion"] | sealed)


async def offer(
    send: Send,
    task_type: str,
    reward_types: Json,
    terms_from: Callable[[Json], Json] = lambda context: context["suggested_draft"],
) -> Json:
    """Prepares a quest, and drafts the terms that the server suggests."""
    wanted = {"task_type": task_type, "reward_types": reward_types}
    if is_refusal(context := await send("prepare_task_context", wanted)):
        return context
    return await insist(send, "draft_agent_task", terms_from(context))


async def ask_for(send: Send, draft: Json, rewards: Mapping[str, int]) -> Json:
    """Asks for these rewards, and settles for the nearest that pass."""
    lines = [{"item_name": name, "count": count} for name, count in rewards.items() if count]
    change = as_seen(draft) | {"modify_fields": {"rewards": lines}}
    return await insist(send, "update_task_draft", change)


async def ask_more(send: Send, world: World, draft: Json, gold: int) -> Json:
    counts = {line["item_name"]: line["count"] for line in draft["terms"]["rewards"]}
    counts[world.gold.name] = counts.get(world.gold.name, 0) + gold
    return await ask_for(send, draft, counts)


def exchange(world: World, player_says: str, answer: Json) -> list[Json]:
    """The player's words and an NPC's line in answer, in as many lines as the world asks for."""
    rules, answer = world.settings.words, {"title": ""} | answer
    prompt = {"name": PLAYER, "title": PLAYER_TITLE, "text": player_says}
    length = min(max(2, rules.min_lines), rules.max_lines)
    return list(islice(cycle([answer, prompt]), length))[::-1]


async def confirm(
    send: Send, draft: Json, description: str, opening: list[Json], closing: list[Json]
) -> Json:
    words = {"description": description, "get_dialogue": opening, "finish_dialogue": closing}
    arguments = as_seen(draft) | {"title": draft["terms"]["title"]} | words
    return await send("confirm_agent_task", arguments)
