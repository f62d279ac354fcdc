"""The D&D 5e SRD as a world, where NPC_TASKS_TEST_SRD names a folder with its JSON files."""

import os
import shutil
from pathlib import Path

import pytest

from mcp_npc_tasks.world.load import load_world
from tests.support import ROOT

RECIPES = ROOT / "examples/recipes"


def srd_folder(tmp_path):
    if not (source := os.environ.get("NPC_TASKS_TEST_SRD")):
        pytest.skip("NPC_TASKS_TEST_SRD does not name a copy of the 5e-database files")
    folder = tmp_path / "srd"
    folder.mkdir(exist_ok=True)
    for path in Path(source).glob("*.json"):
        shutil.copyfile(path, folder / path.name)
    shutil.copyfile(RECIPES / "srd.toml", folder / "world.toml")
    shutil.copyfile(RECIPES / "srd-wants.toml", folder / "wants.toml")
    return folder


def srd_world(tmp_path):
    return load_world(srd_folder(tmp_path))
