"""A game in a language that we do not ship, added with one PO file."""

import re
import shutil

import pytest

from mcp_npc_tasks.cli.commands import check, translate
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.locale.po import entries
from mcp_npc_tasks.readers.pack.starter import write_starter
from mcp_npc_tasks.world.load import load_world
from tests.language.pseudo import greek, write_pack
from tests.support import lines, play, run_cli

TOOLSETS = ("quests", "table", "converse")
READ_BY_PLAYERS = {"speech", "label", "title", "description", "draft_summary", "goal", "name"}
READ_BY_PLAYERS |= {"npc", "finish_npc", "target", "item_name", "chapter_name", "affinity_level"}
READ_BY_PLAYERS |= {"persona", "place", "message", "text", "stage", "story", "why"}
LOTS = ("{count:,} lot of {item}", "{count:,} lots of {item}")
POLISH = f"""
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

# Said by any NPC.
msgid "As you wish."
msgstr "Jak sobie życzysz."

msgctxt "name"
msgid "Flour"
msgstr "Mąka"

msgid "{LOTS[0]}"
msgid_plural "{LOTS[1]}"
msgstr[0] "{{item}}, jedna porcja"
msgstr[1] "{{item}}, {{count}} porcje"
msgstr[2] "{{item}}, {{count}} porcji"
"""


@pytest.fixture(scope="module")
def in_greek(tmp_path_factory):
    return write_pack(tmp_path_factory.mktemp("greek") / "mill")


@pytest.fixture
def pack(tmp_path):
    write_starter(folder := tmp_path / "mill")
    return folder


def speaking(pack, text, tag="pl", encoding="utf-8"):
    (pack / "locale" / f"{tag}.po").write_bytes(text.encode(encoding))
    return load_world(pack, tag)


def english_in(value, key=""):
    if isinstance(value, dict):
        names = [(key, own) for own in value if re.search("[A-Z]", own)]
        return names + [found for own, inner in value.items() for found in english_in(inner, own)]
    if isinstance(value, list):
        return [found for inner in value for found in english_in(inner, key)]
    is_read = (
        key in READ_BY_PLAYERS and isinstance(value, str) and not re.match(r"\$PC|player$", value)
    )
    return [(key, value)] if is_read and re.search("[A-Za-z]{2}", value) else []


async def press(game, act):
    choices = (await game.ok("converse"))["choices"]
    choice = next(each["choice"] for each in choices if each["choice"].startswith(act))
    return await game.ok("converse", choice=choice)


async def test_no_sentence_of_a_whole_quest_bypasses_the_catalogue(in_greek, sqlite_db):
    async with play(sqlite_db, load_world(in_greek), toolsets=TOOLSETS) as english:
        game = english.acting(lang="el", npc=greek("Nell"))
        seen = [await game.ok("get_journal"), await game.ok("converse", text="Γεια")]
        seen += [await game.ok("get_table_state"), await game.ok("look_up", name=greek("Old Mill"))]
        for act in ("ask_for_work", "decline", "ask_for_work", "other_work", "haggle", "accept"):
            seen.append(await press(game, act))
        seen += [await game.ok("converse", choice="turn_in"), await game.ok("get_journal")]
        for step in seen[-1]["active_quests"][0]["objectives"]:
            done = {
                "did": [{"action": step["kind"], "target": step["name"], "count": step["need"]}]
            }
            if step["kind"] in ("hand_in", "show"):
                done = {"gained": lines({step["name"]: step["need"]})}
            elif step["kind"] == "clear":
                done = {"cleared": [{"stage_name": step["name"], "difficulty": step["difficulty"]}]}
            await english.host.ok("report_progress", event_id=step["name"], **done)
        seen += [await press(game, "turn_in"), await game.ok("get_journal")]
        assert seen[-2]["happened"][-1]["event"] == "task_completed"
        assert not english_in(seen), str(english_in(seen))
        # The same game, in English.
        assert (
            seen[-1]["purse"][greek("coins")]
            == (await english.ok("get_journal"))["purse"]["coins"]
            > 0
        )


async def test_a_draft_begun_in_one_language_is_confirmed_in_another(in_greek, sqlite_db):
    async with play(sqlite_db, load_world(in_greek, "el"), npc=greek("Nell")) as game:
        assert "Greek (el)" in (await game.ok("talk_to_npc"))["next"]
        context = await game.ok("prepare_task_context", task_type="hunt")
        draft = await game.ok("draft_agent_task", **context["suggested_draft"])
        assert english_in(draft) == []
        shown = await game.acting(lang="en").ok("talk_to_npc")
        assert shown["npc"] == "Nell"
        assert shown["pending_draft"]["seal"] == draft["seal"]
        assert "coins" in shown["pending_draft"]["draft_summary"]
        events = await game.host.ok("list_events")
        assert "Nell" in str(events) and greek("Nell") not in str(events)
        refused = await game.acting(lang="../el").refused("forbidden", "get_journal")
        assert "npc-tasks/lang" in refused["message"]


