import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words.numerals import numbers_in
from mcp_npc_tasks.quests.words.script import Proofreader, Words
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.step import Step
from tests.support import codes, handshake, lines, play, stage
from tests.village import NO_LIMITS, VILLAGE, errand, haggle, village

PLAYER = {"name": "$PC", "title": "$PC_TITLE", "text": "I will."}
LONG = "The road north is washed out, so take the goat path and mind the loose stones."


def saying(text="Go.", **line):
    return [{"name": "Smith", "title": "Blacksmith", "text": text} | line, PLAYER]


BROKEN = [
    ("empty_title", {"title": " "}),
    ("description_too_long", {"description": "a" * 301}),
    ("empty_description", {"description": ""}),
    ("description_count_differs", {"description": "Pays 20,000 gold."}),
    ("describes_removed_term", {"description": "Clear the Mine."}),
    ("describes_removed_term", {"description": "Potions await."}),
    ("too_few_lines", {"get_dialogue": [PLAYER]}),
    ("too_many_lines", {"finish_dialogue": [PLAYER] * 13}),
    ("unknown_speaker", {"get_dialogue": saying(name="Narrator")}),
    ("wrong_player_title", {"get_dialogue": saying(name="$PC", title="Hero")}),
    ("unknown_emotion", {"get_dialogue": saying(emotion="smug")}),
    ("empty_line", {"get_dialogue": saying(" ")}),
    *(
        ("not_speech", {"finish_dialogue": saying(text)})
        for text in (
            "好【点头】",
            "Well [nods]",
            "*sighs* Go.",
            "(nods) Go.",
            " （笑）去吧",
            "［笑］去",
        )
    ),
]


async def test_each_broken_rule_of_words_is_refused_and_the_draft_stays_open(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        terms = errand("clear_stage", rewards=lines(gold=20_000, Potion=2))
        offer = await game.ok("draft_agent_task", **terms, finish_requirements=stage("Mine"))
        await game.ok(
            "update_task_draft", **haggle(offer, 25_000, finish_requirements=stage("Meadow"))
        )
        for code, words in BROKEN:
            refusal = await game.refused(
                "validation_failed", "confirm_agent_task", **handshake(offer, **words)
            )
            assert codes(refusal) == [code], words
        words = {
            "title": "The real name",
            "description": "Clear the Meadow for 25,000 gold. ".ljust(300, "!"),
            "get_dialogue": saying("Go (and be quick).", name="铁匠", emotion="ANGRY"),
            "finish_dialogue": [PLAYER] * 12,
        }
        assert (await game.ok("confirm_agent_task", **handshake(offer, **words)))[
            "title"
        ] == "The real name"
        confirmed = (await game.host.ok("list_events"))["events"][-1]
    assert confirmed["get_dialogue"][0] == saying("Go (and be quick).", emotion="angry")[0]


async def test_a_chinese_world_allows_150_characters(db):
    async with play(db, village(Language.ZH), npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand())
        refusal = await game.call("confirm_agent_task", **handshake(offer, description="好" * 151))
        assert codes(refusal) == ["description_too_long"]
        await game.ok("confirm_agent_task", **handshake(offer, description="好" * 150))


async def test_a_dialogue_is_reused_if_equal_or_long_and_nearly_equal_to_a_recent_one(db):
    async def confirm(game, text):
        offer = await game.ok("draft_agent_task", **errand())
        reply = await game.call("confirm_agent_task", **handshake(offer, get_dialogue=saying(text)))
        return reply["status"] == "confirmed" or codes(reply)

    async with play(db, village(limits=NO_LIMITS, words={"recent_quests": 3}), npc="Smith") as game:
        assert await confirm(game, LONG) is True
        assert await confirm(game, "Go now, friend.") is True
        assert await confirm(game, "Go now, friend.") == ["dialogue_reused"]
        assert await confirm(game, "Go now, friend!") is True
        assert await confirm(game, LONG.replace("north", "south")) == ["dialogue_reused"]
        assert await confirm(game.acting(player="other"), LONG) is True
        assert await confirm(game, "Something else.") is True
        assert await confirm(game, LONG) is True


def faults_in(description):
    rewards = {"gold": 25_000, "xp": 2_000, "Greater Potion": 3, "9mm Rounds": 20}
    final = Terms(
        "clear_stage",
        "",
        tuple(ItemLine(*line) for line in rewards.items()),
        (Step("clear", "Deep Mine", difficulty="easy"),),
    )
    first = Terms(
        final.task_type, "", (ItemLine("Potion", 1),), (Step("clear", "Mine", difficulty="easy"),)
    )
    faults = Proofreader(VILLAGE, final, [first]).violations(Words("Hi", description, (), ()))
    return [fault.code for fault in faults if fault.field == "description"]


@pytest.mark.parametrize(
    "description",
    [
        "Pays 25,000 gold, 2000 xp and 3 Greater Potions.",
        "25k coins; twenty-five thousand gold; three greater potions; Greater Potion x3",
        "金币25000经验值2000，大药水×3",
        "25000金币2000经验值，三瓶大药水",
        "两万五金币，2.5万金币，2万5千金币，经验值：２０００",
        "Clear the Deep Mine. Gold and 9mm Rounds await.",
        "给你一些金币和一点经验值",
        "A bag of gold, 一袋金币",
        "The miners dug 9 golden nails from 4 mineshafts.",
    ],
)
def test_descriptions_that_agree(description):
    assert faults_in(description) == []


@pytest.mark.parametrize(
    "description",
    [
        "20000 gold",
        "gold: 20,000",
        "20k coins",
        "5 pieces of gold",
        "two Greater Potions",
        "Greater Potion (x4)",
        "奖励20000金币",
        "金币×2万",
        "两万金币",
        "奖励金币为99999",
        "奖励99999的金币",
        "gold - 99999",
        "5个「大药水」",
        "金币2000经验值25000",
        "5 9mm Rounds",
    ],
)
def test_descriptions_with_a_wrong_count(description):
    assert set(faults_in(description)) == {"description_count_differs"}


@pytest.mark.parametrize(
    "description", ["Go down the mine.", "带回药水", "A Potion and a Greater Potion"]
)
def test_descriptions_that_name_what_was_bargained_away(description):
    assert faults_in(description) == ["describes_removed_term"]


@given(st.integers(1, 10**9), st.sampled_from(["{} gold", "gold x{:,}", "{:,}金币", "金币{}。"]))
def test_any_written_count_but_the_agreed_one_is_caught(count, phrase):
    assert bool(faults_in(phrase.format(count))) == (count != 25_000)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("十二", 12),
        ("一百零五", 105),
        ("三千五", 3500),
        ("十五万", 150_000),
        ("two hundred and six", 206),
        ("four and a half thousand", 4500),
    ],
)
def test_numerals(text, value):
    assert numbers_in(text) == [(text, value)]
