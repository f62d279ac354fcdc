"""Reading table.toml."""

import re
import shutil
from dataclasses import replace

import pytest

from mcp_npc_tasks.readers.pack import BUILTIN
from mcp_npc_tasks.readers.pack.budget import budget_faults
from mcp_npc_tasks.readers.pack.reader import inspect_pack
from mcp_npc_tasks.readers.ruleset import document
from mcp_npc_tasks.readers.ruleset.reader import read_ruleset
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.ruleset.scene import Scene, is_closed, is_cut, pass_time
from tests.support import ROOT, builtin, run_cli
from tests.village import VILLAGE

FEN = ROOT / "examples/worlds/hollow-fen"
MANUAL = ROOT / "docs/table.md"
LEAST = 'attributes = ["might"]\nplayer.attributes.might = 12\n'


@pytest.fixture
def read(tmp_path):
    def reading(text, name="table.toml", encoding="utf-8", world=VILLAGE):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_ruleset(replace(world, folder=tmp_path))

    return reading


@pytest.fixture
def faults(read):
    def listing(text, **options):
        with pytest.raises(WorldError) as caught:
            read(text, **options)
        assert {fault.file for fault in caught.value.faults} == {"table.toml"}
        return {fault.entry: fault.cause for fault in caught.value.faults}

    return listing


def test_no_file_is_no_ruleset(tmp_path):
    assert read_ruleset(replace(VILLAGE, folder=tmp_path)) is None


def test_two_lines_are_enough(read):
    rules = read(LEAST + "d20.dc_table.hard = 18")
    assert (rules.dice_system, rules.attempts.attribute) == ("d20", "might")
    assert rules.d20.dc_table == {"easy": 10, "normal": 15, "hard": 18}
    assert rules.units.find("金币").rate == 1


def test_a_file_as_people_type_and_save_it(read):
    text = (
        'dice_system = "D100"\r\nstart = { day = 2, time = 06:30:00 }\r\n'
        'attributes = "力量、敏捷"\r\n'
        'player = { attributes = { "力量" = "50", "敏捷" = 60 }, armor = 2, '
        'place = "old  mine" }\r\n'
        'places."Old Mine" = { npcs = "铁匠", stages = "mine; deep mine" }\r\n'
        'events.dawn = { day = 3, time = "６：００", label = "天亮了" }\r\n'
    )
    rules = read(text, "Table.TOML", "utf-8-sig")
    sheet = rules.starting_sheet
    assert (rules.dice_system, rules.start, rules.events[0].due) == ("d100", 1830, 3240)
    assert (sheet.attributes, sheet.armour, sheet.place) == (
        {"力量": 50, "敏捷": 60},
        2,
        "Old Mine",
    )
    assert rules.stage_places == {"Mine": "Old Mine", "Deep Mine": "Old Mine"}
    assert rules.npcs["Smith"].place == "Old Mine"


def test_one_reading_names_every_fault(faults):
    found = faults(
        """
        dice_sistem = "d20"
        skills = ["stealth", "STR"]
        currency_units = { gold = 100 }
        attempts = { failure_minutes = 0 }
        d100 = { stat_checks = ["luck"] }
        player = { attributes = { str = 9 }, skills = { stelth = 20 }, level = 3, place = "Grene" }
        places.Green = { links = ["Hils"], stages = ["Mine"], npcs = ["Smyth", "Elder"] }
        places.Hills = { stages = ["Mine"], npcs = ["Elder"], aliases = ["green"] }
        [events.x]
        day = 1
        label = "X"
        effects = [{ close_link = ["Green", "Hills"] }, { move = "Eldar", to = "Green" }]
        """
    )
    expected = {
        "dice_sistem": "'dice_system'",
        "skills.STR": "also means attributes.str",
        "currency_units.gold": "it is worth 1",
        "attempts.failure_minutes": "greater than or equal to 1",
        "d100.stat_checks": "no stat 'luck'",
        "player.attributes": "dex, con, int, wis, cha",
        "player.skills": "nearest: 'stealth'",
        "player.level": "--level",
        "player.place": "nearest: 'Green'",
        "places.Green.links": "nearest: 'Hills'",
        "places.Green.npcs": "nearest: 'Smith'",
        "places.Hills": "also means places.Green",
        "places.Hills.stages": "is at 'Green' too",
        "places.Hills.npcs": "is at 'Green' too",
        "events.x.effects.1": "no link joins",
        "events.x.effects.2": "nearest: 'Elder'",
    }
    assert found.keys() == expected.keys()
    assert {key: found[key] for key, words in expected.items() if words not in found[key]} == {}


