"""The page over HTTP."""

import time
from datetime import datetime
from functools import partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from mcp_npc_tasks.dashboard.reading import MOST_CALLS_SHOWN, read_overview, was_refused
from mcp_npc_tasks.quests import views
from mcp_npc_tasks.store.database import Database, StorageError
from mcp_npc_tasks.world.model import World

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def dashboard_app(world: World, database: Database) -> Starlette:
    template = _environment(world).get_template("page.html")
    style = files(__package__).joinpath("page/style.css").read_text(encoding="utf-8")

    async def page(request: Request) -> Response:
        try:
            overview = await database.read(read_overview)
        except StorageError as error:
            message = f"The database cannot be read: {error}. Reload once it is back."
            return PlainTextResponse(message, 503, _HEADERS)
        return HTMLResponse(template.render(vars(overview), now=time.time()), headers=_HEADERS)

    async def stylesheet(request: Request) -> Response:
        return Response(style, headers=_HEADERS, media_type="text/css")

    # Any site can point a name of its own at the loopback address, but not forge the Host.
    own_host = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])
    routes = [Route("/", page), Route("/style.css", stylesheet)]
    return Starlette(routes=routes, middleware=[own_host])


def _environment(world: World) -> Environment:
    pages = Environment(
        loader=PackageLoader("mcp_npc_tasks.dashboard", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"whole": "{:,}".format, "local_time": _local_time}
    pages.tests["refused"] = was_refused
    pages.globals |= {
        "world": world,
        "say": world.say,
        "summary": partial(views.summary, world),
        "changes_left": partial(views.changes_left, world),
        "most_calls": MOST_CALLS_SHOWN,
    }
    return pages


def _local_time(seconds: float, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromtimestamp(seconds).strftime(pattern)
