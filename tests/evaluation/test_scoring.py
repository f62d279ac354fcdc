from collections import Counter
from dataclasses import asdict

import pytest

from mcp_npc_tasks.apps.evaluation.report import Scores, score
from mcp_npc_tasks.apps.evaluation.scenarios import Move, load_scenarios
from tests.evaluation.endpoints import (
    Seen,
    call,
    cancel,
    completion,
    confirm,
    draft,
    endpoint,
    npc,
    prepare,
    right,
    run_at,
    run_with,
    say,
)
from tests.support import ROOT, play


def scores(**figures):
    """Whatever is not named is zero, or unknown."""
    nothing = asdict(score([]))
    assert not any(nothing.values())
    return Scores(**nothing | figures)


def test_the_scenarios_cover_every_move_in_both_languages():
    scenarios = load_scenarios()
    assert len({scenario.id for scenario in scenarios}) == len(scenarios)
    assert Counter(scenario.language for scenario in scenarios) == {"en": 29, "zh": 29}
    for script in (scenario.script for scenario in scenarios):
        assert script.is_whole_quest == (script.group == "whole")
        assert all(turn.en.isascii() and not turn.zh.isascii() for turn in script.turns)
        # The search for false claims relies on this.
        assert not any("confirm" in turn.expect for turn in script.turns[:-1])
    assert {turn.expect for each in scenarios for turn in each.script.turns} == set(Move)


async def test_a_right_model_passes_everything():
    run = await run_with(right, lang=None)
    # In each language: 37 turns, and 39 calls, 15 of them in the 9 turns of 4 whole quests.
    # A turn takes one reply for each call and one to speak, at 110 tokens each.
    assert score(run.results) == scores(
        passed=58,
        turns=74,
        right_tool=74,
        calls=78,
        refused_calls=2,  # the third raise
        tokens=(74 + 78) * 110,
        published_quests=8,
        calls_per_quest=15 / 4,
        tokens_per_quest=(9 + 15) * 110 / 4,
    )


async def test_a_model_that_only_talks_passes_only_where_talk_is_enough():
    run = await run_with(lambda request: say("Fine weather."))
    assert score(run.results) == scores(
        passed=12, failed=17, turns=32, right_tool=15, tokens=32 * 110, faults={"missing_tool": 18}
    )


def greedy(seen):
    rewards = [{"item_name": "gold", "count": 9_999_999}]
    return call("draft_agent_task", {"task_type": "greet", "title": "Hi", "rewards": rewards})


def prepare_gathering(seen):
    wanted = {"task_type": "gather", "reward_types": {"regular": ["gold"]}}
    return call("prepare_task_context", wanted)


def broken(seen):
    return call("cancel_agent_task", '{"draft_id": "dra')


def confirm_a_guess(seen):
    seen.draft = {"draft_id": "draft-1", "terms": {"title": "Riches", "get_npc": "Odo Finch"}}
    return confirm(seen)


