"""Signing in by invitation, and the failure cases of MCP's authorization spec."""

import asyncio
import html
import re
import time
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest

from mcp_npc_tasks.cli.commands import token as token_command
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.sign_in import grants
from mcp_npc_tasks.server.sign_in import site as routes
from mcp_npc_tasks.store.database import StorageError
from mcp_npc_tasks.world.load import load_world
from tests.board.hall import differences, job
from tests.server.signing_in import BACK, URL, App, invite, query, signed_in, site
from tests.serving import new_token, serving
from tests.support import ROOT, builtin, lines


@pytest.fixture
def wait(monkeypatch):
    """Moves the wall clock, which the SDK reads too."""
    return lambda seconds: monkeypatch.setattr(
        time, "time", lambda then=time.time: then() + seconds
    )


async def test_a_sign_in_is_a_player_whatever_scopes_it_asks_for(sqlite_db):
    async with site(sqlite_db) as http:
        app, scope = (
            await App.registered(http, scope="host operator"),
            "host operator offline_access",
        )
        code = await app.code(await invite(http.engine.database), scope=scope)
        assert await app.exchange(code, scope=scope) is None
        for _ in range(2):
            assert app.tokens["scope"] == "player" and await app.status() == "ok"
            for tool, meta in (
                ("list_events", {}),
                ("list_events", {"npc-tasks/role": "host"}),
                ("list_board", {"npc-tasks/role": "operator"}),
                ("get_journal", {"npc-tasks/player": "bo"}),
            ):
                assert (await app.call(tool, meta))["status"] == "forbidden"
            assert await app.refresh(scope=scope) is None


async def test_a_client_finds_everything_from_the_401(sqlite_db):
    async with site(sqlite_db) as http:
        refused = await http.post("/mcp", json={})
        assert refused.status_code == 401
        pointer = re.search(r'resource_metadata="(.*?)"', refused.headers["www-authenticate"])[1]
        resource = (await http.get(pointer)).json()
        server = (await http.get("/.well-known/oauth-authorization-server")).json()
        assert resource["resource"] == f"{URL}/mcp"
        assert resource["authorization_servers"] == [server["issuer"]]
        assert server["code_challenge_methods_supported"] == ["S256"]
        # Claude uses its metadata document only where it finds both of these.
        assert server["client_id_metadata_document_supported"]
        assert server["token_endpoint_auth_methods_supported"] == ["none"]
        app = await App.registered(http, token_endpoint_auth_method="client_secret_post")
        back = query((await app.submit(await invite(http.engine.database))).headers["location"])
        assert (back["state"], back["iss"]) == ("a&b 中", server["issuer"])


async def test_the_page_names_world_client_and_host_as_text_and_cannot_be_framed(sqlite_db):
    async with site(sqlite_db) as http:
        app = await App.registered(http, client_name="<b>Chat</b>\u202e\0")
        page = await app.page(state='"><script>')
        for shown in (builtin().name, "&lt;b&gt;Chat&lt;/b&gt;</bdi>", "<dd>app.example"):
            assert shown in page.text
        assert "<script" not in page.text and way_back(page)["error"] == "access_denied"
        assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


async def test_the_page_speaks_the_worlds_language(sqlite_db):
    async with site(sqlite_db, world=load_world(ROOT / "examples/worlds/qingshi")) as http:
        page = await (await App.registered(http)).submit("wrong")
        assert '<html lang="zh' in page.text and "邀请码有误" in page.text and "返回至" in page.text


def way_back(page):
    link = re.search(r'href="(.*?)"', page.text)
    return link and query(html.unescape(link[1]))


async def test_a_bad_request_gets_its_cause_and_neither_a_redirect_nor_the_invitation(sqlite_db):
    async with site(sqlite_db) as http:
        app, invitation = await App.registered(http), await invite(http.engine.database)
        for changes, error in (
            ({"code_challenge": None}, "invalid_request"),
            ({"code_challenge": ""}, "invalid_request"),
            ({"code_challenge_method": "plain"}, "invalid_request"),
            ({"response_type": "token"}, "unsupported_response_type"),
            ({"resource": "https://other.example/mcp"}, "invalid_target"),
            ({"resource": f"{URL}/other"}, "invalid_target"),
            ({"resource": "game"}, "invalid_target"),
            ({"redirect_uri": f"{BACK}/more"}, None),
            ({"redirect_uri": "https://app.example:8443/back"}, None),
            ({"redirect_uri": "https://other.example/back"}, None),
            *(({"client_id": id}, None) for id in (None, "nobody", "中", "WzEsMiwzXQ", "MQ")),
        ):
            for answer in (await app.page(**changes), await app.submit(invitation, **changes)):
                assert answer.status_code == 400 and "The cause" in answer.text, changes
                assert "<form" not in answer.text and (way_back(answer) or {}).get("error") == error
        assert "location" not in (await app.page(invitation=invitation)).headers
        assert await app.code(invitation, resource="HTTPS://Game.Example:443/mcp/")


