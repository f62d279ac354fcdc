"""The pages over HTTP."""

import base64
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

import anyio
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from mcp_npc_tasks.apps.dashboard import board, endings, negotiations, players, quests, rolls
from mcp_npc_tasks.apps.dashboard.labels import label
from mcp_npc_tasks.apps.dashboard.reading import NEWEST, Query, Reading
from mcp_npc_tasks.apps.dashboard.search import Search
from mcp_npc_tasks.board.rules.task import BOARD
from mcp_npc_tasks.calls.references import number_of
from mcp_npc_tasks.engine.identity import Role
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players.edition import EDITION, edition_of, read_about
from mcp_npc_tasks.quests import views
from mcp_npc_tasks.quests.records import STATUSES
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.pages import THIS_MACHINE_ONLY, page_headers
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import T, Transaction, Work
from mcp_npc_tasks.tabletop.rules.d100 import needed
from mcp_npc_tasks.world.model import World

PAGE_SIZE = 25
_LONGEST_QUERY = 200
_HEADERS = page_headers("form-action 'self'")
# The browser asks for a name and a password, and sends them to this port and no other.
_CHALLENGE = {"WWW-Authenticate": 'Basic realm="mcp-npc-tasks dashboard"'}

# Each has a template of its name, and a page of its own at /NAME.
_LISTS: dict[str, Callable[[Reading], Awaitable[object]]] = {
    "quests": quests.read_quests,
    "drafts": quests.read_drafts,
    "negotiations": negotiations.read_negotiations,
    "refusals": negotiations.read_tally,
    "players": players.read_players,
    "purses": players.read_purses,
    "moves": players.read_moves,
    "rolls": rolls.read_rolls,
    "endings": endings.read_endings,
    "board": board.read_live_tasks,
    "closed": board.read_closed_tasks,
}
# The pages that are made of several lists, with how many rows each has there.
_FRONT = {"quests": 10, "negotiations": 5, "refusals": 5, "drafts": 5, "purses": 8, "rolls": 8}
_FRONT |= {"board": 10, "closed": 5}
_PLAYER = {"quests": 10, "negotiations": 5, "drafts": 5, "moves": 10, "rolls": 10}
_SEARCH = {"players": 10, "quests": PAGE_SIZE, "negotiations": 5, "board": 10}

Found = dict[str, Any]


