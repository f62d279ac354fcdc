import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from mcp_npc_tasks.apps.simulation.day import play
from mcp_npc_tasks.apps.simulation.records import (
    Deal,
    Findings,
    Plan,
    Standing,
    Style,
    Tally,
    chapter_days,
    haggling_shares,
    outcomes,
    quests_a_chapter,
    rewards_by_type,
)
from mcp_npc_tasks.apps.simulation.report import render
from mcp_npc_tasks.apps.simulation.search import search
from mcp_npc_tasks.cli.commands.simulate import command
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.world.load import load_world
from tests.simulation.packs import pack
from tests.support import ROOT, builtin, run_cli

EXAMPLES = sorted((ROOT / "examples" / "worlds").iterdir())
STAND_IN = "a scripted host stands in"


async def run(world, players=3, days=2, seed=1):
    return await play(world, Plan(players, days, seed), lambda: None)


def page_of(world, tally, *searches):
    return render(world, Plan(3, 2, 1), tally, Findings(searches))


async def test_the_built_in_world_is_played_at_its_table_and_board():
    tally = await run(builtin(), 6, 5)
    assert 0 < tally.clears < tally.attempts and tally.board_submissions
    fair, greedy, careless = outcomes(tally)
    assert 0 < fair.haggling <= 0.1 and 0 < greedy.haggling <= 0.5
    assert all(o.finished and o.level > 1 for o in (fair, greedy, careless))
    assert tally.refusals["over_budget", Style.GREEDY]
    assert not tally.refusals["objective_unmet", Style.FAIR]
    page = page_of(builtin(), tally)
    assert page.count("<svg") == 3 and STAND_IN not in page


@pytest.mark.parametrize("has_table", [True, False])
async def test_hunts_deliveries_and_stories_are_finished(tmp_path, has_table):
    folder = Path(shutil.copytree(builtin().folder, tmp_path / "world"))
    wanted = {"hunt", "courier", "story"}
    with (folder / "world.toml").open("a", encoding="utf-8") as file:
        file.writelines(
            f"\n[task_types.{t}]\nenabled = false" for t in {*builtin().enabled_types} - wanted
        )
    if not has_table:
        (folder / "table.toml").unlink()
    tally = await run(load_world(folder), days=3)
    assert {deal.task_type for deal in tally.deals if deal.finished} == wanted


@pytest.mark.parametrize(
    "folder", [*EXAMPLES, ROOT / "mcp_npc_tasks" / "world" / "template"], ids=lambda p: p.name
)
async def test_every_pack_can_be_played(folder):
    world = load_world(folder)
    tally = await run(world)
    assert all(outcome.finished for outcome in outcomes(tally))
    page = page_of(world, tally)
    assert (world.either(STAND_IN, "由脚本主机代替") in page) == (world.ruleset is None)
    assert f"<td>{world.task_types.label(tally.deals[0].task_type)}<" in page


async def test_the_report_is_in_the_worlds_language(tmp_path):
    world = pack(tmp_path, toml="language = 'zh'")
    page = page_of(world, await run(world), await search(world, 1, 1))
    assert '<html lang="zh">' in page and ">贪心</text>" in page and "不干活" in page
    text = re.sub(r"(?s)<style.*?</style>|<metadata.*?</metadata>|<[^>]*>", "\n", page)
    assert not re.search(r"[a-z]{2,} [a-z]{2,}", text)


async def test_where_the_game_keeps_the_journal_the_host_pays_and_levels(tmp_path):
    (tmp_path / "stages.csv").write_text("name\nCave\n", encoding="utf-8")
    fared = outcomes(await run(pack(tmp_path, toml='journal = "game"'), days=8))
    assert all(o.finished and o.wealth and o.level > 1 for o in fared), fared


async def test_the_real_game_is_played_and_left_untouched(tmp_path):
    if not (sample := os.environ.get("NPC_TASKS_TEST_CFN")):
        pytest.skip("NPC_TASKS_TEST_CFN does not name the game's data folder")
    folder = Path(shutil.copytree(sample, tmp_path / "data"))

    def listing():
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}

    before = listing()
    assert all(outcome.finished for outcome in outcomes(await run(load_world(folder))))
    assert listing() == before


async def test_world_text_stays_text(tmp_path):
    text = "<script>$x^$</script>"
    names = f"name = '{text}'\n[currencies]\ngold = '{text}'"
    (tmp_path / "npcs.csv").write_text("name,shop\nAnn,<script>绳\nBo,\n", encoding="utf-8")
    world = pack(tmp_path, "<script>绳,40\n", names)
    page = page_of(world, await run(world), await search(world, 1, 1))
    assert "<script" not in page and "&lt;script&gt;绳" in page
    assert ">&lt;script&gt;$x^$&lt;/script&gt;</text>" in page
    assert not re.search(r"""(src|href)=["'](?!#)""", page)


def test_another_process_gives_the_same_report_and_replaces_the_first(tmp_path):
    (folder := tmp_path / "world").mkdir()
    path = tmp_path / f"simulation-{pack(folder).id}.html"
    command(world=folder, players=3, days=2, seed=7, report=path)
    first = path.read_text(encoding="utf-8")
    path.write_text(first[:1000], encoding="utf-8")
    environment = os.environ | {"PYTHONHASHSEED": "random", "PYTHONPATH": str(ROOT)}
    flags = "--world", folder, "--players", 3, "--days", 2, "--seed", 7
    done = run_cli("simulate", *flags, cwd=tmp_path, env=environment)
    assert done.returncode == 0 and "100%" in done.stderr, done.stderr
    assert {*tmp_path.iterdir()} == {folder, path}
    assert path.read_text(encoding="utf-8") == first


async def test_another_seed_gives_other_play(tmp_path):
    world = pack(tmp_path)
    assert (await run(world, seed=1)).deals != (await run(world, seed=2)).deals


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
            Standing(player, Style.FAIR, day, 10 * c, 1, c)
            for day, row in chapters.items()
            for player, c in zip("abc", row, strict=True)
        ],
        deals=[
            Deal("b", Style.FAIR, "hunt", 1, 100, 150, True, True),
            Deal("b", Style.FAIR, "hunt", 1, 100, 100, False, True),
            Deal("c", Style.GREEDY, "hunt", 1, 900, 900, True, True),
            Deal("c", Style.GREEDY, "greet", 1, 0, 0, True, False),
        ],
    )
    assert chapter_days(tally, 3) == {2: 2, 3: 3}
    assert rewards_by_type(tally, 1)["hunt"] == {
        "fair": [150, 100],
        "greedy": [900],
        "careless": [],
    }
    assert quests_a_chapter(tally) == {1: 1, 2: 0}
    assert haggling_shares(tally, Style.GREEDY) == {0: 1}
    assert haggling_shares(tally, Style.FAIR) == {0: 0.5, 50: 0.5}
    [fair] = outcomes(tally)
    assert (fair.wealth, fair.confirmed, fair.finished, fair.haggling) == (30, 2, 1, 0.25)
