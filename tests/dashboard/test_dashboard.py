import json
import re
import shutil
import socket
import sqlite3
from contextlib import closing
from html import unescape
from pathlib import Path

import httpx2
import pytest

from mcp_npc_tasks.apps.dashboard import app, negotiations, search
from mcp_npc_tasks.engine import call_log
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.tabletop.tables import CAMPAIGNS
from mcp_npc_tasks.world.load import load_world
from tests.dashboard import crowd, markup
from tests.dashboard.crowd import browsing, logged, publish_as
from tests.dashboard.markup import SEALED, SHOWN, dashboard, marked, play_with_markup
from tests.harrow import harrow, report, step, tale
from tests.released.surface import world as released_world
from tests.store.test_released_format import DUMP, RECORDED
from tests.support import Clock, builtin, handshake, play, run_cli
from tests.table.seating import seed_giving
from tests.village import VILLAGE, errand, haggle

TOOLSETS = ("quests", "board", "table", "host")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return crowd.write_world(tmp_path_factory.mktemp("crowd") / "world")


def text(html):
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).split())


def section(html, name):
    return re.search(f'<section id="{name}">.*?</section>', html, re.DOTALL)[0]


def cards(html, kind):
    """The text of each card, by its id."""
    found = re.findall(f'<article class="card" id="({kind}-\\d+)">(.*?)</article>', html, re.DOTALL)
    return {id: text(card) for id, card in found}


async def get(http, path, **query):
    response = await http.get(path, params=query or None)
    assert response.status_code == 200, response.text
    return response.text


async def every_page(http, path):
    pages = [await get(http, path)]
    while link := re.search('rel="next" href="(.*?)"', pages[-1]):
        pages.append(await get(http, unescape(link[1])))
    return pages


async def test_every_text_stays_text_and_no_secret_shows(db, tmp_path):
    world = load_world(markup.write_world(tmp_path / "world"))
    async with play(db, world, toolsets=TOOLSETS) as game, browsing(world, db) as http:
        async with logged(game) as playing:
            await play_with_markup(playing)
            await playing.call("act_on_board_task", task_id="board-2", action="submit", text=SEALED)
        html = "".join([await get(http, f"/{page}") for page in markup.pages()])
        [campaign] = await game.engine.database.read(lambda tx: tx.all(CAMPAIGNS))
    assert "<script>" not in html and "<img" not in html and "'\">" not in html
    shown = unescape(html)
    for name in SHOWN:
        assert marked(name) in shown or json.dumps(marked(name)) in shown, name
    assert "1 entered" in shown and "act_on_board_task" in shown
    assert SEALED not in shown and campaign["seed"] not in shown


async def test_a_quest_is_followed_to_its_end_as_the_journal_has_it(db):
    async with play(db, harrow()) as game, browsing(harrow(), db) as http:
        async with logged(game) as playing:
            await crowd.play_quests(playing)
        journal = await game.ok("get_journal")
        front, player = await get(http, "/"), await get(http, "/player", player="player")
        first, second = await get(http, "/quests/1"), await get(http, "/quests/quest-2")
        abandoned = await get(http, "/quests", state="abandoned")
        await report(game, game_minutes=1601)
        late = cards(await get(http, "/quests"), "quest")
    shown = cards(front, "quest")
    assert shown == cards(player, "quest") and len(journal["active_quests"]) == 2
    for quest in journal["active_quests"]:
        card = shown[quest["task_id"]]
        assert card.startswith(quest["title"]) and (" ready " in card) == quest["ready"]
        counts = [f"{each['have']}/{each['need']}" for each in quest["objectives"]]
        assert re.findall(r"\d+/\d+", card) == counts
    assert "Rat ×5 2/5" in shown["quest-4"] and "500 minutes left" in shown["quest-4"]
    assert " expired " in late["quest-4"]
    assert " completed " in shown["quest-1"] and "Paid gold ×200, Torch ×2" in shown["quest-1"]
    assert " abandoned " in shown["quest-3"] and "Not paid" in shown["quest-3"]
    assert list(cards(abandoned, "quest")) == ["quest-3"]
    assert "Done with draft-1." in first
    for page in first, second:
        assert re.search("鼠患.*completed.*the pier.*ready", text(section(page, "chain")))
    assert "+200 gold quest-1" in text(section(player, "moves"))
    assert re.search(r"Captain 2 stranger Afraid of ogres", text(section(player, "regards")))
    assert "abandoned Too big" in text(section(front, "negotiations"))
    refusals = text(section(front, "refusals"))
    assert "2.5 calls per published quest" in refusals
    assert re.search("draft_agent_task over_budget 2 .* turn_in_task objective_unmet 1 ", refusals)