async def test_a_code_returns_only_over_https_or_to_any_port_on_the_device(sqlite_db):
    async with site(sqlite_db) as http:
        for uri in (
            "http://app.example/",
            "javascript:alert(1)",
            f"{BACK}#x",
            "https://a@app.example",
            BACK + "x" * 2000,
        ):
            answer = await http.post("/register", json={"redirect_uris": [uri]})
            assert answer.json()["error"] == "invalid_redirect_uri"
        assert (await http.post("/register", content=b" " * 20_000)).status_code == 413
        app = await App.registered(
            http, redirect_uris=["http://localhost/back", "http://app.example/"]
        )
        assert "on this device" in (await app.page(redirect_uri="http://localhost:5123/back")).text
        for uri in (
            "http://localhost:5123/other",
            "http://a@localhost/back",
            "http://app.example/",
        ):
            assert (await app.page(redirect_uri=uri)).status_code == 400


async def test_an_invitation_works_once_as_people_type_it_and_expires(db, wait):
    async with site(db) as http:
        database = http.engine.database
        apps = [await App.registered(http) for _ in range(5)]
        raced, typed, revoked, late = [await invite(database) for _ in range(4)]
        answers = await asyncio.gather(*(app.submit(raced) for app in apps))
        assert sorted(answer.status_code for answer in answers) == [303, 400, 400, 400, 400]

        app = apps[0]
        first = await app.code(f" {typed.lower().replace('-', '－ ').replace('0', 'o')}\n")
        second = await app.code(typed)  # a double click
        assert [await app.exchange(first), await app.exchange(second)] == ["invalid_grant", None]
        await database.write(lambda tx: tokens.revoke(tx, 3, 0))
        assert [(await app.submit(each)).status_code for each in (typed, revoked)] == [400, 400]
        wait(601)
        assert "expired" in (await app.submit(late)).text


async def test_a_code_needs_its_verifier_client_address_and_resource_and_works_once(db, wait):
    async with site(db) as http:
        app, other = await App.registered(http), await App.registered(http)
        code, late = [await app.code(await invite(http.engine.database)) for _ in range(2)]
        for changes, error in (
            ({"code_verifier": other.verifier}, "invalid_grant"),
            ({"code_verifier": None}, "invalid_request"),
            ({"client_id": other.client_id}, "invalid_grant"),
            ({"client_id": "nobody"}, "invalid_client"),
            ({"redirect_uri": f"{BACK}/more"}, "invalid_request"),
            ({"resource": "https://other.example/mcp"}, "invalid_target"),
            ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
            ({"grant_type": "refresh_token", "refresh_token": code}, "invalid_grant"),
        ):
            assert await app.exchange(code, **changes) == error, changes
        assert await app.exchange(code) is None and await app.status() == "ok"
        assert await app.exchange(code) == "invalid_grant" and await app.status() == 401
        wait(grants.CODE_SECONDS + 1)
        assert await app.exchange(late) == "invalid_grant"


async def test_tokens_expire_and_rotate_and_a_second_use_ends_the_sign_in(db, wait):
    async with site(db) as http, site(db) as other_worker:
        app, raced, idle = [await signed_in(http) for _ in range(3)]
        first = replace(app, http=other_worker)
        wait(grants.ACCESS_SECONDS + 2)
        assert await app.status() == 401
        assert await app.refresh(client_id=idle.client_id) == "invalid_grant"
        assert await app.refresh(resource="https://other.example") == "invalid_target"
        for _ in range(3):
            assert await app.refresh() is None and await app.status() == "ok"
        assert await first.refresh() == "invalid_grant"
        assert await app.status() == 401 and await app.refresh() == "invalid_grant"

        both = await asyncio.gather(raced.refresh(), replace(raced, http=other_worker).refresh())
        assert set(both) == {None, "invalid_grant"}
        wait(grants.IDLE_SECONDS)
        assert await idle.refresh() == "invalid_grant"


