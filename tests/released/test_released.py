"""Programs written for the released version keep working: only additions pass."""

import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.released import surface
from tests.released.surface import changed, recorded, refused_now, undeclared_now, world
from tests.support import ROOT, play


def faults(check, old, new):
    return [fault for name, schema in old.items() for fault in check(schema, new.get(name), name)]


def reward_types(offered):
    types = offered["arguments"]["prepare_task_context"]["properties"]["reward_types"]
    return types["properties"]["optional"]["items"]


@pytest.mark.parametrize("name", ["lowwater", "qingshi"])
async def test_tools_prompts_and_resources(sqlite_db, name):
    old = recorded(name)
    async with play(sqlite_db, world(name), toolsets=surface.TOOLSETS) as game:
        new = await surface.offered(game.client)
        # A schema lists only the reward types that its world has. The rest are still accepted.
        released, listed = reward_types(old), reward_types(new)
        asked = {"task_type": "greet", "reward_types": {"optional": released["enum"]}}
        giver = next(iter(world(name).npcs))
        await game.acting(npc=giver).ok("prepare_task_context", **asked)
        listed["enum"] += released["enum"]
        assert faults(refused_now, old["arguments"], new["arguments"]) == []
        replies = {tool: recorded("replies")[tool] for tool in old["arguments"]}
        assert faults(undeclared_now, replies, new["replies"]) == []
        assert list(changed(old["resources"], new["resources"])) == []
        assert list(changed(old["prompts"], new["prompts"])) == []
        for prompt in old["prompts"]:
            assert (await game.client.get_prompt(prompt)).messages[0].content.text
        for uri in old["resources"]:
            assert (await game.client.read_resource(uri)).contents[0].text


async def test_the_tools_that_are_listed_by_default(sqlite_db):
    async with play(sqlite_db, world("lowwater")) as game:
        listed = {tool.name for tool in (await game.client.list_tools()).tools}
    assert listed >= set(recorded("lowwater")["listed_by_default"])


def test_commands_and_flags():
    assert faults(refused_now, recorded("commands"), surface.commands()) == []


async def test_by_band_a_stage_has_the_released_budget(sqlite_db):
    lowwater = world("lowwater")
    budget = lowwater.settings.budget.model_copy(update={"pricing": "band"})
    by_band = replace(lowwater, settings=lowwater.settings.model_copy(update={"budget": budget}))
    async with play(sqlite_db, by_band) as game:
        for case in recorded("budgets"):
            npc = game.acting(npc=case["npc"])
            await npc.host.ok("set_player_state", **case["state"])
            context = await npc.ok("prepare_task_context", task_type=case["task_type"])
            assert context["reward_budget"] == case["reward_budget"], case


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        (
            "minimal_client",
            "Offered: .*crab meat.*gold.*\nPublished: quest-1 Something for the pot",
        ),
        (
            "game_loop",
            "ann takes quest-1: .*Crab Flats.*\nbo takes quest-2: .*Stranded Pier.*\n"
            "bo is turned away: .*Stranded Pier.*\n"
            r"ann is paid for quest-1: \d+ gold\nbo is paid for quest-2: \d+ gold",
        ),
        (
            "board_agents",
            ".*post: open, purse 3000\n.*claim: claimed.*\n.*submit: submitted.*\n"
            ".*reject: rework.*\n.*submit: submitted.*\n.*accept: settled.*\n"
            "player:bo +is paid: settled, purse 2000",
        ),
    ],
    ids=["minimal_client", "game_loop", "board_agents"],
)
def test_examples(name, printed):
    run = subprocess.run(
        [sys.executable, surface.FOLDER / "examples" / f"{name}.py"],
        cwd=ROOT,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    assert re.fullmatch(printed, run.stdout.strip()), run.stdout


WORD = {"type": "string", "enum": ["a", "b"], "maxLength": 8}


def holding(word, **more):
    return {"properties": {"words": {"items": word}}} | more


@pytest.mark.parametrize(
    ("new", "fault", "in_a_reply_too"),
    [
        (None, "is gone", True),
        ({"properties": {}}, "words is gone", True),
        (holding(WORD | {"type": "integer"}), "changed type", True),
        (holding(WORD | {"enum": ["a", "c"]}), "lost a choice", True),
        (holding(WORD | {"maxLength": 7}), "tighter maxLength", False),
        (holding(WORD | {"minLength": 1}), "tighter minLength", False),
        (holding(WORD | {"pattern": "a"}), "tighter pattern", False),
        (holding(WORD, required=["words"]), "newly required", False),
    ],
)
def test_the_checks_notice_what_a_schema_loses(new, fault, in_a_reply_too):
    [found] = refused_now(holding(WORD), new)
    assert fault in found
    assert list(undeclared_now(holding(WORD), new)) == [found] * in_a_reply_too


def test_the_checks_pass_additions_and_notice_a_changed_value():
    wider = holding(WORD | {"enum": ["a", "b", "c"], "maxLength": 9, "description": "New."})
    wider["properties"]["more"] = WORD
    assert [*refused_now(holding(WORD), wider), *undeclared_now(holding(WORD), wider)] == []
    old = {"a": [{"b": 1}]}
    assert list(changed(old, {"a": [{"b": 1, "c": 2}], "d": 3})) == []
    for new in ({}, {"a": []}, {"a": [{}]}, {"a": [{"b": 2}]}, {"a": [{"b": True}]}):
        assert len(list(changed(old, new))) == 1
