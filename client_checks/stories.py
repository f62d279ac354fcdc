"""What every client plays. A story yields a tool and its arguments, and is sent the reply."""

from tests.support import builtin, handshake, lines

NPC = "Captain Marrow"


def negotiation():
    """An offer, a refused demand, a raise and a handshake."""
    met = yield "talk_to_npc", {"npc": NPC}
    assert met["status"] == "ok", met
    wish = {"task_type": "clear_stage", "reward_types": {"regular": ["gold"]}}
    context = yield "prepare_task_context", wish
    offer = context["suggested_draft"] | {"title": "Rats 与老鼠"}
    draft = yield "draft_agent_task", offer
    assert draft["status"] == "draft_created", draft

    def asking(gold):
        return {"draft_id": draft["draft_id"], "modify_fields": {"rewards": lines(gold=gold)}}

    greedy = yield "update_task_draft", asking(900_000)
    assert greedy["status"] == "validation_failed" and greedy["suggestion"], greedy
    most = lines(gold=draft["bargain_ceiling"])
    raised = yield "update_task_draft", asking(draft["bargain_ceiling"])
    assert raised.get("terms") == draft["terms"] | {"rewards": most}, raised
    confirmed = yield "confirm_agent_task", handshake(raised)
    assert confirmed["status"] == "confirmed", confirmed
    [task] = (yield "list_tasks", {})["tasks"]
    assert (task["title"], task["rewards"]) == (offer["title"], most), task
    assert task["finish_requirements"] == offer["finish_requirements"], task


def errand():
    """A quest that a player finishes with no game behind them: carrying a greeting."""
    yield "talk_to_npc", {"npc": "Odo Finch"}
    context = yield "prepare_task_context", {"task_type": "greet", "reward_types": {}}
    draft = yield "draft_agent_task", context["suggested_draft"]
    confirmed = yield "confirm_agent_task", handshake(draft)
    yield "talk_to_npc", {"npc": draft["terms"]["finish_npc"]}
    paid = yield "turn_in_task", {"task_id": confirmed["task_id"]}
    assert paid["status"] == "completed", paid


def every_toolset():
    """The negotiation, then the calls that leave the most optional arguments out."""
    yield from negotiation()
    check = {"player": "player", "attribute": "str"}
    purchase = {"player": "player", "type": "purchase", "target": "Tarred Rope"}
    rolled = yield "dice_checks", {"checks": [check], "economy_actions": [purchase]}
    assert rolled["status"] == "ok" and "rejected" not in rolled, rolled
    assert rolled["checks"][0]["dc"] == builtin().ruleset.d20.normal_dc, rolled
    assert [(p["state"], p["quantity"]) for p in rolled["purchases"]] == [("unpriced", 1)], rolled
    yield "report_progress", {"event_id": "loot", "gained": lines(gold=5_000)}
    job = {"title": "A song", "brief": "For the harvest.", "reward": 1_000, "deadline": "10d"}
    posted = yield "post_board_task", job | {"checklist": [{"text": "It rhymes"}]}
    assert posted["status"] == "ok", posted
    task_id = posted["task"]["task_id"]
    board = yield "list_board", {"mine": True}
    assert [task["task_id"] for task in board["tasks"]] == [task_id], board
    withdrawn = yield "act_on_board_task", {"task_id": task_id, "action": "cancel"}
    assert withdrawn.get("purse") == 5_000 and "rejected" not in withdrawn, withdrawn


def play(story, call) -> int:
    """Returns the number of calls."""
    reply, calls = None, 0
    while True:
        try:
            tool, arguments = story.send(reply)
        except StopIteration:
            return calls
        reply, calls = call(tool, arguments), calls + 1
