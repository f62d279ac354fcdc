"""From a confirmed quest to its reward, with a game attached that says what happened."""

from mcp_npc_tasks.cli.demo.story import Story
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.quests.rules.dialogue import PLAYER


async def play_in_a_game(story: Story, quest: Json, server_pays: bool) -> None:
    story.scene("The work", "办事")
    report = {
        "event_id": "demo",
        "cleared": quest["finish_requirements"],
        "gained": quest["finish_submit_items"] + quest["finish_contain_items"],
    }
    if not server_pays:
        report["completed"] = [quest["task_id"]]
    elif report["cleared"] or report["gained"]:
        await _bluff(story, quest)
    story.narrate(
        "You do the work. The game reports it, through a tool that the model cannot call.",
        "你把事办完了。游戏通过模型无权调用的工具上报结果。",
    )
    story.server("report_progress", await story.call("report_progress", report, host=True))
    await (turn_in(story, quest) if server_pays else _game_pays(story))


async def _bluff(story: Story, quest: Json) -> None:
    story.player("Already done, trust me. Pay up.", "已经办完了，真的，给钱吧。")
    await story.call("talk_to_npc", {"npc": quest["finish_npc"]})
    story.refusal(
        "turn_in_task", await story.attempt("turn_in_task", {"task_id": quest["task_id"]})
    )
    story.npc(quest["finish_npc"], story.say("Nice try.", "少来这套。"))


async def turn_in(story: Story, quest: Json) -> None:
    say = story.say
    story.scene("The payout", "领赏")
    await story.call("talk_to_npc", {"npc": quest["finish_npc"]})
    paid = await story.call("turn_in_task", {"task_id": quest["task_id"]})
    rewards, affinity = story.listed(paid["rewards"]), paid["affinity"]
    level = paid.get("level_reached")
    story.server(
        "turn_in_task",
        paid,
        say(f"Paid {rewards}.", f"已发放{rewards}。"),
        say(f"Affinity is now {affinity}.", f"好感升到 {affinity}。"),
        say(f"You reach level {level}.", f"你升到了 {level} 级。") if level else "",
    )
    for line in paid["finish_dialogue"]:
        if line["name"] == PLAYER:
            story.player(line["text"], line["text"])
        else:
            story.npc(line["name"], line["text"])


async def show_journal(story: Story) -> None:
    journal = await story.call("get_journal", {})
    purse = [{"item_name": name, "count": n} for name, n in journal["purse"].items() if n]
    held = story.listed(purse + journal["inventory"])
    story.server("get_journal", journal, story.say(f"You have {held}.", f"你现在有{held}。"))


async def _game_pays(story: Story) -> None:
    story.scene("The payout", "领赏")
    story.narrate(
        "In this world the game keeps the inventory. The event feed tells it what to pay.",
        "这个世界的背包由游戏保管，游戏从事件流得知该发什么。",
    )
    feed = await story.call("list_events", {}, host=True)
    [event] = (event for event in feed["events"] if event["type"] == "task_completed")
    story.server("list_events", feed, f"{event['type']}: {story.listed(event['rewards'])}")