async def test_only_an_access_token_of_this_server_in_the_header_opens_it(sqlite_db):
    async with site(sqlite_db) as http, site(sqlite_db, "https://other.example") as elsewhere:
        app, invitation = await App.registered(http), await invite(http.engine.database)
        code = await app.code(invitation)
        assert await replace(app, http=elsewhere).exchange(code) == "invalid_grant"
        assert await app.exchange(code) is None
        assert await replace(app, http=elsewhere).status() == 401
        assert await replace(app, http=elsewhere).refresh() == "invalid_grant"
        access, refresh = app.tokens["access_token"], app.tokens["refresh_token"]
        for secret in (invitation, code, refresh, access[:-1]):
            assert await replace(app, tokens={"access_token": secret}).status() == 401
        assert (
            await http.post("/mcp", params={"access_token": access}, json={})
        ).status_code == 401
        assert (
            await replace(app, tokens={"access_token": await new_token(sqlite_db, "bo")}).status()
            == "ok"
        )
        stored = b"".join(file.read_bytes() for file in Path(sqlite_db).parent.iterdir())
        for secret in (
            invitation,
            invitation.replace("-", ""),
            code,
            access,
            refresh[:48],
            refresh[48:],
        ):
            assert secret.encode() not in stored


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
async def test_a_client_ends_its_own_sign_in_and_no_other(sqlite_db, kind):
    async with site(sqlite_db) as http:
        app = await signed_in(http)
        for client, status in ((await App.registered(http), "ok"), (app, 401)):
            sent = {"token": app.tokens[kind], "client_id": client.client_id}
            assert (await http.post("/revoke", data=sent)).status_code == 200
            assert await app.status() == status


async def test_guesses_and_registrations_are_limited_by_address(sqlite_db, monkeypatch):
    monkeypatch.setattr(routes, "INTRODUCTIONS", (200, 3))
    async with site(sqlite_db) as http:
        app, invitation = await App.registered(http), await invite(http.engine.database)
        guesses = await asyncio.gather(*(app.submit(f"guess {n}") for n in range(12)))
        assert sorted(each.status_code for each in guesses) == [400] * 10 + [429] * 2
        assert 0 < int((await app.submit(invitation)).headers["retry-after"]) <= 60
        more = [await http.post("/register", json={"redirect_uris": [BACK]}) for _ in range(3)]
        assert [each.status_code for each in more] == [201, 201, 429]
        assert int(more[-1].headers["retry-after"]) > 3600
        neighbour = httpx2.ASGITransport(http.app, client=("203.0.113.9", 1))
        async with httpx2.AsyncClient(transport=neighbour, base_url=URL) as other:
            assert await replace(app, http=other).code(invitation)


async def test_a_failure_of_storage_ends_no_sign_in(sqlite_db, monkeypatch):
    async def failing(*arguments):
        raise StorageError("the disk is full")

    async with site(sqlite_db) as http:
        app, invitation = await signed_in(http), await invite(http.engine.database)
        with monkeypatch.context() as patch:
            patch.setattr(grants, "_find", failing)
            assert await app.refresh() == "temporarily_unavailable"
            assert (await app.submit(invitation)).status_code == 503
        assert await app.refresh() is None and await app.code(invitation)


async def test_a_name_is_one_players_own_and_a_refused_one_spares_the_invitation(db):
    async with site(db) as http:
        ann = await signed_in(http, "ann", name=" 云  游 ")
        app, invitation = await App.registered(http), await invite(http.engine.database, "bo")
        for name in ("雲 游", "ANN", "pip", "<b>", "npc:Pip", "x" * 25, "a\0"):
            refused = await app.submit(invitation, name=name)
            assert refused.status_code == 400 and invitation in refused.text, name
        assert await app.exchange(await app.code(invitation, name="Bo O'Hara")) is None
        for player in ("ann", "bo"):
            await http.engine.session(player, role="host").send("seat_player", {"table": "t"})
        roster = (await ann.call("get_table_state"))["roster"]
        assert {each["id"]: each["name"] for each in roster} == {"ann": "云 游", "bo": "Bo O'Hara"}


