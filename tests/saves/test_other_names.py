"""Postings, and the names of table.toml, follow a rename or are reported."""

import pytest

from mcp_npc_tasks.saves.edits import foresee
from tests.board.hall import GUILD, act, listed, purse, report, with_guild
from tests.saves.editing import load, save_of
from tests.support import play, stage
from tests.table.seating import TABLE, at_table, world_with

CAVE_JOB = """
[[postings]]
npc = "Smith"
guild = "Annex"
checklist = [{ stage = "Mine" }]
reward = 1000
repeat_after_hours = false
"""


async def foreseen(game, world):
    return " ".join((await game.engine.database.read(lambda tx: foresee(tx, world))).lines())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", 'title = "Cave Job"'),
        ("", 'title = "Pit work"\naliases = ["Cave job"]'),
        ('id = "cave"', 'title = "Pit work"\nid = "cave"'),
    ],
)
async def test_a_retitled_posting_is_not_paid_again(db, old, new):
    after = with_guild(GUILD + CAVE_JOB + new)
    async with play(db, with_guild(f'{GUILD}{CAVE_JOB}title = "Cave job"\n{old}')) as game:
        [task] = await listed(game)
        await act(game, task, "claim")
        await report(game, cleared=stage("Mine"))
        await act(game, task, "submit")
        assert "Carried over: posting 'Smith: Cave job' to" in await foreseen(game, after)
    async with play(db, after) as game:
        assert (await listed(game), await purse(game)) == ([], 1000)


def renamed(*, with_aliases):
    text = TABLE.replace('["stealth", "lore", "swim"]', "{ stealth = [], lore = [], swim = [] }")
    text = text.replace("stealth", "sneak").replace("Ford", "Shallows")
    if with_aliases:
        text = text.replace("sneak = []", 'sneak = ["stealth"]')
        text = text.replace("Shallows = {", 'Shallows = { aliases = ["Ford"],')
    return world_with(table=text)


async def test_a_skill_keeps_its_value_and_a_place_its_visitors(db):
    async with at_table(db) as game:
        skills = [{"name": "stealth", "value": 80}]
        await game.host.ok("set_character_sheet", skills=skills, place="Ford")
        state, save = await game.ok("get_table_state"), await save_of(game)
        stranded = await foreseen(game, renamed(with_aliases=False))
        assert all(word in stranded for word in ("Stranded", "skill 'stealth'", "place 'Ford'"))
        carried = await foreseen(game, renamed(with_aliases=True))
        assert "skill 'stealth' to 'sneak'" in carried and "place 'Ford' to 'Shallows'" in carried
    wanted = repr(state).replace("stealth", "sneak").replace("Ford", "Shallows")
    async with at_table(db, renamed(with_aliases=True)) as game:
        assert repr(await game.ok("get_table_state")) == wanted
        await load(game, save)
        assert repr(await game.ok("get_table_state")) == wanted