class Dashboard:
    """Opens the database anew for each page, so it shows whichever is in that place by then."""

    def __init__(self, world: World, location: str) -> None:
        self._world, self._location = world, location
        self._registry, self._search = Registry(world), Search()
        self._templates = _environment(world)
        routes = [
            Route("/", partial(self._show, "front", partial(_lists, _FRONT))),
            Route("/search", partial(self._show, "lists", partial(_lists, _SEARCH))),
            Route("/player", partial(self._show, "player", _player)),
            Route("/quests/{id}", partial(self._one, QUEST, "quest", quests.read_story)),
            Route("/board/{id}", partial(self._one, BOARD, "task", board.read_task)),
            *(
                Route(f"/{name}", partial(self._show, "lists", partial(_lists, {name: PAGE_SIZE})))
                for name in _LISTS
            ),
            _asset("style.css", "text/css"),
            _asset("live.js", "text/javascript"),
        ]
        self.app = Starlette(routes=routes, middleware=THIS_MACHINE_ONLY, lifespan=self._indexing)

    @asynccontextmanager
    async def _indexing(self, app: Starlette) -> AsyncIterator[None]:
        async with anyio.create_task_group() as beside:
            beside.start_soon(self.prepare_search)
            yield
            beside.cancel_scope.cancel()

    def close(self) -> None:
        self._search.close()

    async def read(self, work: Work[T]) -> T:
        async with open_database(self._location, self._world.id, read_only=True) as database:
            return await database.read(work)

    async def prepare_search(self) -> None:
        """Indexes the quests ahead of the first search, which would otherwise wait for that."""
        with suppress(UserError):  # a page reports it
            await self.read(self._search.catch_up)

    async def _one(
        self,
        prefix: str,
        page: str,
        read: Callable[[Reading, int], Awaitable[object]],
        request: Request,
    ) -> Response:
        async def gather(reading: Reading) -> Found:
            return {"story": await read(reading, number_of(prefix, request.path_params["id"]) or 0)}

        return await self._show(page, gather, request)

    async def _show(
        self, page: str, gather: Callable[[Reading], Awaitable[Found]], request: Request
    ) -> Response:
        query = _query(request.query_params)

        async def work(tx: Transaction) -> Found | None:
            if not await _may_read(tx, request):
                return None
            reading = Reading(tx, self._registry, self._search, int(time.time()), query, PAGE_SIZE)
            edition = await read_about(tx, EDITION)
            is_edited = edition not in (None, edition_of(self._world))
            return {"found": await gather(reading), "is_edited": is_edited}

        try:
            if (values := await self.read(work)) is None:
                return self._asking_for_token()
            status = 404 if None in values["found"].values() else 200
        except UserError as error:
            page, values, status = "away", {"cause": str(error), "is_edited": False}, 503
        html = self._templates.get_template(f"{page}.html").render(values, query=query)
        return HTMLResponse(html, status, _HEADERS)

    def _asking_for_token(self) -> Response:
        message = self._world.tell(
            "This database has tokens. Load the page again, and give a host's or an operator's "
            "token as the password, with any user name. To make one, run: mcp-npc-tasks token "
            "create --player NAME --role operator"
        )
        return PlainTextResponse(message, 401, _HEADERS | _CHALLENGE)


async def _may_read(tx: Transaction, request: Request) -> bool:
    """The pages show every player's journal, so a player's own token does not open them."""
    if not await tokens.are_in_use(tx):
        return True
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            secret = base64.b64decode(secret).decode().rpartition(":")[2]
    token = await tokens.find(tx, secret.strip())
    return token is not None and not {Role.HOST, Role.OPERATOR}.isdisjoint(token.roles)


async def _lists(sizes: Mapping[str, int], reading: Reading) -> Found:
    return {name: await _LISTS[name](replace(reading, size=size)) for name, size in sizes.items()}


async def _player(reading: Reading) -> Found:
    profile = await players.read_profile(reading)
    return {"profile": profile, **(await _lists(_PLAYER, reading) if profile else {})}


def _query(sent: Mapping[str, str]) -> Query:
    def text(name: str) -> str:
        words = sent.get(name, "")[:_LONGEST_QUERY]
        return "".join(each if each.isprintable() else " " for each in words).strip()

    upto = number_of("", text("upto")) or NEWEST
    return Query(text("player"), text("q"), text("state"), upto, text("start"))


def _asset(name: str, media_type: str) -> Route:
    text = files(__package__).joinpath("page", name).read_text(encoding="utf-8")
    return Route(f"/{name}", lambda request: Response(text, 200, _HEADERS, media_type))


def _environment(world: World) -> Environment:
    pages = Environment(
        loader=PackageLoader("mcp_npc_tasks.apps.dashboard", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters |= {
        "whole": "{:,}".format,
        "signed": "{:+,}".format,
        "local_time": _local_time,
        "label": partial(label, world),
        "goods": partial(views.listed, world),
        "words": lambda step: kind_of(step.action).words(world, step),
    }
    pages.globals |= {
        "world": world,
        "tell": world.tell,
        "address": _address,
        "summary": lambda terms: f"{terms.title}: {views.summary(world, terms)}",
        "changes_left": partial(views.changes_left, world),
        "needed": needed,
        "NEWEST": NEWEST,
        "STATUSES": STATUSES,
    }
    return pages


def _address(path: str, **parameters: object) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"/{path}?{query}" if query else f"/{path}"


def _local_time(seconds: float, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromtimestamp(seconds).strftime(pattern)