@pytest.mark.parametrize(
    ("text", "entry", "words"),
    [
        ("places = [", "", "not TOML"),
        ('start.time = "25:00"', "start.time", "no time of day"),
        ('player.place = "A"\nplaces.A.closed = "maybe"', "places.A.closed", "does not fit"),
        ('places.A.name = "A"', "places.A.name", "no such setting"),
        ('[skills]\ndice_system = "d100"', "skills.dice_system", "above the first [section]"),
        ('[d20]\ndice_system = "d100"', "d20.dice_system", "above the first [section]"),
        ('d20.defence_attribute = "dex"', "d20.defence_attribute", "no attribute 'dex'"),
        ("d100.idea_roll = true", "d100.idea_attribute", "no attribute 'int'"),
        ('npcs = { Smith = {}, "铁匠" = {} }', "npcs.铁匠", "two sheets"),
        ('[[events]]\nday = 1\nlabel = "X"', "events", "[events.NAME]"),
        (
            'events.x = { day = 1, label = "X", effects = [{}] }',
            "events.x.effects.1",
            "give one of",
        ),
    ],
)
def test_a_fault_is_named_once_and_causes_no_others(faults, text, entry, words):
    found = faults(LEAST + text)
    assert list(found) == [entry] and words in found[entry]


def test_another_encoding_is_refused_with_the_way_out(faults):
    assert "save it as UTF-8" in faults(LEAST + 'skills = ["潜行"]', encoding="gbk")[""]


@pytest.mark.parametrize("table", ["items.csv", "stages.csv", "npcs.csv"])
@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (
            lambda text: text.replace("price", "pirce", 1).replace("name", "nmae", 1).encode(),
            "nmae",
        ),
        (lambda text: (text + "Café").encode("cp1252", "replace"), "not utf-8"),
    ],
    ids=["heading", "cp1252"],
)
def test_a_table_that_cannot_be_read_leaves_no_reference_dangling(tmp_path, table, damage, words):
    folder = shutil.copytree(BUILTIN, tmp_path / "world")
    (folder / table).write_bytes(damage((folder / table).read_text(encoding="utf-8-sig")))
    with pytest.raises(WorldError) as refusal:
        inspect_pack(folder)
    found = refusal.value.faults
    assert {fault.file for fault in found} == {table} and words in str(found)


def test_check_covers_the_file(tmp_path):
    folder = shutil.copytree(FEN, tmp_path / "fen")
    with (folder / "table.toml").open("a", encoding="utf-8") as file:
        file.write('[places.Mill]\nlinks = ["Vilage"]\n')
    result = run_cli("check", folder)
    assert result.returncode == 1
    assert "table.toml: places.Mill.links: there is no place 'Vilage'" in result.stdout


@pytest.mark.parametrize("folder", [None, FEN], ids=["built-in", "hollow-fen"])
def test_a_shipped_world_stays_playable_through_all_its_events(folder):
    world = load_world(folder)
    rules = world.ruleset
    assert [*world.warnings, *budget_faults(world)] == []
    assert set(rules.stage_places) == set(world.stages)
    assert all(rules.npcs[name].place for name in world.npcs)
    scene, events = pass_time(rules, Scene(rules.start), rules.events[-1].due, ())
    assert {event.result for event in events} == {"fired"}
    reached = {rules.starting_sheet.place}
    for _ in rules.places:
        walkable = (ends for ends in rules.links if not is_cut(rules, scene, ends))
        reached = reached.union(*(ends for ends in walkable if reached & set(ends)))
    assert {place for place in reached if not is_closed(rules, scene, place)} == set(rules.places)


def test_the_manual_names_every_key_and_its_example_reads(read):
    manual = MANUAL.read_text(encoding="utf-8")
    models = [m for m in vars(document).values() if hasattr(m, "model_fields")]
    assert document.EventEntry in models
    keys = {key for model in models for key in model.model_fields}
    assert sorted(key for key in keys if not re.search(rf"`\[?{key}[`\].]", manual)) == []
    [example] = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert read(example, world=builtin()).events