async def test_every_quest_and_player_is_found_by_paging_and_by_search(db, monkeypatch):
    monkeypatch.setattr(app, "PAGE_SIZE", 2)
    titles = ["鼠患 Gull Eggs", "Crabs % Co", 'The "Gullet"', "Crabs again", "More crabs"]
    players = ["Ann", "bo", "c_d", "cxd", "张三"]

    async def found(words):
        pages = await every_page(http, httpx2.URL("/quests", params={"q": words}))
        return [int(id[6:]) for page in pages for id in cards(page, "quest")]

    async def named(words):
        pages = await every_page(http, httpx2.URL("/players", params={"q": words}))
        return [name for page in pages for name in re.findall("<bdi>(.*?)</bdi>", page)]

    async with play(db, harrow(), npc="Captain") as game, browsing(harrow(), db) as http:
        for player, title in zip(players, titles, strict=True):
            await publish_as(game.acting(player=player), title, step("use", "Well"))
            assert len(await found(player)) == 1
        assert await found("") == await found("well") == [5, 4, 3, 2, 1]
        assert await found("CRABS") == [5, 4, 2] and await found("crabs bo") == [2]
        assert await found("鼠患") == await found("gull") == await found("quest-1") == [1]
        assert await found("gul") == [3, 1] and await found('"gullet') == [3]
        for nothing in "患鼠", "%", '"', "text: OR (", "\x00x":
            assert await found(nothing) == []
        assert sorted(await named("")) == players
        assert (await named("AN"), await named("_"), await named("三")) == (
            ["Ann"],
            ["c_d"],
            ["张三"],
        )
        assert (await http.get("/quests/99?upto=" + "9" * 99)).status_code == 404


async def test_a_quest_that_a_load_brings_back_is_found(sqlite_db):
    world = harrow()
    async with play(sqlite_db, world, npc="Captain") as game, browsing(world, sqlite_db) as http:
        empty = (await game.host.ok("save_player"))["save"]
        await publish_as(game, "Lost and found", step("use", "Well"))
        saved = (await game.host.ok("save_player"))["save"]
        await game.host.ok("load_player", save=empty)
        for number in range(12):
            await publish_as(game.acting(player=f"p{number}"), "Other", step("use", "Well"))
        assert not cards(await get(http, "/search", q="lost"), "quest")
        await game.host.ok("load_player", save=saved)
        assert list(cards(await get(http, "/search", q="lost"), "quest")) == ["quest-1"]


async def test_a_search_does_not_look_through_confirmed_drafts_again(sqlite_db, monkeypatch):
    world, starts, fetch_all = harrow(), [], Transaction.all

    async def watched(tx, statement, **values):
        if statement is search._SOURCES["drafts"].later:
            starts.append(values["after"])
        return await fetch_all(tx, statement, **values)

    monkeypatch.setattr(Transaction, "all", watched)
    monkeypatch.setattr(search, "_OVERLAP", 1)
    async with play(sqlite_db, world, npc="Captain") as game, browsing(world, sqlite_db) as http:
        for number in range(4):
            await publish_as(game.acting(player=f"p{number}"), "Other", step("use", "Well"))
        await get(http, "/search", q="other")
        starts.clear()
        await game.ok("draft_agent_task", **tale(step("use", "Well"), title="Late"))
        assert cards(await get(http, "/search", q="late"), "negotiation")
        assert min(starts) == 3


