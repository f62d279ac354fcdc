from pathlib import Path

import pytest

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.readers.pack.starter import write_starter
from mcp_npc_tasks.world.load import load_world
from tests.support import builtin, play, publish, run_cli


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize("task_type", builtin().enabled_types)
async def test_a_new_pack_plays_at_once(tmp_path, db, task_type):
    write_starter(tmp_path)
    giver = "Nell" if task_type == "hand_in_gear" else "Warden Ash"  # who sells all the gear
    async with play(db, load_world(tmp_path), npc=giver) as game:
        context = await game.ok(
            "prepare_task_context", task_type=task_type, reward_types={"regular": ["gold"]}
        )
        assert (await publish(game, **context["suggested_draft"]))["status"] == "confirmed"


def test_it_is_named_for_its_folder_and_never_written_twice(tmp_path):
    folder = tmp_path / "new" / "Ada's 江湖"
    assert run_cli("init", folder).returncode == 0
    world = load_world(folder)
    assert (world.id.rpartition("-")[0], world.name) == ("ada-s-江湖", "Ada's 江湖")

    (folder / "items.csv").write_bytes(b"name,price\nMine,5\n")
    before = contents(folder)
    again = run_cli("init", folder)
    assert again.returncode == 1 and "nothing was written" in again.stderr
    assert contents(folder) == before


def test_every_commented_setting_works(tmp_path):
    write_starter(tmp_path)
    manifest = tmp_path / "world.toml"
    lines = manifest.read_text(encoding="utf-8").splitlines()
    live = [
        line.removeprefix("# ") if " = " in line or line.startswith("# [") else line
        for line in lines
        if "encoding" not in line
    ]
    manifest.write_text("\n".join(live), encoding="utf-8")
    assert load_world(tmp_path).difficulties.find("nightmare") == "hell"


def test_a_table_in_another_format_counts_as_a_world(tmp_path):
    (tmp_path / "Items.xlsx").write_bytes(b"mine")
    with pytest.raises(UserError, match=r"already has Items\.xlsx"):
        write_starter(tmp_path)
    assert contents(tmp_path) == {"Items.xlsx": b"mine"}


def test_a_failure_leaves_no_half_pack(tmp_path, monkeypatch):
    real_open = Path.open

    def full_disk(path, *arguments, **options):
        if path == tmp_path / "npcs.csv":
            raise OSError(28, "No space left on device")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", full_disk)
    with pytest.raises(UserError, match="No space left"):
        write_starter(tmp_path)
    assert contents(tmp_path) == {}
