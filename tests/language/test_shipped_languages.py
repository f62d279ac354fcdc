"""Each language that we ship: the starter pack's offers, a model's figures and a typed yes."""

import pytest

from mcp_npc_tasks.language import SHIPPED, Language
from mcp_npc_tasks.quests.words.agreement import strays
from mcp_npc_tasks.quests.words.speech import terms_in_words
from mcp_npc_tasks.readers.pack import TEMPLATE
from mcp_npc_tasks.world.load import load_world
from tests.converse.test_choices import events, press
from tests.converse.test_models import says, small_model, smith
from tests.quests.test_wants import suggestions
from tests.quests.test_words import saying as dialogue
from tests.support import codes, handshake, play
from tests.village import VILLAGE, errand

TAGS = ["en", *sorted(path.stem for path in SHIPPED.glob("player/*.po"))]


@pytest.mark.parametrize("tag", TAGS)
async def test_our_own_offers_pass_the_rule_on_words(sqlite_db, tag):
    world = load_world(TEMPLATE, tag)
    for _, terms, source in suggestions(world, 40):
        for text in (terms.title, source.reason, terms_in_words(world, terms, [])):
            assert not strays(world, text, terms), text
    async with play(sqlite_db, world, npc="Warden Ash", toolsets=["converse"]) as game:
        offered = await press(game, "ask_for_work", "other_work", "haggle")
        assert offered["offer"]["draft_summary"] in offered["speech"]
        assert events(await press(game, "accept")) == ["task_confirmed"]


@pytest.mark.parametrize("tag", ["ru", "de"])
async def test_a_wrong_sum_is_refused_and_the_right_one_confirmed(sqlite_db, tag):
    wrong = {"ru": "Я заплачу тебе 9000 золотых.", "de": "Ich zahle dir 9.000 Gold."}[tag]
    right = {"ru": "Я заплачу тебе 1 200 золотых.", "de": "Ich zahle dir 1.200 Gold."}[tag]
    async with play(sqlite_db, VILLAGE.speaking(Language(tag)), npc="Smith") as game:
        draft = await game.ok("draft_agent_task", **errand(gold=1200))

        def saying(text):
            return handshake(draft, get_dialogue=dialogue(text))

        refusal = await game.refused("validation_failed", "confirm_agent_task", **saying(wrong))
        assert codes(refusal) == ["count_differs"]
        assert (await game.ok("confirm_agent_task", **saying(right)))["status"] == "confirmed"


async def test_the_words_on_the_button_confirm_when_typed_and_a_doubt_is_read_back(sqlite_db):
    async with smith(sqlite_db, small_model(intent="accept")) as (english, _):
        for tag in TAGS:
            game, say = english.acting(lang=tag, player=tag), Language(tag).say
            offer = (await press(game, "ask_for_work"))["offer"]
            doubted = await says(game, say("No, thank you."))
            assert doubted["happened"] == [] and offer["draft_summary"] in doubted["speech"], tag
            assert events(await says(game, say("I'll do it."))) == ["task_confirmed"], tag
        polish = english.acting(lang="pl")
        offer = (await press(polish, "ask_for_work"))["offer"]
        doubted = await says(polish, "Tak.")
        assert doubted["happened"] == [] and offer["draft_summary"] in doubted["speech"]
