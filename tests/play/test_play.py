import json
import re
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import psutil
import pytest
from hatchling.builders.wheel import WheelBuilder

from mcp_npc_tasks import open_engine
from mcp_npc_tasks.apps.play.app import TOOLSETS, play_app, with_table
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.world.load import load_world
from tests.dashboard.markup import write_world
from tests.play.served import playing
from tests.support import ROOT, builtin

PAGE = ROOT / "mcp_npc_tasks/apps/play/page"


@asynccontextmanager
async def browsing(tmp_path, world):
    async with open_engine(world, tmp_path / "game.sqlite", toolsets=TOOLSETS) as engine:
        transport = httpx2.ASGITransport(await play_app(engine, "player"))
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as http:
            yield http


def test_the_command_serves_the_page_and_its_calls_on_loopback_only(tmp_path):
    with playing("--db", tmp_path / "game.sqlite") as url, httpx2.Client(trust_env=False) as http:
        port = httpx2.URL(url).port
        sockets = [s for child in psutil.Process().children() for s in child.net_connections()]
        assert {s.laddr.ip for s in sockets if s.laddr.port == port} == {"127.0.0.1"}
        assert "<title>Lowwater</title>" in http.get(url).text

        params = {"name": "converse", "arguments": {}, "_meta": {"npc-tasks/npc": "Pip"}}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}

        def post(**headers):
            return http.post(
                f"{url}mcp", json=call, headers={"Accept": "application/json", **headers}
            )

        assert post().json()["result"]["structuredContent"]["npc"] == "Pip"
        assert post(Origin="https://game.example").status_code == 403
        assert post(Host="game.example").status_code == 421
        assert http.get(url, headers={"Host": "game.example"}).status_code == 400


async def test_every_file_that_the_page_names_is_served_under_a_strict_policy(tmp_path):
    wanted, types = ["/"], {}
    async with browsing(tmp_path, builtin()) as http:
        for path in wanted:
            response = await http.get(path)
            assert response.status_code == 200, path
            types[path] = response.headers["content-type"].partition(";")[0]
            policy = [
                rule.split() for rule in response.headers["content-security-policy"].split(";")
            ]
            assert ["default-src", "'none'"] in policy
            assert {word for _, *words in policy for word in words} == {
                "'none'",
                "'self'",
                "'script'",
            }
            named = re.findall(r'(?:href="|src="|from "\./)([^"]+)"', response.text)
            wanted += {f"/{name}" for name in named} - set(wanted)
        assert (await http.get("/index.html")).status_code == 404
    assert set(wanted) == {"/"} | {f"/{f.name}" for f in PAGE.iterdir() if f.suffix != ".html"}
    assert (types["/main.js"], types["/style.css"]) == ("text/javascript", "text/css")


async def test_markup_in_the_worlds_name_stays_text(tmp_path):
    world = load_world(write_world(tmp_path / "world"))
    async with browsing(tmp_path, world) as http:
        page = (await http.get("/")).text
    assert (page.count("<script"), page.count("<img")) == (2, 0)
    assert json.loads(re.search(r'id="world">(.*?)</script>', page)[1])["name"] == world.name


async def test_a_database_with_tokens_is_not_opened_to_everyone(tmp_path):
    async with open_engine(builtin(), tmp_path / "game.sqlite", toolsets=TOOLSETS) as engine:
        await engine.database.write(lambda tx: tokens.create(tx, "ann", ["player"], 0))
        with pytest.raises(UserError, match="has tokens"):
            await play_app(engine, "player")


async def test_a_world_with_no_table_gets_a_place_for_each_area(tmp_path):
    world = with_table(load_world(ROOT / "examples/worlds/qingshi"))
    async with open_engine(world, tmp_path / "game.sqlite", toolsets=TOOLSETS) as engine:
        session = engine.session()
        table = await session.call("get_table_state")
        attempt = await session.call("attempt_stage", stage_name="后山竹林", difficulty="简单")
    assert table["place"] == "渡口"
    assert [p["npcs"] for p in table["places"] if p["name"] == "后山"] == [["孙郎中"]]
    assert (attempt["status"], attempt["moved_to"]) == ("ok", "后山")
    assert with_table(builtin()) is builtin()


def test_the_page_ships_in_the_wheel():
    shipped = {Path(file.path) for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    assert set(PAGE.iterdir()) <= shipped