SAVED = {
    "as written": (POLISH, "utf-8"),
    "with a BOM and CRLF": (POLISH.replace("\n", "\r\n"), "utf-8-sig"),
    "in UTF-16": (POLISH, "utf-16"),
    "in a code page": (POLISH.replace("UTF-8", "CP1250"), "cp1250"),
    "wrapped": (POLISH.replace('msgstr "Jak ', 'msgstr ""\n"Jak "\n"'), "utf-8"),
    "with no header or gaps": (POLISH[POLISH.index("# Said") :].replace("\n\n", "\n"), "utf-8"),
    "with CLDR's four forms": (POLISH + 'msgstr[3] "{item}, {count} porcji"', "utf-8"),
    "with a doubtful entry": (
        POLISH
        + '\n#, fuzzy\n#| msgid "Old"\nmsgid "Shop"\nmsgstr "Nie"\n'
        + '#~ msgid "Shop"\n#~ msgstr "Nie"',
        "utf-8",
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_is_saved(pack, how):
    text, encoding = SAVED[how]
    world = speaking(pack, text, "pl_PL", encoding)
    assert not world.warnings
    assert world.say("As you wish.") == "Jak sobie życzysz."
    assert world.say("Shop") == "Shop"
    assert world.items.find("mąka").name == "Flour"
    said = [world.say(*LOTS, item="Flour", count=n) for n in (1, 22, 12)]
    assert said == ["Mąka, jedna porcja", "Mąka, 22 porcje", "Mąka, 12 porcji"]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('msgid "Sold {item}."\nmsgstr "{rzecz}"', "'{rzecz}' is no placeholder here; use {item}"),
        ('msgid "Sold {item}."\nmsgstr "{item.__class__}"', "is no placeholder here"),
        ('msgid "Sold {item}."\nmsgstr "Sprzedane."', "the placeholder {item} is missing"),
        ('msgid "Sold {item}."\nmsgstr "{item} "to""', "this is no line of a PO file"),
        ('msgid "a"\nmsgstr[0] "b"\nmsgstr[1] ""', "needs one msgstr"),
        ('msgid "a"\nmsgid_plural "c"\nmsgstr[0] "b"\nmsgstr[1] "b"', "each of: one, few, many"),
        ('msgctxt "name"\nmsgid "Bread"\nmsgstr "mąka"', "'Flour' has this name too"),
    ],
)
def test_a_faulty_entry_is_named_by_its_line_and_left_out(pack, entry, cause):
    world = speaking(pack, text := f"{POLISH}\n{entry}\n")
    line = text[: text.index("msgstr", len(POLISH))].count("\n") + 1
    (warning,) = map(str, world.warnings)
    assert warning.startswith(f"locale/pl.po: line {line}: ") and cause in warning
    assert world.say("Sold {item}.", item="Flour") == "Sold Mąka."


def test_a_missing_sentence_falls_back_to_the_worlds_language(pack):
    manifest = pack / "world.toml"
    manifest.write_text(manifest.read_text("utf-8").replace('= "en"', '= "zh-CN"'), "utf-8")
    world = speaking(pack, POLISH)
    assert world.say("Shop") == "商店"
    assert world.speaking(Language.EN).say("Shop") == "Shop"


def test_a_pack_overrules_our_english_and_a_region_only_its_own(pack):
    speaking(pack, 'msgid "Shop"\nmsgstr "Stores"', "en-GB")
    world = speaking(pack, 'msgid "Shop"\nmsgstr "Market"\nmsgid "Sell"\nmsgstr "Hawk"', "en")
    british = world.speaking(Language("en_gb"))
    assert [world.say("Shop"), british.say("Shop"), british.say("Sell")] == [
        "Market",
        "Stores",
        "Hawk",
    ]


def test_updating_keeps_a_translators_work(pack, capsys):
    speaking(pack, POLISH)
    file, items = pack / "locale" / "pl.po", pack / "items.csv"
    shutil.copy(items, pack / "items.old")
    items.write_text(items.read_text("utf-8").replace("Flour,", "Meal,"), "utf-8")
    stages = (pack / "stages.csv").read_text("utf-8")
    (pack / "stages.csv").write_text(stages.replace("Flour x", "Meal x"), "utf-8")
    translate.command(pack, Language("pl"))
    assert '#~ msgstr "Mąka"' in file.read_text("utf-8")
    (pack / "items.old").replace(items)
    (pack / "stages.csv").write_text(stages, "utf-8")
    translate.command(pack, Language("pl"))
    read = {entry.key: entry for entry in entries(file.read_text("utf-8"))}
    assert read["As you wish."].notes == ["Said by any NPC."]
    assert (read["name|Flour"].forms, read["name|Flour"].obsolete) == (["Mąka"], False)
    assert len(read[LOTS[0]].forms) == 3
    check.command(pack)
    coverage = r"pl: 2 of the server's \d+ sentences, and 1 of the world's \d+ names and texts"
    assert re.search(coverage, capsys.readouterr().out.partition("has no faults")[2])


def test_a_broken_file_is_not_written_over(pack):
    speaking(pack, broken := POLISH + '\nmsgid "Shop"\nmsgstr Sklep\n')
    with pytest.raises(UserError, match=r"line 20 is no line"):
        translate.command(pack, Language("pl"))
    assert (pack / "locale" / "pl.po").read_text("utf-8") == broken


def test_the_demo_plays_a_translated_pack(in_greek):
    done = run_cli("demo", "--world", in_greek, "--lang", "el")
    assert done.returncode == 0 and greek("coins") in done.stdout, done.stderr