async def test_calls_are_sorted_into_negotiations_and_bare_talk_is_none(db, monkeypatch):
    async with play(db, VILLAGE, toolsets=("quests", "host")) as game, logged(game) as playing:
        ann, bo = playing.acting(player="ann"), playing.acting(player="bo")
        await ann.ok("talk_to_npc", npc="Elder")
        await ann.ok("talk_to_npc", npc="Smith")
        await ann.call("draft_agent_task", **errand(gold=900_000))
        await bo.ok("talk_to_npc", npc="Elder")
        draft = await ann.ok("draft_agent_task", **errand())
        await bo.call("cancel_agent_task", draft_id=draft["draft_id"])
        await ann.call("update_task_draft", **haggle(draft, 900_000))
        await ann.ok("confirm_agent_task", **handshake(draft))
        await ann.ok("draft_agent_task", **errand(title="More"))
        for number in range(20):
            await playing.acting(player=f"p{number}").ok("talk_to_npc", npc="Elder")
    async with browsing(VILLAGE, db) as http:
        front, own = await get(http, "/"), await get(http, "/negotiations", player="bo")
    monkeypatch.setattr(app, "PAGE_SIZE", 1)
    monkeypatch.setattr(negotiations, "_FIRST_WINDOW", 6)
    async with browsing(VILLAGE, db) as http:
        paged = [cards(page, "negotiation") for page in await every_page(http, "/negotiations")]
    assert [pair for page in paged for pair in page.items()] == [
        *cards(front, "negotiation").items()
    ]
    shown = list(cards(front, "negotiation").values())
    heads = ["ann with Smith draft-2 .* pending", "bo with Elder .* 1 refused no draft"]
    heads.append("ann with Smith draft-1 .* 2 refused ready")
    assert all(re.match(*pair) for pair in zip(heads, shown, strict=True)), shown
    assert [len(re.findall(r"\d\d:\d\d:\d\d", card)) for card in shown] == [1, 2, 5]
    assert list(cards(own, "negotiation").values()) == shown[1:2]
    assert list(cards(front, "draft")) == ["draft-2"]


async def test_rolls_and_closed_tasks_stand_in_the_order_of_events(db, folder):
    world = load_world(folder)
    async with play(db, world, toolsets=TOOLSETS, seed=1) as game, browsing(world, db) as http:
        await crowd.play_rolls(game, ["ann", "bo"])
        await crowd.play_board(game)
        front, own = await get(http, "/"), await get(http, "/rolls", player="bo")
    third, second, first = map(text, section(front, "rolls").split("<li ")[1:])
    assert re.search(r"first .* [>≤] 14 extreme, of 70", first)
    assert re.search(r"second .* [>≤] 80 with \+10 modifier", second)
    assert re.search(r"third .* against Smith \d+ [>≤] 45 (win|lose|tie)", third)
    assert "third" in own and "second" not in own
    closed = section(front, "closed")
    assert re.findall(r'id="board-(\d)', closed) == list("17654") and 'rel="next"' in closed
    async with browsing(load_world(folder, Language.ZH), db) as http:
        badges = re.findall('class="tag.*?">(.*?)<', await get(http, "/"))
    assert "已结算" in badges and not re.search("[a-z]", "".join(badges))


async def test_it_shows_whichever_database_is_there(sqlite_db, tmp_path):
    other = str(tmp_path / "other.sqlite")
    for db, title in (sqlite_db, "Old game"), (other, "New game"):
        async with play(db, harrow(), npc="Captain", clock=Clock()) as game:
            await publish_as(game, title, step("use", "Well"))
    async with browsing(harrow(), sqlite_db) as http:
        assert "Old game" in await get(http, "/search", q="game")
        Path(sqlite_db).unlink()
        away = await http.get("/")
        assert away.status_code == 503 and "There is no database" in away.text
        shutil.copyfile(other, sqlite_db)
        assert "New game" in await get(http, "/search", q="new")
        assert not cards(await get(http, "/search", q="old"), "quest")


async def test_it_reads_the_released_format_and_leaves_it_as_it_is(sqlite_db):
    with closing(sqlite3.connect(sqlite_db)) as connection:
        connection.executescript(DUMP)
    before = Path(sqlite_db).read_bytes()
    async with browsing(released_world("lowwater"), sqlite_db) as http:
        http.auth = "ann", RECORDED["tokens"]["live"]
        front = await get(http, "/")
    assert len(cards(front, "quest")) == 7 and cards(front, "negotiation") and "DC" in front
    assert Path(sqlite_db).read_bytes() == before


async def test_the_command_serves_only_reads_and_only_under_a_loopback_name(sqlite_db):
    async with play(sqlite_db):
        pass
    with dashboard("--db", sqlite_db) as url, httpx2.Client(trust_env=False) as http:
        assert url.startswith("http://127.0.0.1:")
        page = http.get(url)
        assert "Lowwater" in page.text and "board-1" in page.text
        assert "default-src 'none'" in page.headers["content-security-policy"]
        assert all(re.match("/(?!/)", to) for to in re.findall(r'(?:src|href)="(.*?)"', page.text))
        assert http.get(f"{url}style.css").headers["content-type"].startswith("text/css")
        assert http.get(url, headers={"Host": "localhost.example"}).status_code == 400
        assert http.post(url).status_code == 405
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_cli("dashboard", "--db", sqlite_db, "--port", taken.getsockname()[1])
    assert done.returncode == 1 and "Choose another --port" in done.stderr


