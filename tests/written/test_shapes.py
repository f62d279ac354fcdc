"""Each shape of quest, and the shipped stories, played to their endings."""

import re
from collections import Counter

import pytest

from mcp_npc_tasks.apps.plot.proof import prove
from mcp_npc_tasks.readers.pack.starter import write_starter
from mcp_npc_tasks.world.load import load_world
from tests.cli.test_check import check
from tests.support import ROOT, builtin, stage
from tests.written.walking import SHAPES, walking

WORLD = load_world(SHAPES)
# What comes before each ending. One that is not listed needs nothing.
BEFORE = {
    "quarrel": ["ring.told"],
    "second_test": ["first_test"],
    "third_test": ["first_test", "second_test"],
    "potion": ["first_test"],
    "crossing": ["bandit.joined"],
    "permit.vouched": ["rats"],
}


async def holdings(walker):
    journal = await walker.game.ok("get_journal")
    items = {line["item_name"]: line["count"] for line in journal["inventory"]}
    return +Counter(items | {name: journal["purse"][name] for name in ("gold", "xp")})


@pytest.mark.parametrize("by", ["tools", "buttons"])
async def test_every_ending_of_every_shape_pays_and_does_what_is_written(sqlite_db, by):
    async with walking(sqlite_db, WORLD, by) as first:
        for quest, ending in WORLD.written.endings():
            name = f"{quest.id}.{ending.id}"
            walker = first.as_player(name)
            await walker.wait(0)
            for earlier in BEFORE.get(name) or BEFORE.get(quest.id, ()):
                await walker.end(earlier)
            if quest.id == "potion":
                await walker.wait(599)
                assert "can_offer" not in await walker.game.ok("talk_to_npc", npc="Hedda")
                await walker.wait(1)
            if quest.id == "wight":
                await walker.state(chapter=2, facts=[{"name": "moon", "value": 1}])
            held, facts = await holdings(walker), (await walker.state())["facts"]

            reply = await walker.end(name)

            state = await walker.state()
            assert name in state["ended"]
            assert state["facts"] == facts | ending.facts_after(facts)
            pay = Counter(ending.rewards) + Counter(next(iter(ending.reward_choices), {}))
            assert await holdings(walker) == held + pay, name
            if ending.is_chosen:
                assert ending.says in str(reply)
            if ending.next:
                assert await walker.task_id(ending.next)


async def test_helping_one_side_closes_the_others_quest(sqlite_db):
    async with walking(sqlite_db, WORLD) as walker:
        await walker.end("bandit.joined")
        assert "can_offer" in await walker.game.ok("talk_to_npc", npc="Rook")
        await walker.end("rats")
        assert "can_offer" not in await walker.game.ok("talk_to_npc", npc="Rook")


@pytest.mark.parametrize(
    ("choices", "told"),
    [
        (["ledger.watch", "bail.paid", "oars", "harbour.watch"], "watch"),
        (["ledger.burned", "colours", "harbour.wreckers"], "wreckers"),
        (["harbour.nobody"], "ending"),
    ],
)
async def test_lowwaters_ending_follows_from_the_players_choices(sqlite_db, choices, told):
    async with walking(sqlite_db, builtin()) as walker:
        await walker.state(chapter=5, level=30)
        for choice in choices:
            await walker.end(choice)
            is_jailed = "Vesper Crake" in (await walker.state()).get("absent", ())
            assert is_jailed == (choice == "ledger.watch")
        last = await walker.report(cleared=stage("Race of the First Wave"))
        assert last["story"] == next(e.text for e in builtin().story.endings if e.id == told)


@pytest.mark.parametrize("folder", [None, ROOT / "examples/worlds/qingshi", SHAPES])
def test_nobody_gets_stuck_in_a_world_that_we_ship(folder):
    world = load_world(folder)
    proof = prove(world)
    assert world.written.quests
    assert (proof.faults, proof.warnings) == ([], [])


async def test_the_manuals_first_quest_and_the_starters_own_play_to_each_ending(
    sqlite_db, tmp_path
):
    folder = tmp_path / "my-world"
    assert write_starter(folder)
    page = (ROOT / "docs/written-quests.md").read_text(encoding="utf-8")
    own = (folder / "quests.toml").read_text(encoding="utf-8")
    code, report = check(folder, quests_toml=own + re.search(r"```toml\n(.*?)```", page, re.S)[1])
    assert code == 0, report
    async with walking(sqlite_db, load_world(folder), "buttons") as first:
        for name in ("loaf.warned", "loaf.reported", "locket.returned", "locket.shown"):
            await (walker := first.as_player(name)).end(name)
            assert (await walker.state())["ended"] == [name]
