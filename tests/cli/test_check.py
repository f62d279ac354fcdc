from typer.testing import CliRunner

from mcp_npc_tasks.cli import build_app
from mcp_npc_tasks.readers.pack import BUILTIN
from tests.support import ROOT, run_cli
from tests.world.cfn import miniature


def check(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text, encoding="utf-8")
    result = CliRunner().invoke(
        build_app(["check"]), ["check", str(folder)], catch_exceptions=False
    )
    return result.exit_code, result.stdout


def test_it_shows_what_each_npc_can_offer_in_each_chapter(tmp_path):
    code, report = check(
        tmp_path,
        world_toml="[task_types]\nclean_up.enabled = false",
        items_csv="name,price\nRope,100\n",
        stages_csv="name,chapter,difficulties,loot\nYard,2,easy; hell:9,Rope\nPeak,3,,\n",
        npcs_csv="name,spar_stage\nBo,\nAda,Yard\n",
    )
    assert code == 0
    assert "has no faults: 3 items, 2 stages, 2 NPCs, 3 chapters." in report
    assert "A quest for the easiest stage pays " in report
    assert "has no table.toml, so a model cannot play its stages" in report
    assert report.splitlines()[-8:] == [
        "Bo",
        "  1: greet, deliver_message",
        "  2: all but clean_up, spar, hand_in_gear, hold_item (challenge*)",
        "  3: all but clean_up, spar, hand_in_gear, hold_item",
        "Ada",
        "  1: greet, deliver_message",
        "  2: all but clean_up, hand_in_gear, hold_item (challenge*)",
        "  3: all but clean_up, hand_in_gear, hold_item",
    ]


def test_it_lists_every_fault_of_every_kind_at_once(tmp_path):
    code, report = check(
        tmp_path,
        world_toml="[budget]\nhigh = 9",
        items_csv="name,price,icon\n" + "Rope,100,\n" * 31,
        stages_csv="name,after,loot\nMill,Mill,Roep\n",
    )
    assert code == 1
    for line in [
        "1 warning:\n  items.csv: row 1: the column 'icon' is not read",
        "33 faults:",
        "items.csv: row 32: name: 'Rope' is a duplicate of row 2",
        "stages.csv: row 2: loot: there is no item 'Roep' (nearest: 'Rope'",
        "stages.csv: row 2: unreachable, in a cycle",
        "world.toml: budget: no reward item can meet it",
    ]:
        assert line in report


def test_a_folder_that_is_not_there(tmp_path):
    code, report = check(tmp_path / "nowhere")
    assert code == 1 and "nowhere: this is not a folder" in report


def test_the_built_in_world_offers_every_type_from_the_start():
    code, report = check(BUILTIN)
    assert code == 0 and "Captain Marrow\n  1-5: all\nOdo Finch\n  1-5: all but spar\n" in report


def test_a_game_folder(tmp_path):
    miniature.build(tmp_path)
    code, report = check(tmp_path)
    assert code == 0 and "7 chapters" in report and "切磋" in report


def test_the_chinese_example_through_the_real_command():
    result = run_cli("check", ROOT / "examples/worlds/qingshi")
    assert result.returncode == 0 and "阿橹\n  1-2: all but 切磋" in result.stdout


def test_it_names_the_items_that_have_no_source(tmp_path):
    code, report = check(
        tmp_path,
        items_csv="name,price\nRope,100\nLamp,100\nRelic,100\n",
        stages_csv="name,loot\nYard,Rope\n",
        npcs_csv="name,shop\nBo,Lamp\n",
    )
    assert code == 0 and "No shop sells and no stage drops 1 item: Relic.\n" in report


def test_the_servers_database_variable_is_not_for_check(tmp_path, monkeypatch):
    monkeypatch.setenv("NPC_TASKS_DB", str(tmp_path / "not yet.sqlite"))
    assert run_cli("check", BUILTIN).returncode == 0


def test_naming_world_toml_checks_all_that_naming_its_folder_does(tmp_path):
    files = {"items_csv": "name,price\nRope,100\n", "lines_toml": '[Nobody]\ngreet = "Hello."'}
    code, report = check(tmp_path, world_toml="", **files)
    assert code == 1 and "lines.toml: Nobody" in report
    assert check(tmp_path / "world.toml") == (code, report)
