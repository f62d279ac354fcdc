"""Task types are the world's data."""

import pytest

from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.load import load_world
from tests.support import codes, play, publish, run_cli, stage
from tests.village import errand

BOUNTY = """
[budget]
pricing = "band"
low = 100
[task_types.bounty]
like = "clear_stage"
weight = 5
difficulties = ["brutal"]
title = "Bounty: {stage}"
[roles]
merchant = ["bounty"]
"""


def pack(folder, settings):
    (folder / "world.toml").write_text(settings, encoding="utf-8")
    (folder / "items.csv").write_text("name,price\nRope,40\n", encoding="utf-8")
    (folder / "stages.csv").write_text("name\nCave\n", encoding="utf-8")
    (folder / "npcs.csv").write_text("name,task_types\nBob,bounty\n", encoding="utf-8")
    return folder


async def test_a_packs_own_type_is_listed_taught_checked_and_paid(db, tmp_path):
    async with play(db, load_world(pack(tmp_path, BOUNTY)), npc="Bob") as game:
        tools = {tool.name: tool for tool in (await game.client.list_tools()).tools}
        assert "bounty" in tools["draft_agent_task"].input_schema["properties"]["task_type"]["enum"]
        assert (
            "| bounty | clearing a stage"
            in (await game.ok("read_skill", name="TASK_TYPES"))["text"]
        )
        assert (await game.ok("talk_to_npc"))["suggested_task_types"][0] == "bounty"
        context = await game.ok("prepare_task_context", task_type="Bounty", reward_types={})
        assert context["reward_budget"] == {"final_min": 450, "final_max": 1350}
        assert context["suggested_draft"]["title"] == "Bounty: Cave"

        easy = errand("bounty", 500, finish_requirements=stage("Cave"))
        assert codes(await game.call("draft_agent_task", **easy)) == ["wrong_difficulty"]
        quest = await publish(game, **context["suggested_draft"])
        await game.host.ok("report_progress", event_id="1", cleared=stage("Cave", "brutal"))
        paid = await game.ok("turn_in_task", task_id=quest["task_id"])
    assert paid["rewards"] == context["suggested_draft"]["rewards"]


def test_check_and_simulate_know_a_packs_own_type(tmp_path):
    off = "".join(
        f"[task_types.{t}]\nenabled = false\n"
        for t in ("greet", "gather", "clear_stage", "clean_up", "challenge")
    )
    folder = pack(tmp_path, BOUNTY + off)
    assert "bounty" in run_cli("check", folder).stdout
    report = tmp_path
    run = run_cli(
        "simulate",
        "--world",
        folder,
        "--players",
        2,
        "--days",
        2,
        "--report",
        report / "report.html",
    )
    assert run.returncode == 0, run.stderr
    assert "bounty" in "".join(f.read_text(encoding="utf-8") for f in report.glob("*.html"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[task_types.clear_stag]\nweight = 3", "no task type 'clear_stag'"),
        ('[task_types.bounty]\nlike = "hunting"', "no task type 'hunting'"),
        (
            '[task_types.bounty]\nlike = "greet"\n[roles]\nsenior = ["bunty"]',
            "no task type 'bunty'",
        ),
    ],
)
def test_a_type_that_does_not_exist_is_a_fault(tmp_path, settings, cause):
    with pytest.raises(WorldError, match=cause):
        load_world(pack(tmp_path, settings))
