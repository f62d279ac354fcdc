import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.converse.rules.intent import Intent, judged
from mcp_npc_tasks.converse.rules.meeting import room_to_haggle

PLAIN = ["Yes.", "OK!", "Sure, no problem", "I’ll do it", "You're on.", "好，我接了。", "没问题"]
DOUBTS = ["but not now", "if you come too", "for 500", "is it far?", "不过得加钱", "要两万"]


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
