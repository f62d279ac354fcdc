import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.converse.rules import intent
from mcp_npc_tasks.converse.rules.assent import is_plain_assent
from mcp_npc_tasks.converse.rules.intent import Intent
from mcp_npc_tasks.converse.rules.meeting import room_to_haggle
from mcp_npc_tasks.converse.rules.speech import is_mere_colour
from mcp_npc_tasks.readers.lines import Moment

PLAIN = ["Yes.", "OK!", "Sure, no problem", "I’ll do it", "You're on.", "好，我接了。", "没问题"]
DOUBTS = ["but not now", "if you come too", "for 500", "is it far?", "不过得加钱", "要两万"]
NO_YES = [
    *(
        "I refuse to accept",
        "Okay, cancel it",
        "Yes, for your cutlass too",
        "你好",
        "Of course not",
    ),
    *("Yes?", "Sure...", '"Deal"', "Deal with it", "No. Problem.", "Thanks, boss", "Yes 🙄", ""),
    *("好吗", "好什么好", "行了行了", "好难", "我去你的", "好。。。", "不太好", "Smith"),
]


def judged(text, label):
    return intent.judged(text, label, "en" if text.replace("’", "").isascii() else "zh")


@pytest.mark.parametrize("text", NO_YES)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_line_with_anything_else_in_it_is_no_yes(text, language):
    assert not is_plain_assent(text, language, ["Smith"])


@given(st.sampled_from(PLAIN), st.text("bcfgjqxz5零猫", min_size=1), st.sampled_from([" ", ", "]))
def test_a_yes_beside_any_unknown_word_is_no_yes(yes, word, gap):
    assert judged(yes + gap + word, Intent.ACCEPT) is not Intent.ACCEPT
    assert judged(word + gap + yes, Intent.ACCEPT) is not Intent.ACCEPT


def test_assent_goes_by_language_and_may_name_the_npc():
    assert is_plain_assent("AYE, captain — ill do it!!", "en", ["Captain Marrow"])
    assert is_plain_assent("沒問題，鏢頭！", "zh-Hant", ["韩青", "镖头"])
    assert is_plain_assent("好" * 500, "zh")
    assert not is_plain_assent("Yes", "fi")


@pytest.mark.parametrize("text", PLAIN)
def test_a_plain_yes_stands_only_if_the_model_read_it_so(text):
    assert [label for label in Intent if judged(text, label) is Intent.ACCEPT] == [Intent.ACCEPT]


@given(st.sampled_from(PLAIN), st.sampled_from(DOUBTS), st.booleans(), st.sampled_from(Intent))
def test_a_yes_with_a_doubt_beside_it_is_no_yes(yes, doubt, first, label):
    assert judged(f"{doubt} {yes}" if first else f"{yes} {doubt}", label) is not Intent.ACCEPT


@pytest.mark.parametrize(
    ("text", "label", "acted_on"),
    [
        ("Double it and I'm in.", Intent.ACCEPT, Intent.MORE_PAY),
        ("Fine. I'll take it.", Intent.OTHER_JOB, None),
        ("Hmm.", Intent.ACCEPT, None),
        ("Sure, I know the pier.", Intent.DECLINE, None),
        ("Okay, cancel it", Intent.DECLINE, Intent.DECLINE),
        ("Yeah, right.", Intent.ACCEPT, None),
        ("不行", Intent.ACCEPT, None),
        ("No, I want 900.", Intent.DECLINE, Intent.MORE_PAY),
        ("Why me?", Intent.DECLINE, Intent.CHAT),
        ("Is it far?", Intent.OTHER_JOB, Intent.CHAT),
        ("Got anything indoors?", Intent.OTHER_JOB, Intent.OTHER_JOB),
        ("What's the reward again?", Intent.MORE_PAY, Intent.CHAT),
        ("Give me something harder.", Intent.MORE_PAY, Intent.OTHER_JOB),
        ("I miss my mother.", Intent.WORK, Intent.CHAT),
        ("I don't want a job.", Intent.WORK, Intent.CHAT),
    ],
)
def test_a_label_stands_where_the_words_bear_it_out(text, label, acted_on):
    assert judged(text, label) is acted_on


@given(st.integers(1, 10**6), st.integers(0, 10**6), st.integers(1, 5))
def test_the_last_haggle_reaches_the_ceiling_and_none_passes_it(value, gap, changes):
    ceiling = value + gap
    for left in range(changes, -1, -1):
        offer = {"reward_value": value, "bargain_ceiling": ceiling, "bargain_remaining": left}
        value += room_to_haggle(offer)
        assert value <= ceiling
    assert value == ceiling


@pytest.mark.parametrize(
    ("language", "yes", "no"),
    [
        (
            "en",
            [
                "Aye aye, Captain!",
                "Sounds good, I'm in.",
                "yep 👍",
                "Alright, you've got a deal.",
                "Consider it done.",
                "OK, I'll take the job, thanks!",
                "No problem, I'll do it.",
                "Yes ma'am",
                "Count me in",
                "Sure thing, let's do it",
            ],
            [
                "Yes?",
                "Yeah, right.",
                "Sure, tomorrow maybe",
                "ok so what's the pay",
                "I accept nothing",
                "Yes, I'll pass",
                "Fine, forget it",
                "I'd take it for 5000",
                "good morning",
                "Deal me out",
                "Yes 👎",
                "okay bye",
            ],
        ),
        (
            "zh",
            [
                "好嘞，交给我吧！",
                "没问题，我接了",
                "行，就这么定了",
                "成交！",
                "好的好的",
                "嗯，可以",
                "包在我身上",
                "我接受这个任务",
                "好，一言為定",
                "ＯＫ",
            ],
            [
                "好吧，算了",
                "行不行",
                "好的，我再想想",
                "可以加点钱吗",
                "好个屁",
                "不太好",
                "对不起",
                "好贵",
            ],
        ),
        ("de", ["Ja, abgemacht!", "Gut, ich mach’s."], ["Ja, aber später", "Nein, danke", "Ja?"]),
        ("es", ["¡Sí, acepto la misión!"], ["No acepto", "Si pagas más", "¿Vale?", "Gracias"]),
        (
            "ja",
            ["はい、引き受けます！", "よし、任せて"],
            ["受けません", "いいえ", "やるかも", "ううん"],
        ),
        ("pt-BR", ["Sim, eu aceito."], ["Claro que não", "Não aceito", "Aceito por mais"]),
        ("ru", ["Да, по рукам!", "Хорошо, я берусь"], ["Да нет", "Да ладно", "Не согласен"]),
    ],
)
def test_everyday_ways_to_say_yes_and_their_lookalikes(language, yes, no):
    assert [text for text in yes + no if is_plain_assent(text, language, ["Captain Marrow"])] == yes


def test_a_sum_is_read_in_the_worlds_language():
    assert intent.judged("Zweitausend!", Intent.ACCEPT, "de") is Intent.MORE_PAY
    assert not is_mere_colour("Zweitausend!", Moment.OFFER, "de")
    assert is_mere_colour("Ein Auftrag!", Moment.OFFER, "de")


def test_a_request_stands_in_a_language_whose_words_we_do_not_read():
    assert intent.judged("Hast du Arbeit für mich?", Intent.WORK, "de") is Intent.WORK
    assert intent.judged("А заплатишь больше?", Intent.MORE_PAY, "ru") is Intent.MORE_PAY
    assert intent.judged("Masz coś innego?", Intent.OTHER_JOB, "pl") is Intent.OTHER_JOB
    assert intent.judged("Und wenn ich ablehne?", Intent.DECLINE, "de") is Intent.CHAT
