import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.engine.admission import admit
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.language import Language
from tests.support import builtin, lines, play
from tests.village import VILLAGE, errand, village

REGISTRY = Registry(builtin())


def paying(count):
    return errand(rewards=[{"item_name": "gold", "count": count}])


def keys(reply, part):
    return [entry["key"] for entry in reply["clarify"][part]]


async def test_values_are_cast_where_nothing_is_lost(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        for sent in (
            *map(paying, (" 20000 ", 20_000.0, "20000.0", "２００００")),
            errand(rewards=json.dumps(lines(gold=20_000))),
            errand(rewards=[json.dumps(lines(gold=20_000)[0])]),
            errand(finish_requirements=None, finish_submit_items="", finish_npc="null"),
        ):
            assert (await game.ok("draft_agent_task", **sent))["reward_value"] == 20_000
        for title, kept in ((20_000, "20000"), ("[20000]", "[20000]"), ("null", "null")):
            assert (await game.ok("draft_agent_task", **errand(title=title)))["terms"][
                "title"
            ] == kept


async def test_what_cannot_be_cast_stops_the_call(db):
    bad_counts = ("3.5", 3.5, "many", True, "NaN", 10**13, 1e300, "1_000", [3])
    cases = [
        *(("rewards.0.count", paying(count)) for count in bad_counts),
        *(
            ("rewards", errand(rewards=value))
            for value in ("gold", "{}", {}, "[" * 5000, lines(gold=1) * 21)
        ),
        *(("title", errand(title=value)) for value in (True, ["a"], "x" * 81, "a\0b")),
        ("task_type", errand("slay")),
        ("arguments", errand(junk="x" * 300_000)),
        ("arguments", errand(junk=json.loads("[" * 16 + "]" * 16))),
    ]
    async with play(db, VILLAGE, npc="Smith") as game:
        for key, sent in cases:
            refusal = await game.refused("needs_clarification", "draft_agent_task", **sent)
            assert keys(refusal, "invalid") == [key]
        await game.ok("draft_agent_task", **errand(junk=json.loads("[" * 15 + "]" * 15)))


async def test_a_reward_type_may_be_in_either_list_but_must_be_one(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        swapped = {"regular": ["medicine"], "optional": ["金币"]}
        await game.ok("prepare_task_context", task_type="greet", reward_types=swapped)
        wish = {"task_type": "greet", "reward_types": {"optional": ["intel"]}}
        refusal = await game.refused("needs_clarification", "prepare_task_context", **wish)
    assert keys(refusal, "invalid") == ["reward_types.optional.0"]


async def test_missing_keys_are_asked_for_in_order_and_a_near_miss_is_named(db):
    async with play(db, village(Language.ZH), npc="Smith") as game:
        sent = {"rewards": [{"itemName": "gold", "count": None}], "player": "someone else"}
        refusal = await game.refused("needs_clarification", "draft_agent_task", **sent)
    assert keys(refusal, "missing") == [
        "task_type",
        "title",
        "rewards.0.item_name",
        "rewards.0.count",
    ]
    assert refusal["clarify"]["command"] == "draft_agent_task"
    assert refusal["clarify"]["question"] == "这是什么类型的任务？任务叫什么名字？" + "".join(
        entry["question"] for entry in refusal["clarify"]["missing"][2:]
    )
    assert "itemName" in refusal["clarify"]["missing"][2]["question"]
    assert refusal["ignored"] == ["player", "rewards.0.itemName"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_hint_is_cut_sent_as_progress_and_echoed_and_a_bad_one_stops_nothing(db, mode):
    shown = []

    async def on_progress(done, total, message):
        shown.append(message)

    async with play(db, village(Language.ZH), npc="Smith", mode=mode) as game:
        sent = errand(ui_hint="一二三四五六七八九十一二三")
        result = await game.client.call_tool(
            "draft_agent_task", sent, progress_callback=on_progress
        )
        odd = await game.ok("draft_agent_task", **errand(ui_hint={"not": "text"}))
    assert shown == [result.structured_content["ui_hint"]] == ["一二三四五六七八九十一二"]
    assert "一二" in result.content[0].text
    assert (odd["ui_hint"], odd["rejected"][0]["path"]) == ("正在拟派清单……", "ui_hint")


async def test_unknown_disabled_and_host_tools_run_nothing(db):
    async with play(db, VILLAGE, toolsets=("board",)) as game:
        for tool in ("grant_everything", "talk_to_npc", "set_player_state"):
            await game.refused("forbidden", tool, chapter=2)
        assert "set_player_state" not in {t.name for t in (await game.client.list_tools()).tools}


async def test_a_bad_identity_in_meta_is_refused_by_name(db):
    async with play(db, VILLAGE) as game:
        for key, value in (
            ("player", ""),
            ("player", ["a"]),
            ("npc", "Smiht"),
            ("role", "god"),
            ("role", []),
        ):
            refusal = await game.acting(**{key: value}).refused("forbidden", "get_journal")
            assert f"npc-tasks/{key}" in refusal["message"]


def near(schema):
    """Values of the schema's shape, with anything at all in any place."""
    anything = (
        st.none()
        | st.booleans()
        | st.integers()
        | st.floats()
        | st.text(st.characters(), max_size=4)
    )
    if "properties" in schema:
        fields = {key: near(child) for key, child in schema["properties"].items()}
        return st.fixed_dictionaries(fields) | anything
    if "items" in schema:
        return st.lists(near(schema["items"]), max_size=2) | anything
    fitting = (
        st.integers(1, 8)
        if schema["type"] == "integer"
        else st.sampled_from(schema.get("enum", ["1"]))
    )
    return fitting | anything


@given(st.sampled_from(list(REGISTRY.entries)), st.data())
def test_whatever_is_admitted_fits_the_tools_model(name, data):
    entry = REGISTRY.entries[name]
    sent = data.draw(
        st.fixed_dictionaries({k: near(v) for k, v in entry.schema["properties"].items()})
    )
    admission = admit(sent, entry.schema, Language.EN)
    assert (
        admission.doubts or entry.tool.arguments.model_validate(admission.values).model_dump_json()
    )
