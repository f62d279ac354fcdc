"""The quest card. The page is the same for every draft: the client hands it the tool's reply."""

import json
from importlib.resources import files
from string import Template

from mcp_npc_tasks import __version__
from mcp_npc_tasks.calls.tool import App
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.world.model import World

_WORDS = {
    "language": Text("en", "zh"),
    "waiting": Text("Drawing up the terms…", "正在拟定条款……"),
    "no_offer": Text("No new offer.", "没有新的提议。"),
    "byline": Text("{kind} · from {npc}", "{kind} · 向{npc}接取"),
    "objectives": Text("To do", "目标"),
    "clear": Text("Clear {stage} ({difficulty})", "通关{stage}（{difficulty}）"),
    "hand_in": Text("Hand in {item}", "上交{item}"),
    "show": Text("Show {item}", "出示{item}"),
    "talk": Text("Talk to {npc}", "找{npc}交谈"),
    "rewards": Text("Rewards", "奖励"),
    "history": Text("Reward value", "奖励价值"),
    "changes_left": Text("Changes left: {count}", "还可修改 {count} 次"),
    "last_offer": Text("Final offer", "最终条件"),
    "accept": Text("Accept", "接受"),
    "decline": Text("Decline", "拒绝"),
    # These three are sent as the player's own words, so they quote nothing that a model wrote.
    "i_accept": Text(
        "I accept {draft} at a reward value of {value}.",
        "我接受 {draft}，奖励价值 {value}。",
    ),
    "i_decline": Text("I decline {draft}.", "我拒绝 {draft}。"),
    "i_cancelled": Text(
        "I declined {draft}. It is already cancelled.",
        "我拒绝了 {draft}，草案已取消。",
    ),
    "accepted": Text(
        "Your yes is with the chat. The quest begins once it is confirmed there.",
        "你的答复已交给对话，在那里确认后任务才会开始。",
    ),
    "declined": Text("Your no is with the chat.", "你的拒绝已交给对话。"),
    "cancelled": Text("Declined. The offer is withdrawn.", "已拒绝，任务作罢。"),
    "say_it": Text(
        "That could not be sent. Say in the chat: {words}",
        "发送失败。请在对话中说：{words}",
    ),
}


def _source(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _page(world: World) -> str:
    words = {key: world.say(*both) for key, both in _WORDS.items()}
    settings = json.dumps({"version": __version__, "words": words}, ensure_ascii=False)
    return Template(_source("card.html")).substitute(
        language=words["language"],
        style=_source("card.css"),
        settings=settings.replace("<", "\\u003c"),
        script=_source("host.js") + _source("card.js"),
    )


QUEST_CARD = App(
    "ui://npc-tasks/quest-card",
    Text("An offer, to accept or decline.", "一份任务条件，可接受或拒绝。"),
    _page,
)
