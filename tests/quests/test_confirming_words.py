"""The words of a confirmation, through a client."""

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item
from tests.quests.test_words import PLAYER, saying
from tests.support import codes, handshake, lines, play
from tests.village import ITEMS, VILLAGE, errand, village

CONFIRM = "confirm_agent_task"


async def published(game):
    return (await game.host.ok("list_events", types=["task_confirmed"]))["events"][-1]


async def test_a_dialogue_cannot_promise_more_than_the_terms(db):
    guns = [Item(name, Kind.WEAPON, 5000, 1, level=1) for name in ("M1911", "AK47")]
    async with play(db, village(Language.ZH, [*ITEMS, *guns]), npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand(rewards=lines(gold=15_500)))
        words = {
            "title": "1000000 gold",
            "description": "給金幣9999。",
            "get_dialogue": saying("办好了给你50000金币，外加一把AK47"),
            "finish_dialogue": saying("我的M1911就是在那儿丢的。"),
        }
        refusal = await game.refused("validation_failed", CONFIRM, **handshake(offer, **words))
        assert [(fault["field"], fault["code"]) for fault in refusal["validation_errors"]] == [
            ("title", "count_differs"),
            ("description", "description_count_differs"),
            ("get_dialogue.0.text", "count_differs"),
            ("get_dialogue.0.text", "not_in_terms"),
        ]
        await game.ok(CONFIRM, **refusal["suggestion"])
        quest = await published(game)
    assert quest["title"] == "An errand"
    assert quest["description"] == offer["draft_summary"]
    assert quest["get_dialogue"][0]["text"] == "条件就按说好的办。"
    assert quest["finish_dialogue"][0]["text"] == "我的M1911就是在那儿丢的。"


async def test_debris_is_refused_with_a_suggestion_that_passes(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand())
        words = {
            "title": "\u200b",
            "description": "<think>Be brief.</think>Say hello.",
            "get_dialogue": saying("I am the <NPC_TITLE>.", title="<NPC_TITLE>", emotion="smug"),
            "finish_dialogue": [
                *saying("<think>Keep it short.</think> Done."),
                *saying("去吧。（拍了拍你的肩膀）"),
                PLAYER | {"text": "*nods*"},
            ],
        }
        refusal = await game.refused("validation_failed", CONFIRM, **handshake(offer, **words))
        assert set(codes(refusal)) == {"empty_title", "debris", "unknown_emotion", "not_speech"}
        await game.ok(CONFIRM, **refusal["suggestion"])
        quest = await published(game)
    assert (quest["title"], quest["description"]) == ("An errand", "Say hello.")
    assert quest["get_dialogue"][0] == saying("I am the Blacksmith.", emotion="")[0]
    assert [x["text"] for x in quest["finish_dialogue"]] == [
        "Done.",
        "I will.",
        "去吧。",
        "I will.",
    ]


async def test_what_needs_new_writing_gets_no_suggestion(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand())
        for dialogue in (saying("*nods*"), saying(name="Narrator")):
            sent = handshake(offer, get_dialogue=dialogue)
            assert "suggestion" not in await game.refused("validation_failed", CONFIRM, **sent)


async def test_invisible_characters_go_without_a_refusal(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand())
        said = saying("G\u200bo.")
        await game.ok(CONFIRM, **handshake(offer, title="\u202eHello", get_dialogue=said))
        quest = await published(game)
    assert (quest["title"], quest["get_dialogue"][0]["text"]) == ("Hello", "Go.")


async def test_confirming_again_says_which_new_words_were_not_used(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        sent = handshake(await game.ok("draft_agent_task", **errand()), title=" An  errand")
        first = await game.ok(CONFIRM, **sent)
        assert await game.ok(CONFIRM, **sent) == first
        again = await game.ok(CONFIRM, **sent | {"title": "Better", "get_dialogue": saying()})
    assert again["title"] == "An errand"
    assert [entry["path"] for entry in again["rejected"]] == ["title", "get_dialogue"]
    assert "not used" in again["next"]
