"""What check says of quests.toml: its faults, the search, the graph and an edit in play."""

import re

import pytest
from anyio import to_thread
from typer.testing import CliRunner

from mcp_npc_tasks.apps.plot import search
from mcp_npc_tasks.cli import build_app
from mcp_npc_tasks.world.load import load_world
from tests.written.walking import SHAPES, pack, walking

OWN = (SHAPES / "quests.toml").read_text(encoding="utf-8")


def check(*arguments):
    result = CliRunner().invoke(build_app(["check"]), ["check", *map(str, arguments)])
    return result.exit_code, result.stdout + str(result.exception or "")


def quest(id, *keys):
    return "\n".join([f"[quests.{id}]", 'giver = "Mara"\ntitle = "T"\noffer = "O"', *keys, ""])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('[[quests]]\ngiver = "Mara"', r"\[quests.ring\]"),
        ('[quests.a]\ngiver = "Mara"', "quests.a.title: this key is needed"),
        (quest("a", "reward = { gold = 1 }"), "quests.a.reward.*'rewards'"),
        (quest("a", "repeat = true"), "quests.a.repeat"),
        (quest("a", 'next = "b"'), "quests.a.next: there is no written quest 'b'"),
        (quest("a", 'when = { ended = "a.won" }'), "the endings of a are done"),
        (quest("a", 'steps = [{ action = "defeat", target = "Rats" }]'), "steps.1.target.*'Rat'"),
        (quest("a", 'says = "x"', "[quests.a.endings.b]"), "move the key into each ending"),
        (quest("a", "[quests.a.endings.failed]", "cost = { gold = 1 }"), "never chooses"),
        (quest("a", "cost = { xp = 1 }"), "earned and never spent"),
        (quest("a", 'game_facts = ["x"]'), "belongs at the top"),
        (quest("a") + quest("A"), "also means"),
        (quest('"a.b"'), "cannot be an id"),
        (quest("a", "facts = { x = 1 }") + quest("b", "facts = { X = 1 }"), "spell both alike"),
        ("[present.Mara]\nwhen = { affinity = 5 }", "test a fact instead"),
        (
            quest("a", "facts = { trust = 1 }", "unless = { facts = { trst = 1 } }"),
            "'trst'.*'trust'",
        ),
        (
            quest("a", 'when = { ended = "b" }') + quest("b", 'when = { ended = "a" }'),
            "quests.b: no",
        ),
        (quest("a", "when = { level = 5 }", "unless = { level = 3 }"), "quests.a: no player"),
        (
            quest("a", "when = { holds = { gold = 9 } }", "unless = { holds = { gold = 5 } }"),
            "a: no",
        ),
        (quest("a", 'when = { after = "Barrow" }', "unless = { chapter = 2 }"), "quests.a: no"),
        (quest("a", "[quests.a.endings.expired]"), "has no deadline_minutes"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, text, fault):
    code, report = check(pack(tmp_path, quests=text))
    assert code == 1
    assert re.search(fault, report), report


def test_a_repeating_quest_reaches_any_figure_and_a_games_fact_any_value(tmp_path):
    text = 'game_facts = "moon"\n' + quest("a", "repeat = 60", "facts = { fame = 7 }")
    text += quest("b", "when = { facts = { fame = 500, moon = 3 }, facts_below = { moon = 4 } }")
    assert "Every written quest and ending can be reached." in check(pack(tmp_path, quests=text))[1]
    assert "quests.b: no player" in check(pack(tmp_path, quests=text.replace("= 4", "= 3")))[1]


def test_waiting_too_long_or_going_on_too_soon_can_be_a_dead_end(tmp_path):
    text = quest("a") + quest("b", "unless = { waited = { a = 60 }, chapter = 2 }")
    story = '[ending]\ntext = "End"\nwhen = { ended = "b" }'
    code, report = check(pack(tmp_path, quests=text, story=story))
    assert code == 1
    assert re.findall("the shortest path is (.*)", report) == [
        "reach chapter 2",
        "a.done > wait 60 minutes after a",
    ]


def test_a_search_that_is_cut_off_warns_and_claims_no_proof(monkeypatch):
    monkeypatch.setattr(search, "MOST_SECONDS", 0)
    code, report = check(SHAPES)
    assert code == 0
    assert "the search was cut off, and proves nothing about" in report
    assert "can be reached" not in report


def test_a_toml_file_that_is_not_read_is_named(tmp_path):
    code, report = check(pack(tmp_path, quest=OWN))
    assert code == 0
    assert "quest.toml: this file is not read (nearest: 'quests')" in report


def test_the_graph_shows_what_opens_what_and_text_stays_text(tmp_path):
    title = r"""'"] --> x; <b>`%%{init}%% 戒'"""
    folder = pack(tmp_path / "pack", quests=OWN.replace('"After her"', title))
    chart = tmp_path / "plot.mmd"
    assert check(folder, "--graph", chart)[0] == 0
    first, *rest = chart.read_text(encoding="utf-8").splitlines()
    words = r'"(?:[\w ,.\']|#\d+;)*"'
    node, edge = (
        rf"n\d+[\[({{/]+{words}[\])}}/]+",
        rf"n\d+ (-->|==>|-\.->|-\.-x)(\|{words}\|)? n\d+",
    )
    assert first == "flowchart LR"
    assert [line for line in rest if not re.fullmatch(rf"    ({node}|{edge})", line)] == []
    told, quarrel = (
        next(re.search(r"n\d+", line)[0] for line in rest if name in line)
        for name in ("ring.told", "戒")
    )
    assert f'    {told} ==>|"next"| {quarrel}' in rest

    assert "Name a new file" in check(folder, "--graph", folder / "quests.toml")[1]
    assert (folder / "quests.toml").read_text(encoding="utf-8").startswith("game_facts")


async def test_it_says_what_an_edit_means_for_players(db, tmp_path):
    async with walking(db, load_world(SHAPES)) as walker:
        await walker.end("ring.returned")
        for id in ("bandit", "permit", "first_test"):
            await walker.answer(id)
    same = await to_thread.run_sync(check, SHAPES, "--db", db)
    assert same[1].endswith("Nothing is renamed or stranded.\n")

    text = OWN.replace("gold = 60", "gold = 1").replace("trusted", "liked")
    text = text.replace("quests.ring", "quests.band").replace('"ring.', '"band.')
    folder = pack(tmp_path, quests=text.replace("quests.permit", "quests.pass"))
    code, report = await to_thread.run_sync(check, folder, "--db", db)
    assert code == 0
    assert report.split("In the database:\n")[1].splitlines() == [
        "quest-2 of player keeps the terms that it was taken on: bandit is changed.",
        "quest-3 of player keeps the terms that it was taken on: permit is removed.",
        "The ending ring.returned (players: 1) is kept, and opens nothing. "
        "Under another id, the quest is offered to them again.",
        "The fact trusted (players: 1) is kept, and nothing reads it.",
    ]
