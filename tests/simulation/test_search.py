from dataclasses import replace
from fractions import Fraction

import pytest

from mcp_npc_tasks.apps.simulation.day import play
from mcp_npc_tasks.apps.simulation.records import Findings, Plan, Source
from mcp_npc_tasks.apps.simulation.report import render
from mcp_npc_tasks.apps.simulation.search import investigate, search
from mcp_npc_tasks.quests.pay import effort
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.settings import Limits
from tests.harrow import harrow
from tests.simulation.packs import pack
from tests.support import SHIPPED

NPCS = "name,shop\nAnn,Ruby\nBo,\n"


def village():
    """The pack that `init` makes, with the daily limits off."""
    world, no_limits = load_world(SHIPPED["init"]), Limits(daily_value_of="clear_stage")
    return replace(world, settings=world.settings.model_copy(update={"limits": no_limits}))


async def page_of(world, findings):
    return render(world, Plan(1, 1, 1), await play(world, Plan(1, 1, 1), lambda: None), findings)


async def test_nothing_pays_twice_the_usual_offer_for_a_win_or_a_stage_quest_for_no_work():
    found = await search(village(), 1, 1)
    assert not found.is_too_much and 0 < found.day.gains.total() < found.day.stage_pay
    for win in found.wins:
        usual = win.best_offer / 1.25  # the middle of the range, where suggestions lie
        assert usual < win.gain <= 2 * usual and 0 < win.levels <= 1


async def test_quests_stacked_on_one_win_are_found_without_that_guard(monkeypatch):
    monkeypatch.setattr(effort, "room_beside", lambda *_: None)
    win = (await search(village(), 1, 1)).wins[0]
    assert win.is_too_much and win.gain > 4 * win.best_offer and len(win.taken) > 3


async def test_goods_sold_under_a_token_deed_are_found_without_that_guard(monkeypatch):
    def free_of_the_cap(world, reach, affinity, claims, terms, priced=effort.pay_for):
        if not effort.has_work(terms):
            return priced(world, reach, affinity, claims, terms)
        with monkeypatch.context() as patch:
            patch.setattr(effort, "errand_room", lambda *_: 10**9)
            return priced(world, reach, affinity, claims, terms)

    monkeypatch.setattr("mcp_npc_tasks.quests.offers.situation.pay_for", free_of_the_cap)
    win = (await search(harrow(budget="low = 100"), 1, 1)).wins[0]
    assert win.is_too_much and "hand in" in win.taken[0]


async def test_many_levels_for_one_challenge_are_found_without_that_guard(monkeypatch):
    monkeypatch.setattr(effort, "_xp_left", lambda *_: None)
    win = (await search(village(), 1, 1)).wins[-1]
    assert win.is_too_much and win.levels > 10 and win.gain <= 1.6 * win.best_offer


@pytest.mark.parametrize(("figure", "verdict"), [(6, "That is enough."), (0.8, None)])
async def test_a_loose_cap_on_errands_is_named_and_a_lower_one_tried_in_every_chapter(
    tmp_path, figure, verdict
):
    (tmp_path / "npcs.csv").write_text(NPCS, encoding="utf-8")
    chapters = "[[chapters]]\n[[chapters]]\nmin_level = 5\n"
    world = pack(tmp_path, "Ruby,4000\n", f"{chapters}[effort]\nerrands_a_day = {figure}")
    findings = await investigate(world, 1)
    assert findings.all_clear == (verdict is None)
    if verdict:
        assert findings.errands_a_day == Fraction(4, 5)
        assert [found.chapter for found in findings.with_that] == [1, 2]
        page = await page_of(world, findings)
        assert "under [effort], set errands_a_day = 0.8. It is 6 now." in page and verdict in page


@pytest.mark.parametrize(("hours", "gain", "is_too_much"), [(1, 2400, True), (24, 100, False)])
async def test_a_posting_counts_each_time_that_it_comes_back(tmp_path, hours, gain, is_too_much):
    (tmp_path / "guild.toml").write_text(
        f"""
        purses = {{ Quartermaster = 9000 }}
        guilds = [{{ name = "Porters" }}]

        [[postings]]
        npc = "Quartermaster"
        title = "A look at some rope"
        brief = "Show me some."
        checklist = [{{ item = "Rope" }}]
        reward = 100
        repeat_after_hours = {hours}
        """,
        encoding="utf-8",
    )
    world = pack(tmp_path)
    found = await search(world, 1, 1)
    assert found.day.gains[Source("posting", "A look at some rope")] == gain
    assert found.is_too_much == is_too_much
    page = await page_of(world, Findings([found]))
    assert "A look at some rope" in page and ("repeat_after_hours" in page) == is_too_much


async def test_a_written_quest_that_repeats_on_the_tables_clock_never_stops(tmp_path):
    (tmp_path / "table.toml").touch()
    (tmp_path / "quests.toml").write_text(
        """
        [quests.hello]
        giver = "Quartermaster"
        title = "Say hello"
        offer = "Come by."
        says = "Hello."
        repeat = 600
        rewards = { gold = 3 }
        """,
        encoding="utf-8",
    )
    found = await search(pack(tmp_path), 1, 1)
    assert found.is_too_much and found.day.endless == {Source("written", "Say hello")}
