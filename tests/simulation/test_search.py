import tomllib
from dataclasses import replace

from mcp_npc_tasks.apps.simulation.advice import investigate

from mcp_npc_tasks.apps.simulation import search as searching
from mcp_npc_tasks.apps.simulation.day import play
from mcp_npc_tasks.apps.simulation.records import Plan
from mcp_npc_tasks.apps.simulation.report import render
from mcp_npc_tasks.apps.simulation.search import search
from mcp_npc_tasks.apps.simulation.tricks import Way
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.settings import Limits
from tests.simulation.packs import pack
from tests.support import builtin


def by_way(found):
    return {loop.way: loop for loop in found.loops}


async def test_by_band_every_loop_of_the_built_in_world_is_found(monkeypatch):
    monkeypatch.setattr(searching, "MAX_ROUNDS", 3)
    found = await search(builtin().priced("band"), 1, 1)
    assert found.stage_pay == 60_000
    outpaying = {loop.way for loop in found.loops if loop.earned > found.stage_pay}
    assert outpaying == set(Way) - {Way.SHOPS, Way.BOARD}


async def test_by_effort_a_day_without_work_stays_under_one_quest_with_no_limits():
    world, no_limits = builtin(), Limits(daily_value_of="clear_stage")
    settings = world.settings.model_copy(update={"limits": no_limits})
    found = await search(replace(world, settings=settings), 1, 1)
    assert found.stopped and 0 < found.income <= found.stage_pay
    assert not any(loop.xp for loop in found.loops)


async def test_no_all_clear_is_given_while_sales_at_cost_earn_experience(tmp_path):
    world = pack(tmp_path, "Ruby,4000\n", "[limits]\ndaily_value = 1")
    found = await search(world, 1, 1)
    loops = by_way(found)
    assert loops[Way.ALL].stopped and loops[Way.ALL].gain == 6_000
    # The limit counts only the profit of a sale.
    assert loops[Way.XP].gain <= 6_000 < loops[Way.XP].xp
    assert not loops[Way.XP].stopped and loops[Way.XP] in found.too_fast


async def test_advice_was_tried_and_does_what_it_says_when_pasted(tmp_path, monkeypatch):
    monkeypatch.setattr(searching, "MAX_ROUNDS", 20)
    world, plan = pack(tmp_path, "Ruby,4000\n"), Plan(1, 1, 1)
    findings = await investigate(world, 1)
    [pricing, *_] = findings.advice
    assert all(tip.after.income < tip.before.income for tip in findings.advice)
    assert pricing.change.toml(world) == '[budget]\npricing = "effort"  # at present "band"'
    page = render(world, plan, await play(world, plan, lambda: None), findings)
    assert "This world pays for nothing" in page and "That is enough." in page
    (tmp_path / "world.toml").write_text(
        pricing.change.toml(world) + "\nlow = 1000\nhigh = 3000", encoding="utf-8"
    )
    mended = await investigate(load_world(tmp_path), 1)
    assert mended.all_clear and mended.searches == [pricing.after]


async def test_by_effort_a_loose_figure_is_named(tmp_path):
    world = pack(tmp_path, "Ruby,4000\n", "[effort]\nerrands_a_day = 6").priced("effort")
    [tip] = (await investigate(world, 1)).advice
    assert tomllib.loads(tip.change.toml(world)) == {"effort": {"errands_a_day": 0.8}}
    assert tip.before.too_fast and not tip.after.too_fast


async def test_a_posting_that_pays_for_a_look_at_a_ware_is_found(tmp_path):
    (tmp_path / "guild.toml").write_text(
        """
        purses = { Quartermaster = 9000 }
        guilds = [{ name = "Porters" }]

        [[postings]]
        npc = "Quartermaster"
        title = "Rope"
        brief = "Show me some."
        checklist = [{ item = "Rope" }]
        reward = 9000
        """,
        encoding="utf-8",
    )
    found = await search(pack(tmp_path).priced("effort"), 1, 1)
    assert by_way(found)[Way.BOARD].gain == 9_000
    assert {loop.way for loop in found.too_fast} == {Way.BOARD, Way.ALL}
