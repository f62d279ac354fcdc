"""Checklists that count deeds and take goods."""

from dataclasses import replace

import pytest

from mcp_npc_tasks.readers.guild.reader import read_guilds
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.model import Target
from mcp_npc_tasks.world.names import Index
from tests.board.hall import GUILD, act, cast, denied, differences, job, listed, look, post, report
from tests.saves.editing import load, save_of
from tests.saves.test_edits import holdings
from tests.support import codes, lines, play, stage
from tests.village import village

POSTING = """
[[postings]]
npc = "Smith"
guild = "Annex"
title = "Rats"
checklist = [
    { action = "Defeat", target = "rat", count = 3 },
    { action = "talk", target = "Elder" },
]
reward = 1000
"""
ORE = {"action": "hand_in", "target": "Iron Ore", "count": 2}


def with_rats(folder, postings=POSTING):
    (folder / "guild.toml").write_text(GUILD + postings, encoding="utf-8")
    world = replace(village(), folder=folder, targets=Index([Target("Rat", ("defeat",))]))
    return replace(world, guilds=read_guilds(world))


def rats(count):
    return [{"action": "defeat", "target": "Rat", "count": count}]


async def test_deeds_count_from_the_claim(db, tmp_path):
    async with play(db, with_rats(tmp_path)) as game:
        await report(game, did=rats(5))
        await act(game, task := (await listed(game))[0], "claim")
        await report(game, did=rats(2))
        await game.ok("talk_to_npc", npc="Elder")
        assert (await look(game, task))["checklist"] == [
            rats(3)[0] | {"met": False},
            {"action": "talk", "target": "Elder", "count": 1, "met": True},
        ]
        assert await denied("rule_violation", game, task, "submit") == "objective_unmet"
        await report(game, did=rats(1))
        assert "submit" in (await game.ok("list_board", mine=True))["tasks"][0]["allowed_actions"]
        assert (await act(game, task, "submit"))["state"] == "settled"


async def test_a_load_brings_no_work_to_a_task_that_was_taken_since(sqlite_db, tmp_path):
    async with play(sqlite_db, with_rats(tmp_path)) as game:
        fresh = await save_of(game)
        await report(game, did=rats(3))
        await game.ok("talk_to_npc", npc="Elder")
        done_unasked = await save_of(game)
        await load(game, fresh)
        await act(game, task := (await listed(game))[0], "claim")
        await load(game, done_unasked)
        assert await denied("rule_violation", game, task, "submit") == "objective_unmet"
        await report(game, did=rats(3))
        await game.ok("talk_to_npc", npc="Elder")
        await load(game, await save_of(game))
        assert (await act(game, task, "submit"))["state"] == "settled"


async def test_experience_cannot_be_bought_on_the_board(sqlite_db, tmp_path):
    async with play(sqlite_db, with_rats(tmp_path)) as game:
        [ann] = await cast(game, "ann", gold=1000)
        terms = job(checklist=[ORE | {"target": "xp"}])
        refusal = await ann.refused("validation_failed", "post_board_task", **terms)
        assert codes(refusal) == ["hand_in_not_possible"]


async def test_goods_and_pay_change_hands_together_and_no_load_copies_them(db, tmp_path):
    async with play(db, with_rats(tmp_path)) as game:
        ann, bo = await cast(game, "ann", "bo", gold=1000)
        await act(bo, task := await post(ann, checklist=[ORE]), "claim")
        assert await denied("rule_violation", bo, task, "submit") == "objective_unmet"
        await report(bo, gained=lines({"Iron Ore": 3}))
        saves = [await save_of(player) for player in (ann, bo)]
        assert (await act(bo, task, "submit"))["state"] == "settled"
        for _ in range(2):
            assert await holdings(ann) == {"Iron Ore": 2}
            assert await holdings(bo) == {"gold": 1000, "Iron Ore": 1}
            await load(ann, saves[0])
            await load(bo, saves[1])
        assert await differences(game) == []


async def test_work_on_a_held_task_counts_from_a_load(db, tmp_path):
    async with play(db, with_rats(tmp_path)) as game:
        ann, bo = await cast(game, "ann", "bo")
        save = await save_of(bo)
        await report(bo, cleared=stage("Meadow") + stage("Mine"), did=rats(9))
        tasks = [await post(ann, checklist=stage("Mine") + more) for more in ([], rats(1))]
        for task in tasks:
            await act(bo, task, "claim")
        await load(bo, save)
        await report(bo, cleared=stage("Mine"), did=rats(1))
        met = [line["met"] for task in tasks for line in (await look(bo, task))["checklist"]]
        assert met == [True] * 3


async def test_a_step_that_cannot_be_done_is_refused(sqlite_db, tmp_path):
    async with play(sqlite_db, with_rats(tmp_path)) as game:
        [ann] = await cast(game, "ann")
        for changes, code in [
            ({"checklist": [ORE, {"text": "Neatly"}]}, "hand_in_not_possible"),
            ({"checklist": [ORE], "template": "contest"}, "hand_in_not_possible"),
            ({"checklist": [ORE | {"action": "juggle"}]}, "unknown_action"),
            ({"checklist": [ORE | {"action": "defeat"}]}, "unknown_target"),
            ({"checklist": [{"action": "defeat"}]}, "unclear_line"),
            ({"checklist": [{"action": "clear", "target": "Mine", "count": 2}]}, "unclear_line"),
        ]:
            reply = await ann.refused("validation_failed", "post_board_task", **job(**changes))
            assert codes(reply) == [code]
    contest = POSTING.replace('"talk", target = "Elder"', '"hand_in", target = "Bread"')
    with pytest.raises(WorldError, match="Use show instead"):
        with_rats(tmp_path, contest + 'template = "contest"')
