import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from mcp_npc_tasks.cli.commands.simulate import command
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.simulation.records import (
    Deal,
    Plan,
    Standing,
    Style,
    Tally,
    chapter_days,
    haggling_shares,
    mean_rewards,
    outcomes,
)
from mcp_npc_tasks.simulation.report import render
from mcp_npc_tasks.simulation.runner import simulate
from mcp_npc_tasks.world.load import load_world
from tests.support import ROOT, builtin, run_cli

EXAMPLES = sorted((ROOT / "examples" / "worlds").iterdir())
STAND_IN = "a scripted host stands in"


def pack(folder, items="Rope,40\n", toml=""):
    """With no NPCs, a Quartermaster sells every item."""
    (folder / "items.csv").write_text(f"name,price\n{items}", encoding="utf-8")
    figures = f"{toml}\n[budget]\nlow = 1000\nhigh = 3000\n"
    (folder / "world.toml").write_text(figures, encoding="utf-8")
    return load_world(folder)


async def run(world, players=3, days=2, seed=1):
    return await simulate(world, Plan(players, days, seed), lambda: None)


def flagged(results):
    return {(loop.task_type, loop.chapter) for loop in results.loops if loop.too_fast}


async def test_a_sound_world_has_profitable_errands_and_no_finding(tmp_path):
    world = pack(tmp_path)
    results = await run(world, 1, 1)
    assert "gather" in {loop.task_type for loop in results.loops}
    assert not flagged(results)
    assert all(loop.stopped and sum(loop.gains) <= 18_000 for loop in results.loops)
    assert "None of the" in render(world, results)


async def test_a_planted_loop_is_found_with_what_it_pays(tmp_path):
    world = pack(tmp_path, "Rope,40\nRuby,4000\n")
    results = await run(world, 1, 1)
    assert flagged(results) == {("gather", 1), ("fetch_special", 1)}
    [loop] = (loop for loop in results.loops if loop.task_type == "fetch_special")
    # (3,000 + 2 × 4,000) × 1.2 × 1.5 - 4,000, against 2 × 3,000 × 1.2 × 1.5.
    assert (loop.goods, loop.gains[0], loop.stage_pay) == ("Ruby × 1", 15_800, 10_800)
    assert sum(loop.gains) == loop.daily_limit == 18_000
    assert "outpays stages" in render(world, results)


async def test_with_no_daily_limit_a_modest_loop_is_endless(tmp_path):
    results = await run(pack(tmp_path, toml="[limits]\ndaily_value = false"), 1, 1)
    loops = {loop.task_type: loop for loop in results.loops}
    assert loops["gather"].endless and not loops["gather"].outpays_stages
    assert not loops["greet"].too_fast  # the limit on talk-only quests still ends it


async def test_the_built_in_world_is_played_at_its_table_and_board():
    results = await run(builtin(), 6, 5)
    tally = results.tally
    assert 0 < tally.clears < tally.attempts and tally.board_submissions
    fair, greedy, careless = outcomes(tally)
    assert 0 < fair.haggling <= 0.1 < greedy.haggling <= 0.5
    assert all(o.finished and o.level > 1 for o in (fair, greedy, careless))
    assert tally.refusals["over_budget", Style.GREEDY]
    assert not tally.refusals["objective_unmet", Style.FAIR]
    assert flagged(results) <= {("gather", 1), ("gather", 5), ("hand_in_gear", 1)}
    page = render(builtin(), results)
    assert page.count("<svg") == 5 and STAND_IN not in page


@pytest.mark.parametrize(
    "folder", [*EXAMPLES, ROOT / "mcp_npc_tasks" / "world" / "template"], ids=lambda p: p.name
)
async def test_every_pack_can_be_played(folder):
    world = load_world(folder)
    results = await run(world)
    assert all(outcome.finished for outcome in outcomes(results.tally))
    page = render(world, results)
    assert (STAND_IN in page) == (world.ruleset is None)
    label = world.task_types.label(results.tally.deals[0].task_type)
    assert f">{label}</text>" in page


async def test_where_the_game_keeps_the_journal_the_host_pays_and_levels(tmp_path):
    results = await run(pack(tmp_path, toml='journal = "game"'))
    fared = outcomes(results.tally)
    assert all(o.finished and o.wealth and o.level > 1 for o in fared), fared


async def test_the_real_game_is_played_and_left_untouched(tmp_path):
    if not (sample := os.environ.get("NPC_TASKS_TEST_CFN")):
        pytest.skip("NPC_TASKS_TEST_CFN does not name the game's data folder")
    folder = Path(shutil.copytree(sample, tmp_path / "data"))

    def listing():
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}

    before = listing()
    results = await run(load_world(folder))
    assert all(outcome.finished for outcome in outcomes(results.tally))
    assert listing() == before


async def test_world_text_stays_text(tmp_path):
    text = "<script>$x^$</script>"
    names = f"name = '{text}'\n[currencies]\ngold = '{text}'"
    world = pack(tmp_path, "<script>绳,40\n", names)
    page = render(world, await run(world))
    assert "<script" not in page and "&lt;script&gt;绳" in page
    assert ">&lt;script&gt;$x^$&lt;/script&gt;</text>" in page
    assert not re.search(r"""(src|href)=["'](?!#)""", page)


def test_another_process_gives_the_same_report_and_replaces_the_first(tmp_path):
    path = tmp_path / "simulation-lowwater.html"
    command(players=3, days=2, seed=7, report=path)
    first = path.read_text(encoding="utf-8")
    path.write_text(first[:1000], encoding="utf-8")
    environment = os.environ | {"PYTHONHASHSEED": "random", "PYTHONPATH": str(ROOT)}
    flags = "--players", 3, "--days", 2, "--seed", 7
    done = run_cli("simulate", *flags, cwd=tmp_path, env=environment)
    assert done.returncode == 0 and "100%" in done.stderr, done.stderr
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text(encoding="utf-8") == first


async def test_another_seed_gives_other_play(tmp_path):
    world = pack(tmp_path)
    assert (await run(world, seed=1)).tally.deals != (await run(world, seed=2)).tally.deals


def test_a_file_that_is_no_report_is_kept(tmp_path):
    notes = tmp_path / "notes.html"
    notes.write_text("mine", encoding="utf-8")
    with pytest.raises(UserError, match="not a simulation report"):
        command(report=notes)
    assert notes.read_text(encoding="utf-8") == "mine"
    with pytest.raises(UserError, match="cannot be written"):
        command(report=tmp_path / "absent" / "report.html")


def test_without_matplotlib_the_extra_is_named_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(UserError, match=r"mcp-npc-tasks\[plots\]"):
        command(world=tmp_path / "absent")


def test_figures():
    chapters = {1: (1, 1, 3), 2: (1, 2, 3), 3: (1, 3, 3)}
    tally = Tally(
        standings=[
            Standing(Style.FAIR, day, 10 * c, 1, c) for day, row in chapters.items() for c in row
        ],
        deals=[
            Deal(Style.FAIR, "greet", 1, 100, 150, True),
            Deal(Style.FAIR, "greet", 1, 100, 100, False),
        ],
    )
    assert chapter_days(tally, 3) == {2: 2, 3: 3}
    assert mean_rewards(tally) == {("greet", 1): 125}
    assert haggling_shares(tally, Style.FAIR) == {0: 0.5, 50: 0.5}
    [fair] = outcomes(tally)
    assert (fair.wealth, fair.confirmed, fair.finished, fair.haggling) == (30, 2, 1, 0.25)
