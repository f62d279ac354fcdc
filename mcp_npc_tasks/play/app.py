"""The game's page and its files, beside the server's own /mcp."""

from importlib.resources import files
from pathlib import PurePath

from jinja2 import Environment, StrictUndefined
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import Response
from starlette.routing import Route

from mcp_npc_tasks.engine.assembly import Engine
from mcp_npc_tasks.engine.identity import Credentials, named_caller
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.build import build_server
from mcp_npc_tasks.server.http import HttpOptions, http_app
from mcp_npc_tasks.world.model import World

HOST = "127.0.0.1"
TOOLSETS = ("quests", "table", "converse")
_FILES = files(__package__) / "page"
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


async def play_app(engine: Engine, player: str, *, has_model: bool) -> Starlette:
    if await engine.database.read(tokens.are_in_use):
        raise UserError(
            "This database has tokens, and play would let any program on this machine past them. "
            "Give it a database of its own, such as --db play.sqlite."
        )
    credentials = Credentials(named_caller(engine.world, player, None, "player"))
    server = build_server(engine, lambda ctx: credentials)
    options = HttpOptions(HOST, port=0, workers=1, rate_limit=0)
    app = http_app(server, engine, options, needs_token=False)
    app.routes.append(_route("/", _page(engine.world, has_model), "text/html"))
    for file in _FILES.iterdir():
        if media_type := _MEDIA_TYPES.get(PurePath(file.name).suffix):
            app.routes.append(_route(f"/{file.name}", file.read_text("utf-8"), media_type))
    return app


def _page(world: World, has_model: bool) -> str:
    """The page, with what a game knows of itself before its first call."""
    facts = {
        "id": world.id,
        "name": world.name,
        "description": world.description,
        "gold": world.gold.name,
        "xp": world.xp.name,
        "coins": dict(world.coins),
        "has_model": has_model,
    }
    pages = Environment(autoescape=True, undefined=StrictUndefined)
    template = pages.from_string((_FILES / "index.html").read_text("utf-8"))
    return template.render(world=facts, language=world.say("en", "zh"))


def _route(path: str, text: str, media_type: str) -> Route:
    # Any site can point a name of its own at the loopback address, but not forge the Host.
    own_host = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])
    response = Response(text, headers=_HEADERS, media_type=media_type)
    return Route(path, response, methods=["GET"], middleware=[own_host])
