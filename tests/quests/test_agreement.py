"""What a player reads agrees with the terms, and holds no debris."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.objectives.step import Step
from mcp_npc_tasks.quests.rules.agreement import agrees, corrected
from mcp_npc_tasks.quests.rules.debris import sentences, visible, without_debris
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.load import load_world
from tests.quests.labelled import FILES, SCENES, goods, judged
from tests.village import VILLAGE


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_few_true_lines_are_refused_and_most_misleading_ones_are(path):
    true, misleading = judged(path)
    assert sum(true.values()) / len(true) > 0.97
    assert sum(misleading.values()) / len(misleading) < 0.15


def test_a_real_games_own_words_agree_with_its_own_terms(cfn_sample):
    def read(name):
        return json.loads((cfn_sample / "task" / name).read_text(encoding="utf-8"))

    def pairs(task, *keys):
        return [entry.split("#") for key in keys for entry in task.get(key, [])]

    world, texts, checked = load_world(cfn_sample), read("text/text1.json"), 0
    for task in read("tasks1.json")["tasks"] + read("mercenary_tasks.json")["tasks"]:
        wanted = pairs(task, "finish_submit_items", "finish_contain_items")
        steps = [Step("clear", name, 1, how) for name, how in pairs(task, "finish_requirements")]
        steps += [Step("hand_in", name, int(count)) for name, count in wanted]
        rewards = goods({name: int(count) for name, count in pairs(task, "rewards")})
        terms = Terms("", "", rewards, tuple(steps), task["get_npc"], task["finish_npc"])
        for key in ("title", "description", "get_conversation", "finish_conversation"):
            words = texts.get(task[key], task[key])
            for text in [words] if isinstance(words, str) else [line["text"] for line in words]:
                checked += not text.startswith("$")
                assert agrees(world, text, terms), text
    assert checked == 74


@pytest.mark.parametrize(
    ("scene", "said", "put_right"),
    [
        ("医院", "办好了给你50000金币，外加一把AK47", "办好了给你10500金币"),
        ("医院", "給金幣９９９９。快去！", "給金幣10500。快去！"),
        ("crabs", "Go… now.  I'll pay 1000000 gold.", "Go… now.  I'll pay 10500 gold."),
        ("crabs", "Kill ten crabs, and I'll throw in a sword.", "Kill 8 crabs."),
        ("crabs", "Clear the Eel Pools. Good luck.", "Good luck."),
        ("letter", "You have half an hour.", "You have 120 minutes."),
        ("家书", "一个半小时内送到。", "120分钟内送到。"),
        ("no terms", "I'll give you 500 gold.", ""),
        ("no terms", "I lost my cutlass there.", "I lost my cutlass there."),
    ],
)
def test_corrections(scene, said, put_right):
    world, terms = SCENES[scene]
    assert corrected(world, said, terms) == put_right


def test_coins_are_read_as_one_sum():
    world = replace(VILLAGE, coins={"cp": 1, "sp": 10, "gp": 100})
    terms = Terms("", rewards=goods({"gold": 2295}))
    for true in ("I pay 22 gp 9 sp 5 cp.", "22gp, 9sp and 5cp", "2,295 cp", "It cost me 3 gp."):
        assert agrees(world, true, terms), true
    assert corrected(world, "I'll pay you 50 gp.", terms) == "I'll pay you 22 gp 9 sp 5 cp."
    assert not agrees(world, "I'll pay you 50 gp.")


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
def test_any_text_is_read_and_loses_only_what_is_wrong(text):
    world, terms = SCENES["crabs"]
    assert "".join(sentences(text)) == text
    assert "\u200b" not in visible(text) + without_debris(world, text)
    put_right = corrected(world, text, terms)
    if agrees(world, text, terms) and text.isascii():
        assert put_right == text.strip()
