import os
import re
import shutil

from tests.support import ROOT, run_cli
from tests.world.cfn import miniature
from tests.world.cfn.game import snapshot


def demo(*flags, **variables):
    run = run_cli("demo", *flags, env=os.environ | {"COLUMNS": "100"} | variables)
    assert run.returncode == 0, run.stderr
    return run


def calls(run):
    return re.findall(r"(\w+) → (\w+)", run.stdout)


def test_a_greedy_ask_is_refused_and_the_ceiling_is_what_gets_paid(tmp_path):
    home = str(tmp_path)

    run = demo(HOME=home, XDG_DATA_HOME=home, NPC_TASKS_DB=str(tmp_path / "mine.sqlite"))

    assert calls(run) == [
        ("talk_to_npc", "ok"),
        ("prepare_task_context", "ok"),
        ("draft_agent_task", "draft_created"),
        ("update_task_draft", "validation_failed"),
        ("update_task_draft", "draft_updated"),
        ("confirm_agent_task", "confirmed"),
        ("turn_in_task", "rule_violation"),
        ("report_progress", "ok"),
        ("talk_to_npc", "ok"),
        ("turn_in_task", "completed"),
        ("get_journal", "ok"),
    ]
    story = " ".join(run.stdout.split())
    (offer, ceiling), (final, _) = re.findall(r"Worth (\S+)\. Ceiling (\S+)\.", story)
    assert offer != final == ceiling
    [agreed] = re.findall(r"I can go to (.*), and no further", story)
    assert f"Paid {agreed}." in story
    assert run.stderr == ""
    assert list(tmp_path.iterdir()) == []


def test_a_game_that_pays_for_itself_is_played_in_its_language_and_left_untouched(tmp_path):
    game = miniature.build(tmp_path)
    before = snapshot(game)

    run = demo("--world", game, NPC_TASKS_SYNC_GAME="1")

    assert ("report_progress", "ok") in calls(run) and calls(run)[-1] == ("list_events", "ok")
    assert "task_completed: 金币 ×" in run.stdout
    assert "成交" in run.stdout
    assert snapshot(game) == before


def test_names_stay_text_and_a_world_may_forbid_haggling(tmp_path):
    pack = shutil.copytree(ROOT / "examples/worlds/qingshi", tmp_path / "pack")
    name = "[/red]赵:smile:[bold]"
    for file in (pack / "npcs.csv", *pack.glob("*.toml")):
        file.write_text(file.read_text(encoding="utf-8").replace("赵镖头", name), encoding="utf-8")
    with (pack / "world.toml").open("a", encoding="utf-8") as manifest:
        manifest.write("[bargaining]\nchanges = 0\n")

    run = demo("--world", pack, "--lang", "en")

    assert f"{name}, have you any work?" in run.stdout
    assert f"{name}  My offer stands." in run.stdout
    assert ("turn_in_task", "completed") in calls(run)


def test_the_full_demo_is_won_on_the_dice_and_spends_its_pay_with_no_host():
    run = demo("--full")

    after_the_deal = " ".join(tool for tool, _ in calls(run)).partition("confirm_agent_task ")[2]
    assert re.fullmatch(
        "turn_in_task (attempt_stage )+talk_to_npc turn_in_task "
        "(talk_to_npc dice_checks settle_purchase )?get_journal",
        after_the_deal,
    )
    story = " ".join(run.stdout.replace(",", "").split())
    *failures, last = re.findall(r"rolled \d+ (\w+)", story)
    assert last.endswith("success")
    assert all(verdict.endswith("failure") for verdict in failures)
    [pay] = re.findall(r"Paid gold ×(\d+)", story)
    spent = sum(map(int, re.findall(r"It is yours for (\d+)", story)))
    left = sum(map(int, re.findall(r"You have gold ×(\d+)", story)))
    assert left == max(0, int(pay) - 1000 * len(failures)) - spent


def test_the_full_demo_says_what_a_world_lacks(tmp_path):
    run = run_cli("demo", "--full", "--world", miniature.build(tmp_path))

    assert (run.returncode, run.stdout) == (1, "")
    assert "table.toml" in run.stderr
    assert "Traceback" not in run.stderr
