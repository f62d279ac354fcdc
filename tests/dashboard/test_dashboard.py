import json
import re
import socket
from contextlib import asynccontextmanager
from html import unescape
from pathlib import Path
from types import SimpleNamespace

import httpx2
from mcp import Client

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.dashboard import reading
from mcp_npc_tasks.dashboard.app import dashboard_app
from mcp_npc_tasks.engine.call_log import logging_calls
from mcp_npc_tasks.engine.identity import Credentials
from mcp_npc_tasks.engine.registry import ALL_TOOLSETS
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.server.build import build_server
from mcp_npc_tasks.store.database import StorageError
from mcp_npc_tasks.table.tables import CAMPAIGNS
from mcp_npc_tasks.world.load import load_world
from tests.dashboard.markup import SEALED, SHOWN, dashboard, marked, play_with_markup, write_world
from tests.support import Game, handshake, lines, play, run_cli
from tests.village import VILLAGE, errand, haggle, village


@asynccontextmanager
async def logged(game):
    """The game with its calls logged, as under `serve`."""
    credentials = Credentials(Caller("player", None, frozenset({"player", "host"})))
    async with (
        logging_calls(game.engine) as dispatcher,
        Client(build_server(dispatcher, lambda ctx: credentials)) as client,
    ):
        yield Game(client, dispatcher)


async def get(world, read):
    """From a database that can only be read."""
    transport = httpx2.ASGITransport(dashboard_app(world, SimpleNamespace(read=read)))
    async with httpx2.AsyncClient(transport=transport) as http:
        return await http.get("http://localhost/")


async def test_every_text_stays_text_and_no_secret_shows(db, tmp_path):
    world = load_world(write_world(tmp_path / "world"))
    async with play(db, world, toolsets=ALL_TOOLSETS) as game:
        async with logged(game) as playing:
            await play_with_markup(playing)
        read = game.engine.database.read
        html = (await get(world, read)).text
        [campaign] = await read(lambda tx: tx.all(CAMPAIGNS))
    assert "<script" not in html and "<img" not in html and "'\">" not in html
    text = unescape(html)
    for name in SHOWN:
        assert marked(name) in text or json.dumps(marked(name)) in text, name
    assert "1 entered" in text
    assert SEALED not in text and campaign["seed"] not in text


async def test_calls_are_sorted_into_their_negotiations(db):
    async with play(db, VILLAGE, toolsets=("quests", "host")) as game:
        async with logged(game) as playing:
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
        overview = await game.engine.database.read(reading.read_overview)
    assert [
        (each.player, each.npc, each.outcome, len(each.calls), each.refusals)
        for each in overview.negotiations
    ] == [
        ("ann", "Smith", "pending", 1, 0),
        ("ann", "Smith", "confirmed", 5, 2),
        ("bo", "Elder", None, 2, 1),
        ("ann", "Elder", None, 1, 0),
    ]
    assert [(player, draft.id) for player, draft in overview.drafts] == [("ann", 2)]


async def test_only_the_newest_drafts_and_purses_are_read(sqlite_db):
    async with play(sqlite_db, VILLAGE, toolsets=("quests", "host"), npc="Smith") as game:
        for number in range(22):
            player = game.acting(player=f"p{number}")
            await player.ok("draft_agent_task", **errand())
            await player.host.ok("report_progress", event_id="1", gained=lines(gold=number + 1))
        overview = await game.engine.database.read(reading.read_overview)
    newest = range(21, 1, -1)
    assert [player for player, _ in overview.drafts] == [f"p{n}" for n in newest]
    assert overview.purses == {f"player:p{n}": {"gold": n + 1} for n in newest}


async def test_an_empty_game_is_told_in_the_worlds_language(sqlite_db):
    world = village(Language.ZH)
    async with play(sqlite_db, world) as game:
        assert "当前没有草案" in (await get(world, game.engine.database.read)).text


async def test_a_database_that_is_away_is_named_as_the_cause():
    async def read(work):
        raise StorageError("the database is busy")

    response = await get(VILLAGE, read)
    assert response.status_code == 503 and "the database is busy" in response.text


async def test_the_command_serves_only_reads_and_only_under_a_loopback_name(sqlite_db):
    async with play(sqlite_db):
        pass
    with dashboard("--db", sqlite_db) as url, httpx2.Client(trust_env=False) as http:
        assert url.startswith("http://127.0.0.1:")
        page = http.get(url)
        assert "Lowwater" in page.text and "Crabs in my washing again" in page.text
        assert "default-src 'none'" in page.headers["content-security-policy"]
        assert set(re.findall(r'(?:src|href)="([^#"]+)', page.text)) == {"/", "/style.css"}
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