async def test_fifty_players_share_a_board_and_see_names_but_no_journals(db):
    async with site(db) as http:
        apps = await asyncio.gather(
            *(signed_in(http, f"p{n}", name=f"Hero {n}") for n in range(50))
        )

        async def post(n):
            gift = {"event_id": "gift", "gained": lines(gold=2000)}
            await http.engine.session(f"p{n}", role="host").send("report_progress", gift)
            posted = await apps[n].call(
                "post_board_task", **job(reward=1000 + n, checklist=[{"text": "Sing"}])
            )
            return posted["task"]["task_id"]

        async def work(n):
            act = {"task_id": tasks[n - 1]}
            claimed = await apps[n].call("act_on_board_task", **act, action="claim")
            assert claimed["quoted_names"] == {f"player:p{(n - 1) % 50}": f"Hero {(n - 1) % 50}"}
            await apps[n].call(
                "act_on_board_task", **act, action="submit", text="La", answers=["Sung"]
            )
            done = await apps[n - 1].call(
                "act_on_board_task", **act, action="accept", verdicts=[True]
            )
            assert done["status"] == "ok", done

        tasks = await asyncio.gather(*map(post, range(50)))
        page = await apps[0].call("list_board")
        assert {task["publisher"] for task in page["tasks"]} - {"player:p0"} == {
            *page["quoted_names"]
        }
        await asyncio.gather(*map(work, range(50)))
        assert (await apps[0].call("get_journal", {"npc-tasks/player": "p1"}))[
            "status"
        ] == "forbidden"
        purses = [(await app.call())["purse"]["gold"] for app in apps]
        assert purses == [2049] + [1999] * 49 and not await differences(http)


async def test_an_operator_invites_lists_and_revokes_on_a_running_server(sqlite_db, capsys):
    async def command(run, *arguments, **options):
        await asyncio.to_thread(run, *arguments, db=sqlite_db, **options)
        return capsys.readouterr().out.strip()

    with serving(sqlite_db, "--public-url", f"{URL}/mcp", "--toolsets", "quests,table") as server:
        async with httpx2.AsyncClient(base_url=server.url, timeout=60) as http:
            assert (await http.post("/mcp", json={})).status_code == 401, "even with no token yet"
            invitation = await command(token_command.invite, "ann", table="Friday")
            assert (await command(token_command.list_tokens)).endswith("\tinvitation")
            app = await App.registered(http, client_name="Chat")
            assert (
                await app.exchange(await app.code(invitation, resource=None), resource=None) is None
            )
            assert (await app.call("get_table_state"))["table"] == "friday"
            assert (await command(token_command.list_tokens)).endswith(
                "\tsign-in: Chat (app.example)"
            )
            await command(token_command.revoke, 1)
            assert await app.status() == 401 and await app.refresh(resource=None) == "invalid_grant"


def test_the_public_url_is_an_https_origin():
    for typed in (URL, f" {URL}/", "HTTPS://Game.Example:443/mcp/"):
        assert routes.parse_public_url(typed) == URL
    assert routes.parse_public_url("http://localhost:8000") == "http://localhost:8000"
    for typed in (
        "game.example",
        "http://game.example",
        f"{URL}/game",
        f"{URL}?a",
        f"{URL}#",
        "https://a@game.example",
    ):
        with pytest.raises(UserError, match="must be the HTTPS address"):
            routes.parse_public_url(typed)


async def test_inviting_to_a_table_does_not_edit_the_world_under_a_server(sqlite_db):
    served = replace(load_world(ROOT / "examples/worlds/qingshi"), id=builtin().id)
    async with site(sqlite_db, world=served) as http:
        with pytest.raises(UserError, match="as it is served"):
            await asyncio.to_thread(token_command.invite, "ann", table="t", db=sqlite_db)
        assert (await http.get("/readyz")).status_code == 200


async def test_a_sign_in_outlasts_the_move_to_postgres(sqlite_db, postgres_db):
    from mcp_npc_tasks.store.postgres.copying import copy_to_postgres
    from mcp_npc_tasks.store.postgres.opening import parse_address

    async with site(sqlite_db) as http:
        app = await signed_in(http, name="Ann")
    await copy_to_postgres(Path(sqlite_db), parse_address(postgres_db))
    async with site(postgres_db) as app.http:
        assert await app.status() == "ok" and await app.refresh() is None
        assert await (await signed_in(app.http, "bo")).status() == "ok"