def test_it_never_creates_a_database_nor_reads_the_port_of_serve(sqlite_db, monkeypatch):
    monkeypatch.setenv("NPC_TASKS_PORT", "no number")
    done = run_cli("dashboard", "--db", sqlite_db)
    assert done.returncode == 1 and "There is no database" in done.stderr
    assert not list(Path(sqlite_db).parent.iterdir())


def link(html, start):
    return unescape(re.search(f'href="({start}[^"]*)"', html)[1])


async def test_a_negotiation_outlasts_the_log_and_a_load_is_called_one(db, monkeypatch):
    monkeypatch.setattr(call_log, "MOST_ROWS", 4)
    monkeypatch.setattr(app, "PAGE_SIZE", 2)
    world = harrow()
    async with play(db, world, toolsets=TOOLSETS) as game, browsing(world, db) as http:
        async with logged(game) as playing:
            clerk = playing.acting(npc="Clerk")
            for target in ("Alley", "Pier", "Well"):
                await clerk.ok(
                    "draft_agent_task", **tale(step("talk", "Keeper"), title=target, gold=1)
                )
            save = (await playing.host.ok("save_player"))["save"]
            for _ in range(4):
                await clerk.ok("talk_to_npc")
            await publish_as(clerk, "Lost to a load", step("use", "Well"))
            await playing.host.ok("load_player", save=save)
        pages = await every_page(http, "/negotiations?player=player")
    undone, *older = [card for page in pages for card in cards(page, "negotiation").values()]
    assert "undone" in undone and "no draft" not in undone
    assert [re.search(r"draft-\d", card)[0] for card in older] == ["draft-3", "draft-2", "draft-1"]
    assert "Alley" in older[-1] and "replaced" in older[-1]


async def test_search_finds_drafts_tasks_and_names_as_they_are_typed(db, folder):
    world = load_world(folder)
    async with play(db, world, toolsets=TOOLSETS) as game, browsing(world, db) as http:
        async with logged(game) as playing:
            emile = playing.acting(player="Émile", npc="Clerk")
            for _ in range(9):
                await emile.ok("draft_agent_task", **tale(step("use", "Well"), title="芦苇"))
            await publish_as(emile, "Tenth", step("use", "Well"))
            await playing.acting(player="turned away").call("turn_in_task", task_id="quest-1")
            await crowd.play_board(playing)

        first = await get(http, "/search", q="draft-1")
        assert not cards(first, "quest")
        assert [re.search(r"draft-\d+", c)[0] for c in cards(first, "negotiation").values()] == [
            "draft-1"
        ]
        assert len(cards(await get(http, "/search", q="蘆葦"), "negotiation")) == 5
        for typed, name in (("émile", "Émile"), ("away", "turned away")):
            assert name in section(await get(http, "/search", q=typed), "players")
        assert (await http.get("/player", params={"player": "émile"})).status_code == 404
        assert "turned away" in await get(http, "/player", player="turned away")

        task = await get(http, link(await get(http, "/search", q="paid last"), "/board/"))
        assert "Soon." in task and "Done" in task and "settled" in task
        talk = await get(http, link(await get(http, "/quests/1"), "/negotiations\\?"))
        assert "confirm_agent_task" in talk and "Tenth" in talk


async def test_a_purse_line_leads_to_its_roll(sqlite_db):
    async with (
        play(sqlite_db, seed=lambda _: seed_giving(20)) as game,
        browsing(builtin(), sqlite_db) as http,
    ):
        await game.ok("attempt_stage", stage_name="Crab Flats", difficulty="easy")
        roll = await get(http, link(await get(http, "/player", player="player"), "/rolls\\?q"))
    assert re.search(r"Crab Flats str .*success 20 ", text(section(roll, "rolls")))


async def test_a_designer_sees_facts_and_how_many_reached_each_ending(db):
    world = load_world(Path(__file__).parents[1] / "written" / "shapes")
    async with play(db, world) as game, browsing(world, db) as http:
        for name in ("ann", "bo"):
            player = game.acting(player=name)
            draft = await player.acting(npc="Reeve").ok("draft_agent_task", quest="bandit")
            quest = await player.ok("confirm_agent_task", draft_id=draft["draft_id"])
            await player.acting(npc="Rook").ok(
                "turn_in_task", task_id=quest["task_id"], ending="joined"
            )
        endings, ann = text(await get(http, "/endings")), await get(http, "/player", player="ann")
    assert "bandit.joined Ask Rook for a share 2" in endings
    assert "bandit.paid Pay Rook to move on 0" in endings
    assert "law -1 outlaws 1 bandit.joined" in text(section(ann, "facts"))
