"""Packs with no `id`, in folders of one name."""

import shutil

import pytest

from mcp_npc_tasks.engine.assembly import open_engine
from mcp_npc_tasks.engine.games import game_location
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.store.connect import default_location
from mcp_npc_tasks.world.load import load_world

SEA, SPACE = "Rope,Lamp,Oar,Net", "Laser,Fuel,Chip,Suit"


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "mcp_npc_tasks.store.connect.user_data_path", lambda *_, **__: tmp_path / "saved"
    )
    monkeypatch.setenv("USERPROFILE", str(tmp_path))


def pack(parent, items):
    (folder := parent / "data").mkdir(parents=True, exist_ok=True)
    rows = "".join(f"{name},5\n" for name in items.split(","))
    (folder / "items.csv").write_text(f"name,price\n{rows}", encoding="utf-8")
    return folder


async def played(folder, db=None):
    async with open_engine(folder, db, background=False):
        return game_location(load_world(folder))


async def test_each_keeps_its_own_game_however_it_is_edited(tmp_path):
    sea, space = await played(pack(tmp_path / "a", SEA)), await played(pack(tmp_path / "b", SPACE))
    assert sea == default_location("data") != space
    assert await played(pack(tmp_path / "b", SEA)) == space
    assert await played(pack(tmp_path / "a", "Cake")) == sea


async def test_a_moved_pack_finds_its_game_and_another_does_not_take_it(tmp_path):
    sea = await played(pack(tmp_path / "a", SEA))
    shutil.move(tmp_path / "a", tmp_path / "海")
    assert await played(pack(tmp_path / "b", SPACE)) != sea
    assert await played(pack(tmp_path / "海", f"{SEA},Sail")) == sea


async def test_a_named_database_refuses_an_unrelated_pack_until_it_has_the_id(tmp_path, db):
    await played(pack(tmp_path / "a", SEA), db)
    await played(pack(tmp_path / "copy", SEA), db)
    with pytest.raises(UserError, match='id = "data"'):
        await played(space := pack(tmp_path / "b", SPACE), db)
    (space / "world.toml").write_text('id = "data"', encoding="utf-8")
    await played(space, db)
