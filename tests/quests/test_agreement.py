"""What a player reads agrees with the terms, and holds no debris."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words.agreement import agrees
from mcp_npc_tasks.quests.words.debris import sentences, visible, without_debris
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import Item
from mcp_npc_tasks.world.step import Step
from tests.quests.labelled import FILES, HARBOUR, SCENES, goods, judged
from tests.village import ITEMS, VILLAGE, village

# Of each file: the honest lines that may be refused, and the lies that may be missed.
MOST_WRONG = {"first": (11, 0), "second": (11, 2), "third": (3, 0), "fourth": (2, 0)}
MOST_WRONG |= {"fifth": (0, 1), "sixth": (8, 26)}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_lines_that_the_rule_was_tuned_on(path):
    (true, misleading), (most_refused, most_missed) = judged(path), MOST_WRONG[path.stem]
    assert len([line for line, passes in true.items() if not passes]) <= most_refused
    assert len([line for line, passes in misleading.items() if passes]) <= most_missed


def test_a_real_games_own_words_agree_with_its_own_terms(cfn_sample):
    def read(name):
        return json.loads((cfn_sample / "task" / name).read_text(encoding="utf-8"))

    def pairs(task, *keys):
        return [entry.split("#") for key in keys for entry in task.get(key, [])]

    world, texts, checked = load_world(cfn_sample), read("text/text1.json"), 0
    refused = []
    for task in read("tasks1.json")["tasks"] + read("mercenary_tasks.json")["tasks"]:
        wanted = pairs(task, "finish_submit_items", "finish_contain_items")
        steps = [Step("clear", name, 1, how) for name, how in pairs(task, "finish_requirements")]
        steps += [Step("hand_in", name, int(count)) for name, count in wanted]
        rewards = goods({name: int(count) for name, count in pairs(task, "rewards")})
        terms = Terms("", "", rewards, tuple(steps), task["get_npc"], task["finish_npc"])
        for key in ("title", "description", "get_conversation", "finish_conversation"):
            words = texts.get(task[key], task[key])
            for text in [words] if isinstance(words, str) else [line["text"] for line in words]:
                if not text.startswith("$"):  # a key whose text the sample lacks
                    checked += 1
                    refused += [] if agrees(world, text, terms) else [text]
    assert checked == 74
    # These five do promise or ask what their terms lack, such as a lesson or some ammunition.
    assert len(refused) <= 5, refused


@pytest.mark.parametrize(
    ("language", "true", "false"),
    [
        ("en", "I'll pay you 1,200 gold.", "I'll pay you 1.200 gold."),
        ("en", "Twelve hundred, then.", "Shall we say two thousand?"),
        ("en", "150 gold a crab.", "1,200 gold a crab."),
        ("en", "Eight crabs for 1.2k.", "Я заплачу тебе 9000 золотых."),
        ("en", "That's 150 a head.", "Each crab is worth 1,200 gold."),
        ("en", "Twelve hundred, and no bonus.", "Twelve hundred, and a bonus."),
        ("en", "Take your time.", "Be done by sundown."),
        ("en", "Don't skip the crabs.", "Never mind the crabs."),
        ("zh", "每只一百五十金币。", "每只一千二百金币。"),
        ("en-IN", "Take 1,200 gold.", "Take 1,00,008 gold."),
        ("de", "Ich zahle dir 1.200 Gold.", "Ich zahle dir 1,200 Gold."),
        ("de", "Tausendzweihundert Gold für dich.", "Sagen wir zweitausendfünfhundert?"),
        ("de-CH", "Ich zahle dir 1’200 Gold.", "Ich zahle dir 1’300 Gold."),
        ("es", "Te pago 1.200 de oro.", "Te pago once monedas."),
        ("es", "Te daré mil doscientas monedas.", "Te daré dos mil quinientas monedas."),
        ("es-MX", "Te pago 1,200 de oro.", "Te pago 1.200 de oro."),
        ("pt-BR", "Pago mil e duzentas moedas.", "Pago 1,200 moedas."),
        ("ru", "Я заплачу тебе 1\u00a0200 золотых.", "Я заплачу тебе 9000 золотых."),
        ("ru", "Получишь тысячу двести.", "Получишь две тысячи."),
        ("ja", "報酬は千二百ゴールドだ。", "報酬は１万ゴールドだ。"),
        ("zh", "给你一千二金币。", "给你1万2千金币。"),
        ("pl", "Zapłacę ci 1 200 sztuk złota.", "Zapłacę ci 50 sztuk złota."),
        ("x-unknown", "1200", "1300"),
    ],
)
def test_figures_are_read_as_the_language_writes_them(language, true, false):
    terms = Terms("", rewards=goods({"gold": 1200}), steps=(Step("defeat", "Giant Crab", 8),))
    assert agrees(HARBOUR, true, terms, language)
    assert not agrees(HARBOUR, false, terms, language)


def test_a_name_is_found_in_any_case_ending():
    world = village(items=[*ITEMS, Item("Якорный молот", Kind.WEAPON, 100, 1)])
    assert not agrees(world, "Награда будет с якорным молотом.", None, "ru")
    assert not agrees(HARBOUR, "このcutlassをあげよう。", None, "ja")
    assert not agrees(HARBOUR, "Der Cutlass gehört dir.", None, "de")
    assert agrees(world, "Я потерял якорный молот год назад.", None, "ru")


def test_a_pronoun_hands_over_only_the_pay():
    terms = Terms("", rewards=goods({"gold": 5}))
    for line in ("This is yours.", "These are now yours.", "Here, this is for you."):
        assert agrees(HARBOUR, line, terms), line
    assert not agrees(HARBOUR, "This thimble is yours.", terms)


def test_a_name_that_begins_like_a_number_is_no_part_of_one():
    terms = Terms("", rewards=goods({"k_points": 5}))
    for written in ("{} K points for you.", "给你{}K点。"):
        assert agrees(HARBOUR, written.format(5), terms)
        assert not agrees(HARBOUR, written.format(6), terms)


def test_a_language_without_lists_may_name_what_is_on_the_way():
    world, terms = SCENES["watch crabs"]
    assert agrees(world, "Zabij 8 Giant Crab na Crab Flats, easy.", terms, "pl")
    assert not agrees(world, "Zabij 8 Giant Crab na Stranded Pier.", terms, "pl")


def test_coins_are_read_as_one_sum():
    world = replace(VILLAGE, coins={"cp": 1, "sp": 10, "gp": 100})
    terms = Terms("", rewards=goods({"gold": 2295}))
    for true in ("I pay 22 gp 9 sp 5 cp.", "22gp, 9sp and 5cp", "2,295 cp", "It cost me 3 gp."):
        assert agrees(world, true, terms), true
    assert not agrees(world, "I'll pay you 22 gp.", terms)
    assert not agrees(world, "I'll pay you 50 gp.")


def test_two_figures_in_the_same_coin_are_not_added():
    world = replace(village(Language.ZH), coins={"文": 1, "两": 1000})
    terms = Terms("", rewards=goods({world.gold.name: 98}))
    assert agrees(world, "九十八文，一文不多一文不少。", terms)
    assert not agrees(world, "给你九十六文，一文不多一文不少。", terms)


@pytest.mark.parametrize(
    ("line", "spoken"),
    [
        ("<think>Keep it short.</think> Done.", "Done."),
        ("Keep it short.\n</think>\nDone.<|im_end|>", "Done."),
        ("Done. <think>Was that", "Done."),
        ("I am <NPC_TITLE>. Go, {player_name}! Now.", "Now."),
        ("去吧。（拍了拍你的肩膀）", "去吧。"),
        ("去吧（拍了拍你的肩膀）", "去吧"),
        ("Go. (He turns away.) Now. *sighs*", "Go. Now."),
        ("I *really* need **two** of the [Iron Ore].", "I really need two of the Iron Ore."),
        *(
            (f"Well met, {slot}. Go.", "Go.")
            for slot in ("{{user}}", "${player}", "[Player Name]", "<USER>", "%s", "%PLAYER%")
        ),
        ("你好，【玩家名】。去吧。", "去吧。"),
        ("Go.<br>Now.</s>", "Go. Now."),
        ("Salt &amp; rust, that&#39;s all.", "Salt & rust, that's all."),
        (r"Go.\n\nNow \u2014 \"run\".", 'Go. Now — "run".'),
        ("\u202eGo\u200b.", "Go."),
        ("\u3164\ufe0f", ""),
    ],
)
def test_debris_goes(line, spoken):
    assert without_debris(VILLAGE, line) == spoken


@pytest.mark.parametrize(
    "line",
    ["Go (and be quick).", "去医院（简单难度）看看。", "3 < 5 and 7 > 2", "……", "👩\u200d🚒 Fire!"],
)
def test_speech_stays(line):
    assert without_debris(VILLAGE, line) == line


PIECES = [
    "给你",
    "I'll give you ",
    "gold",
    "金幣",
    "bandage",
    "ﬁ",
    "½",
    "…",
    "é",
    "e\u0301",
    "\u200b",
]
PIECES += ["5", "两万", "half a million", " ", "\n", ". ", "，", "(", ")", "*", "and ", "\ufffc"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read(text):
    world, terms = SCENES["crabs"]
    assert "".join(sentences(text)) == text
    assert "\u200b" not in visible(text) + without_debris(world, text)
    assert not agrees(world, f"{text}\nI'll pay you 777 gold.", terms)
