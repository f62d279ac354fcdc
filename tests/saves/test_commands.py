"""The `player` commands destroy nothing that the user did not name."""

import os
import shutil
from functools import partial
from pathlib import Path

import anyio
import pytest

from mcp_npc_tasks.cli.commands import player as commands
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.world.load import load_world
from tests.board.hall import act, purse, report
from tests.support import ROOT, lines, play

PACK = ROOT / "tests/store/formats/harrow"


async def run(command, *file, **options):
    await anyio.to_thread.run_sync(partial(command, *file, **{"world": PACK} | options))


async def test_a_forgotten_or_mistyped_player_changes_no_file_and_no_player(sqlite_db, tmp_path):
    file, notes = tmp_path / "ann.json", tmp_path / "notes.txt"
    notes.write_text("Buy milk", encoding="utf-8")
    async with play(sqlite_db, load_world(PACK)) as game:
        for name in "ann", "player":
            await report(game.acting(player=name), gained=lines(gold=12))
        await run(commands.save, file, player="ann", db=sqlite_db)
        await run(commands.save, file, player="ann", db=sqlite_db)
        before = file.read_bytes(), await game.stored()
        for command, files, player, message in [
            (commands.save, [file], None, "Say whose"),
            (commands.save, [file], "Ann", "no player 'Ann'.* ann, player"),
            (commands.save, [file], "player", "is the save of ann"),
            (commands.save, [notes], "ann", "is not a save"),
            (commands.load, [file], None, "--player ann"),
            (commands.reset, [], None, "Say whose"),
            (commands.reset, [], "Ann", "no player 'Ann'"),
        ]:
            with pytest.raises(UserError, match=message):
                await run(command, *files, player=player, db=sqlite_db)
        assert (file.read_bytes(), await game.stored()) == before
    assert sorted(tmp_path.iterdir()) == [file, notes]
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600


async def test_the_only_player_needs_no_name(sqlite_db, tmp_path):
    async with play(sqlite_db, load_world(PACK)) as game:
        await report(game, gained=lines(gold=12))
        file = tmp_path / "slot.json"
        for command, gold in ((commands.save, file), 12), ((commands.reset,), 0):
            await run(*command, db=sqlite_db)
            assert await purse(game) == gold
        await run(commands.load, file, db=sqlite_db)
        assert await purse(game) == 12


async def test_saving_applies_no_edit_of_the_world(db, tmp_path):
    pack = shutil.copytree(PACK, tmp_path / "harrow")
    async with play(db, load_world(pack)) as game:
        await report(game, gained=lines(gold=12))
        await act(game, "board-1", "claim")
        for name in "guild.toml", "stages.csv":
            text = (pack / name).read_text(encoding="utf-8")
            (pack / name).write_text(text.replace("Mine", "Quarry"), encoding="utf-8")
        before = await game.stored()
        await run(commands.save, tmp_path / "slot.json", world=pack, db=db)
        assert (await game.stored(), await purse(game)) == (before, 12)


async def test_a_tilde_that_no_shell_expanded_is_the_home_folder(sqlite_db, tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    async with play(sqlite_db, load_world(PACK)) as game:
        await report(game, gained=lines(gold=12))
        await run(commands.save, Path("~/slot.json"), db=sqlite_db)
        assert (tmp_path / "slot.json").is_file()
        await report(game, gained=lines(gold=5))
        await run(commands.load, Path("~/slot.json"), db=sqlite_db)
        assert await purse(game) == 12
