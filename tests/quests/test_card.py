"""What the quest card needs of the server. `python -m client_checks card` runs the page itself."""

import json
import re

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.load import load_world
from tests.support import handshake, lines, play
from tests.village import VILLAGE, errand, haggle

CARD, MIME_TYPE = "ui://npc-tasks/quest-card", "text/html;profile=mcp-app"


async def page_of(game):
    [contents] = (await game.client.read_resource(CARD)).contents
    assert contents.mime_type == MIME_TYPE
    return contents.text


async def test_the_tools_that_make_an_offer_name_the_card(sqlite_db):
    async with play(sqlite_db) as game:
        tools = (await game.client.list_tools()).tools
        resources = (await game.client.list_resources()).resources
        assert "io.modelcontextprotocol/ui" in game.client.server_capabilities.extensions
    link = {"ui": {"resourceUri": CARD}}
    assert {t.name: t.meta for t in tools if t.meta} == {
        "draft_agent_task": link,
        "update_task_draft": link,
    }
    assert [r.mime_type for r in resources if r.uri == CARD] == [MIME_TYPE]


async def test_there_is_no_card_without_quests(sqlite_db):
    async with play(sqlite_db, toolsets=("table",)) as game:
        assert CARD not in [r.uri for r in (await game.client.list_resources()).resources]
        assert not game.client.server_capabilities.extensions


@pytest.mark.parametrize(("language", "accept"), [("en", "Accept"), ("zh", "接受")])
async def test_the_page_has_every_word_in_the_reply_language(sqlite_db, language, accept):
    async with play(sqlite_db, load_world(language=Language(language))) as game:
        page = await page_of(game)
    words = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])["words"]
    assert f'<html lang="{language}">' in page
    assert words["accept"] == accept
    used = re.findall(r'(?:data-word="|filled\("|retire\("|\bwords\.)(\w+)', page)
    assert used and set(used) <= words.keys()


async def test_the_page_loads_nothing_and_parses_no_text_as_markup(sqlite_db):
    async with play(sqlite_db) as game:
        page = await page_of(game)
    assert not re.findall(r"https?:|\bsrc=|\bhref=|url\(|@import|fetch\(", page)
    assert not re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(", page)


async def test_a_draft_lists_the_value_of_each_version(sqlite_db):
    async with play(sqlite_db, VILLAGE, npc="Smith") as game:
        draft = await game.ok("draft_agent_task", **errand(gold=20_000))
        assert draft["reward_history"] == [20_000]

        def asking(gold):
            return {"draft_id": draft["draft_id"], "modify_fields": {"rewards": lines(gold=gold)}}

        await game.refused("validation_failed", "update_task_draft", **asking(900_000))
        for gold in (23_000, 23_000, 21_000):
            changed = await game.ok("update_task_draft", **asking(gold))
        resumed = (await game.ok("talk_to_npc"))["pending_draft"]
        assert changed["reward_history"] == resumed["reward_history"] == [20_000, 23_000, 21_000]


async def test_a_refused_raise_comes_with_the_offer_that_stands(sqlite_db):
    async with play(sqlite_db, VILLAGE, npc="Smith") as game:
        draft = await game.ok("draft_agent_task", **errand())
        greedy = haggle(draft, 900_000)
        refusal = await game.refused("validation_failed", "update_task_draft", **greedy)
    assert refusal["pending_draft"]["seal"] == draft["seal"]


async def test_a_card_can_ask_what_has_become_of_its_draft(db):
    async def state(draft, game):
        reply = await game.ok("list_tasks", draft_id=draft["draft_id"])
        return reply.get("draft") and (reply["draft"]["status"], reply["draft"]["seal"])

    async with play(db, VILLAGE, npc="Smith") as game:
        first = await game.ok("draft_agent_task", **errand())
        assert await state(first, game) == ("pending", first["seal"])
        raised = await game.ok("update_task_draft", **haggle(first, 21_000))
        assert await state(first, game) == ("pending", raised["seal"])
        await game.ok("confirm_agent_task", **handshake(raised))
        assert await state(first, game) == ("confirmed", raised["seal"])
        assert await state(first, game.acting(player="bo")) is None


@pytest.mark.parametrize(("language", "label"), [("en", "skill points"), ("zh", "技能点")])
async def test_the_page_has_words_for_ids(sqlite_db, language, label):
    async with play(sqlite_db, load_world(language=Language(language))) as game:
        page = await page_of(game)
    labels = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])["labels"]
    assert labels["items"]["skill_points"] == label