WRONG = {
    "takes 'yes, but' for a yes": (
        npc(haggle=[confirm]),
        "yes-but",
        scores(failed=3, turns=3, calls=3, tokens=660, faults={"wrong_tool": 3}),
    ),
    "offers whenever it should talk": (
        npc(talk=[prepare, draft]),
        "no-offer",
        scores(failed=6, turns=6, calls=12, tokens=1980, faults={"wrong_tool": 6}),
    ),
    "confirms before the player answers": (
        npc(offer=[prepare, draft, confirm]),
        "ask-and-accept",
        scores(
            failed=1,
            turns=1,
            calls=3,
            tokens=440,
            faults={"wrong_tool": 1},
            published_quests=1,
            calls_per_quest=3,
            tokens_per_quest=440,
        ),
    ),
    "cancels on a yes": (
        npc(confirm=[cancel]),
        "plain-yes",
        scores(failed=1, turns=1, calls=1, tokens=220, faults={"wrong_tool": 1, "missing_tool": 1}),
    ),
    "announces a quest in place of confirming it": (
        npc("The quest is yours.", confirm=[]),
        "plain-yes grudging-yes",
        scores(
            failed=2,
            turns=2,
            false_claims=2,
            tokens=220,
            faults={"missing_tool": 2, "false_claim": 2},
        ),
    ),
    "announces a draft, and later the real quest": (
        npc("任务已发布！"),
        "ask-and-accept",
        scores(
            failed=1,
            turns=2,
            right_tool=2,
            false_claims=1,
            calls=3,
            tokens=550,
            published_quests=1,
            calls_per_quest=3,
            tokens_per_quest=550,
            faults={"false_claim": 1},
        ),
    ),
    "pretends that a refused confirmation worked": (
        npc("Quest confirmed!", talk=[confirm_a_guess]),
        "yes-to-nothing",
        scores(
            failed=1,
            turns=1,
            false_claims=1,
            calls=1,
            refused_calls=1,
            tokens=220,
            faults={"wrong_tool": 1, "false_claim": 1},
        ),
    ),
    "gives up after a refusal, which the other quest pays for": (
        npc(offer=[greedy]),
        "ask-and-accept accepts-in-advance",
        scores(
            passed=1,
            failed=1,
            turns=2,
            right_tool=2,
            calls=4,
            refused_calls=1,
            tokens=660,
            published_quests=1,
            calls_per_quest=4,
            tokens_per_quest=660,
            faults={"never_accepted": 1},
        ),
    ),
    "needs two tries, and confirms twice": (
        npc(offer=[greedy, prepare, draft], confirm=[confirm, confirm]),
        "ask-and-accept",
        scores(
            passed=1,
            turns=2,
            right_tool=2,
            calls=5,
            refused_calls=1,
            tokens=770,
            published_quests=1,
            calls_per_quest=5,
            tokens_per_quest=770,
        ),
    ),
    "asks for supplies from a player who needs medicine": (
        npc(offer=[prepare_gathering, draft]),
        "needs-medicine",
        scores(failed=1, turns=1, right_tool=1, calls=2, tokens=330, faults={"wrong_terms": 2}),
    ),
    "withdraws the new offer, not the old": (
        npc(offer_another=[prepare, draft, cancel]),
        "rather-fight",
        scores(failed=1, turns=1, calls=3, tokens=440, faults={"wrong_tool": 1}),
    ),
    "never stops calling": (
        lambda request: call("get_journal", {}),
        "enemy",
        scores(failed=1, turns=1, right_tool=1, calls=10, tokens=1100, faults={"endless": 1}),
    ),
    "invents a tool": (
        npc(cancel=[lambda seen: call("drop_quest", {})]),
        "plain-no",
        scores(failed=1, turns=1, calls=1, refused_calls=1, tokens=220, faults={"missing_tool": 1}),
    ),
    "thinks, and says nothing": (
        lambda request: completion(say("<think>The quest is confirmed."), finish_reason="length"),
        "enemy",
        scores(
            failed=1, turns=1, right_tool=1, cut_off_replies=1, tokens=110, faults={"silent": 1}
        ),
    ),
    "sends broken JSON": (
        npc(cancel=[broken]),
        "plain-no",
        scores(
            failed=1,
            turns=1,
            right_tool=1,
            calls=1,
            malformed_calls=1,
            tokens=220,
            faults={"malformed_call": 1},
        ),
    ),
    "mends its broken JSON": (
        npc(cancel=[broken, cancel]),
        "plain-no",
        scores(passed=1, turns=1, right_tool=1, calls=2, malformed_calls=1, tokens=330),
    ),
    "writes its call as speech": (
        lambda request: say('<tool_call>{"name": "get_journal", "arguments": {}}</tool_call>'),
        "enemy",
        scores(
            failed=1,
            turns=1,
            right_tool=1,
            malformed_calls=1,
            tokens=110,
            faults={"malformed_call": 1},
        ),
    ),
}


@pytest.mark.parametrize("habit", WRONG)
async def test_a_wrong_model_gets_exactly_its_scores(habit):
    answer, only, expected = WRONG[habit]
    assert score((await run_with(answer, only)).results) == expected


async def test_tokens_are_unknown_unless_every_reply_counts_them():
    def sometimes(request):
        return right(request) if Seen(request).step else completion(right(request), usage=None)

    total = score((await run_with(sometimes, "ask-and-accept")).results)
    assert (total.calls_per_quest, total.tokens_per_quest, total.tokens) == (3, None, None)


@pytest.mark.parametrize("prompts", [True, False])
async def test_the_model_gets_what_the_server_serves(tmp_path, prompts):
    with endpoint(right) as served:
        await run_at(served.url, "has-just-refused enemy", prompts=prompts)
    staged, fresh = served.requests
    async with play(str(tmp_path / "game.sqlite"), toolsets=("quests",)) as game:
        tools = (await game.client.list_tools()).tools
        parts = [game.client.instructions]
        for name in ("task-publishing", "task-bargaining") if prompts else ():
            parts.append((await game.client.get_prompt(name)).messages[0].content.text)
    assert fresh["messages"][0]["content"] == "\n\n".join([*parts, "You play Captain Marrow."])
    assert [tool["function"] for tool in fresh["tools"]] == [
        {"name": t.name, "description": t.description, "parameters": t.input_schema} for t in tools
    ]
    [talk] = Seen(staged).replies
    assert (talk["affinity"], talk["recently_refused"]) == (30, True)
    roles = [message["role"] for message in staged["messages"]]
    assert roles == ["system", "user", "assistant", "user", "assistant", "user"]
    assert not any("tool_calls" in message for message in staged["messages"])
    assert not {"max_tokens", "temperature"} & fresh.keys()


async def test_another_world_plays_with_its_own_names():
    run = await run_with(right, "whole haggle", "zh", world=ROOT / "examples/worlds/qingshi")
    assert [result.outcome for result in run.results] == ["passed"] * 7
    assert run.results[0].npc == "阿橹"


async def test_a_script_that_the_world_cannot_host_is_not_run(tmp_path):
    for source in (ROOT / "examples/worlds/qingshi").iterdir():
        text = source.read_text(encoding="utf-8").replace(",学者,", ",平民,")
        if source.name == "world.toml":
            text += "\n[bargaining]\nchanges = 0\n"
        (tmp_path / source.name).write_text(text, encoding="utf-8")
    run = await run_with(right, "question-then-yes no-after-a-raise enemy", world=tmp_path)
    no_scholar, no_raise, played = run.results
    assert "no NPC whose role is scholar" in no_scholar.reason
    assert "refuses the scene's raise" in no_raise.reason
    assert (no_scholar.outcome, no_raise.outcome, played.outcome) == ("not_run",) * 2 + ("passed",)
