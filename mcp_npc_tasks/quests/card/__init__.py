"""The quest card. The page is the same for every draft: the client hands it the tool's reply."""

import json
from importlib.resources import files
from string import Template

from mcp_npc_tasks import __version__
from mcp_npc_tasks.calls.tool import App
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.model import Item, World

_WORDS = {
    "language": Text("en", "zh"),
    "waiting": Text("Drawing up the terms…", "正在拟定条款……"),
    "byline": Text("{kind} · from {npc}", "{kind} · 向{npc}接取"),
    "objectives": Text("To do", "目标"),
    "in_order": Text("To do, in this order", "目标（按顺序）"),
    "graded": Text("{text} ({difficulty})", "{text}（{difficulty}）"),
    "report": Text("Talk to {npc}", "找{npc}交谈"),
    "bring": Text("Bring {name} to {npc}", "把{name}交给{npc}"),
    "find_and_bring": Text(
        "Bring {name}, found at {found_at}, to {npc}", "把在{found_at}找到的{name}交给{npc}"
    ),
    "deadline": Text("Within {time} of game time", "限游戏时间 {time}"),
    "rewards": Text("Rewards", "奖励"),
    "choices": Text("Your choice of one", "任选其一"),
    "history": Text("Reward value", "奖励价值"),
    "changes_left": Text("Changes left: {count}", "还可修改 {count} 次"),
    "last_offer": Text("Final offer", "最终条件"),
    "accept": Text("Accept", "接受"),
    "decline": Text("Decline", "拒绝"),
    # These three are sent as the player's own words, so they quote nothing that a model wrote.
    "i_accept": Text(
        "I accept {draft}, seal {seal}, at a reward value of {value}.",
        "我接受 {draft}（seal {seal}），奖励价值 {value}。",
    ),
    "i_decline": Text("I decline {draft}, seal {seal}.", "我拒绝 {draft}（seal {seal}）。"),
    "i_cancelled": Text(
        "I declined {draft}. It is already cancelled.",
        "我拒绝了 {draft}，草案已取消。",
    ),
    "accepted": Text(
        "Your yes is with the chat. The quest begins once it is confirmed there.",
        "你的答复已交给对话，在那里确认后任务才会开始。",
    ),
    "declined": Text("Your no is with the chat.", "你的拒绝已交给对话。"),
    "say_it": Text(
        "That could not be sent. Say in the chat: {words}",
        "发送失败。请在对话中说：{words}",
    ),
    # What has become of the offer: its draft's status.
    "outdated": Text(
        "Outdated: the terms have changed since this card.", "已过时：条款在这张卡片之后有了变化。"
    ),
    "replaced": Text(
        "Outdated: a newer offer has replaced this one.", "已过时：这个提议已被新的取代。"
    ),
    "gone": Text("Outdated: this game has no such offer.", "已过时：当前游戏中没有这个提议。"),
    "cancelled": Text("Cancelled. The offer is withdrawn.", "已取消，任务作罢。"),
    "confirmed": Text("Confirmed. The quest is in your journal.", "已确认，任务已记入日志。"),
    # Why there is no new offer: the refusal's status.
    "no_offer": Text("No new offer.", "没有新的提议。"),
    "no_npc": Text(
        "No NPC has been chosen yet. Say whom you are talking to.",
        "还没有选定 NPC。请先说明你在和谁交谈。",
    ),
    "needs_clarification": Text(
        "The offer was incomplete, so it was not made.", "提议不完整，未能提出。"
    ),
    "validation_failed": Text(
        "Those terms cannot be offered. Nothing has changed.", "这些条件无法提供，一切照旧。"
    ),
    "bargain_limit_exceeded": Text(
        "The haggling is over. These terms stand.", "不能再讨价还价了，条件维持不变。"
    ),
    "state_conflict": Text("The offer has changed.", "条件已经变了。"),
    "no_pending_draft": Text("That offer is not open.", "那个提议已不在待定之中。"),
    "forbidden": Text(
        "That is not an offer for this conversation.", "这不是本次对话能处理的提议。"
    ),
    "unavailable": Text(
        "The server could not make the offer. Try again.", "服务器未能给出提议，请重试。"
    ),
}
# Each stands right before its target.
_VERBS = {
    "clear": Text("Clear ", "通关"),
    "hand_in": Text("Hand in ", "上交"),
    "show": Text("Show ", "出示"),
    "talk": Text("Talk to ", "拜访"),
}


def _labels(world: World) -> dict[str, dict[str, str]]:
    """Words for what a reply gives as an id."""

    def spaced(id: str) -> str:
        return id.replace("_", " ")

    def verb(action: str) -> str:
        word = world.say(action, chinese.ACTIONS.get(action, action))
        return f"{spaced(word).capitalize()} " if word.isascii() else word

    def currency(item: Item) -> str:
        in_chinese = item.name if item.own_currency else chinese.KINDS[item.kind]
        return world.say(spaced(item.name), spaced(in_chinese))

    types = world.task_types.label_all(world.settings.task_types)
    return {
        "items": {id: currency(item) for id, item in world.currencies.items() if item.name == id},
        "types": {name: spaced(name) for name in types},
        "actions": {action: verb(action) for action in world.actions}
        | {action: world.say(*both) for action, both in _VERBS.items()},
    }


def _source(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _page(world: World) -> str:
    words = {key: world.say(*both) for key, both in _WORDS.items()}
    settings = {"version": __version__, "words": words, "labels": _labels(world)}
    return Template(_source("card.html")).substitute(
        language=words["language"],
        style=_source("card.css"),
        settings=json.dumps(settings, ensure_ascii=False).replace("<", "\\u003c"),
        script=_source("host.js") + _source("card.js"),
    )


QUEST_CARD = App(
    "ui://npc-tasks/quest-card",
    Text("An offer, to accept or decline.", "一份任务条件，可接受或拒绝。"),
    _page,
)
