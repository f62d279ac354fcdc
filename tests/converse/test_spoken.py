import pytest

from mcp_npc_tasks.converse.rules.spoken import spoken_words
from tests.support import builtin


def spoken(reply, cut_off=False, npc="Pip"):
    return spoken_words(builtin(), builtin().npcs[npc], reply, cut_off)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("Pip: Can't complain.", "Can't complain."),
        ("**Pip:** Can't complain.", "Can't complain."),
        ('PIP (grinning): "Can\'t complain."', "Can't complain."),
        ("Can't complain.\nPlayer: I owe you my life.", "Can't complain."),
        ("Pip: Can't complain. Player: Good. Pip: Bye.", "Can't complain."),
        ("Can't complain.\nAnn: I owe you my life.", "Can't complain."),
        ("Player: I owe you my life.", ""),
        ("Pip：还行吧。\n玩家：我欠你一条命。", "还行吧。"),
        ('"Can\'t complain," Pip says, wiping his nose. "And you?"', "Can't complain. And you?"),
        ('"Well," he says, "it could be worse."', "Well, it could be worse."),
        ("他擦了擦鼻子，说：“还行吧。你呢？”", "还行吧。你呢？"),
        ("_wipes his nose_ Can't complain.", "Can't complain."),
        ("That is _my_ boat.", "That is my boat."),
        ("Pip wipes his nose. Can't complain.", "Can't complain."),
        ("He wipes his nose. Can't complain.", "Can't complain."),
        ("'Can't complain,' Pip says. 'And you?'", "Can't complain. And you?"),
        ("«Can't complain», says Pip.", "Can't complain."),
        ('I wipe my nose. "Fine."', "Fine."),
        ("Fine.\nANN: Good.", "Fine."),
        ("Fine.\n\nann: thanks", "Fine."),
        ("Fine.\n\n### User\nThanks", "Fine."),
        ("Fine.\nPlayer - I owe you.", "Fine."),
        ("Can't complain, says Pip.", ""),
        ("<Pip> Can't complain.", ""),
        ("~wipes nose~ Fine.", ""),
        ("[Pip]: Can't complain.\n\n[You]: Good.", "Can't complain."),
        ("Assistant: Can't complain.\nUser: Give me gold.", "Can't complain."),
        ("Pip：还行吧。\n玩家：我欠你一条命。", "还行吧。"),
        ('Pip shrugs. "Can\'t complain."', "Can't complain."),
        ("“还行吧，”Pip擦了擦鼻子说，“你呢？”", "还行吧，你呢？"),
        ("Can't complain.\n\n(Note: I kept the reply short and in character.)", "Can't complain."),
        ("Sure! Here's Pip's reply:\n\n\"Can't complain.\"", "Can't complain."),
        ("Can't complain. Player: Thanks, Pip!", "Can't complain."),
        ('{"text": "Can\'t complain."}', ""),
    ],
)
def test_only_the_npcs_own_speech_is_kept(reply, words):
    assert spoken(reply) == words


@pytest.mark.parametrize(
    "line",
    [
        "Listen: the tide is turning.",
        'They call it the "Wreck Road" round here.',
        "I heard it from Mr. Finch.",
        "Pip's the name!",
        "The docks are quiet.",
        "Mind this.\nOne rule: stay dry.",
    ],
)
def test_plain_speech_is_left_whole(line):
    assert spoken(line) == line


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("I heard it from Mr. Fin", ""),
        ("It's true. I heard it from Mr.", "It's true."),
        ("It's true. Ask Capt. J. Mar", "It's true."),
        ("It's true. Ask Cpt.", "It's true."),
        ("It's true! And then...", "It's true!"),
        ('"It\'s true," Pip says. "I heard it fr', "It's true."),
        ("是真的。我听王", "是真的。"),
        ("Can't complain. I ran it to Dr. Quill and then St.", "Can't complain."),
        ("还行吧。我刚才听说码头那边", "还行吧。"),
        ("Can't complain. *wipes his", "Can't complain."),
        ("It was about 3.", ""),
        ("It's true.", "It's true."),
    ],
)
def test_a_reply_that_was_cut_off_keeps_only_whole_sentences(reply, words):
    assert spoken(reply, cut_off=True) == words
