"""guild.toml, as designers write it."""

import re
import shutil
from dataclasses import replace

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.guild.reader import read_guilds
from mcp_npc_tasks.readers.pack import BUILTIN
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.guild import DAY, HOUR
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.step import Step
from tests.board.hall import with_guild
from tests.support import ROOT
from tests.village import VILLAGE, village


def faults(text):
    with pytest.raises(WorldError) as caught:
        with_guild(text)
    assert {fault.file for fault in caught.value.faults} == {"guild.toml"}
    return {fault.entry: fault.cause for fault in caught.value.faults}


@pytest.mark.parametrize(("language", "name"), [(Language.EN, "Guild"), (Language.ZH, "公会")])
def test_a_world_with_no_file_has_one_plain_guild(language, name):
    guilds = read_guilds(village(language))
    assert (list(guilds.named), guilds.postings, guilds.first.approval) == ([name], {}, False)
    assert guilds.ladder.rank_of(10**12) == guilds.ladder.cap_at(1)
    assert guilds.first.dispute_timeout == 7 * DAY


def test_loose_spellings_a_bom_and_windows_line_ends_change_nothing(tmp_path):
    text = """
        [purses]
        "铁匠" = 50
        [[postings]]
        npc = " smith"
        template = "Contest"
        title = "Ore"
        reward = 50
        deadline_hours = 1.5
        checklist = ["Be polite", { stage = "MINE", difficulty = "Hell" }, { item = "药水" }]
    """
    (tmp_path / "Guild.TOML").write_text(text, encoding="utf-8-sig", newline="\r\n")
    [posting] = read_guilds(replace(VILLAGE, folder=tmp_path)).postings.values()
    assert (posting.npc, posting.terms.template, posting.span) == ("Smith", "contest", 1.5 * HOUR)
    assert posting.terms.checklist == (
        "Be polite",
        Step("clear", "Mine", difficulty=Difficulty.HELL),
        Step("show", "Potion"),
    )


def test_every_fault_is_named_at_once():
    found = faults("""
        colour = "red"
        rarities = [{ name = "a", from_level = 2 }, { name = "b" }, { name = "A", from_reward = 9 }]
        guilds = [
            { name = "Hall", approval = true },
            { name = "Annex", lead = "Eldar", lead_player = "ann" },
            { name = "Shed", review_hour = 3, dispute_timeout_days = true },
        ]
        purses = { Smith = 10, Nobody = 5 }
        [[postings]]
        npc = "Smith"
        guild = "Hal"
        title = "Ore"
        reward = 11
        checklist = [{ stage = "Mime" }, { stage = "Mine", difficulty = "hard" }, { count = 2 }]
        [[postings]]
        npc = "Smith"
        title = "Ore"
        reward = 1
        checklist = ["Dig"]
        [[postings]]
        npc = "Smith"
        reward = 0
        checklist = []
    """)
    expected = {
        "colour": "no such setting",
        "rarities.1": "every reward and level",
        "rarities.2.from_reward": "higher",
        "rarities.3.name": "another rarity",
        "guilds.1.approval": "nobody could approve",
        "guilds.2": "one lead",
        "guilds.2.lead": "'Elder'",
        "guilds.3.review_hour": "review_hours",
        "guilds.3.dispute_timeout_days": "write a number",
        "purses.Nobody": "no NPC",
        "postings.1.guild": "'Hall'",
        "postings.1.reward": "Smith has 10",
        "postings.1.checklist.1": "Mine",
        "postings.1.checklist.2.difficulty": "easy, adventure",
        "postings.1.checklist.3": "exactly one of",
        "postings.2.title": "another of this title",
        "postings.3.title": "needed",
        "postings.3.reward": "greater than or equal to 1",
        "postings.3.checklist": "at least 1",
    }
    assert found.keys() == expected.keys()
    for entry, words in expected.items():
        assert words in found[entry], entry


def test_a_file_of_the_wrong_form_says_how_to_write_it():
    assert "not TOML" in faults("name = “Hall”")[""]
    assert "[[guilds]]" in faults('[guilds]\nname = "Hall"')["guilds"]


def test_the_file_in_the_manual_loads(tmp_path):
    manual = (ROOT / "docs" / "board.md").read_text(encoding="utf-8")
    [sample] = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    folder = shutil.copytree(BUILTIN, tmp_path / "world")
    (folder / "guild.toml").write_text(sample, encoding="utf-8")
    assert len(load_world(folder).guilds.postings) == 1
