"""The game's page and its files, beside the server's own /mcp."""

from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from mcp_npc_tasks.engine.assembly import Engine
from mcp_npc_tasks.engine.identity import Credentials, Trust, named_caller
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.locale.sources import in_page
from mcp_npc_tasks.players.rules import xp_for_next_level
from mcp_npc_tasks.readers.ruleset.reader import read_ruleset
from mcp_npc_tasks.server import tokens
from mcp_npc_tasks.server.build import build_server
from mcp_npc_tasks.server.gate import request_credentials
from mcp_npc_tasks.server.http import HttpOptions, http_app
from mcp_npc_tasks.server.pages import HOST, THIS_MACHINE_ONLY, page_headers
from mcp_npc_tasks.steps.registry import step_headings
from mcp_npc_tasks.world.model import World

TOOLSETS = ("quests", "table", "converse")
_FILES = Path(__file__).with_name("page")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = page_headers("form-action 'none'", "require-trusted-types-for 'script'")


def with_table(world: World) -> World:
    """The world as it is or, with no table.toml, with the plain table, so that it can be played."""
    if world.ruleset or not world.keeps_journal:
        return world
    return replace(world, ruleset=read_ruleset(world, or_plain=True))


async def play_app(engine: Engine, player: str, model_seconds: float = 0) -> Starlette:
    """`model_seconds` is how long the model may take over a turn, or 0 where there is none."""
    if await engine.database.read(tokens.are_in_use):
        raise UserError(
            "This database has tokens, and play would let any program on this machine past them. "
            "Give it a database of its own, such as --db play.sqlite."
        )
    credentials = Credentials(named_caller(engine.world, player, None, "player"), Trust.ONE_PLAYER)
    server = build_server(engine, request_credentials(credentials))
    options = HttpOptions(HOST, port=0, workers=1, rate_limit=0)
    app = http_app(server, engine, options, needs_token=False)
    app.routes.append(_route("/", _page(engine.world, model_seconds), "text/html"))
    for file in _FILES.iterdir():
        if media_type := _MEDIA_TYPES.get(file.suffix):
            app.routes.append(_route(f"/{file.name}", file.read_text("utf-8"), media_type))
    return app


def _page(world: World, model_seconds: float) -> str:
    """The page, with what a game knows of itself before its first call."""
    facts = {
        "id": world.id,
        "name": world.translated(world.name),
        "description": world.translated(world.description),
        "gold": world.translated(world.gold.name),
        "xp": world.translated(world.xp.name),
        "coins": {world.translated(name): worth for name, worth in world.coins.items()},
        "words": {each.english: world.say(each.english) for each in in_page(_FILES / "words.js")},
        "labels": {label: world.translated(label) for label in world.labels},
        "steps": step_headings(world),
        "level_ends": [xp_for_next_level(world, n) for n in range(world.chapters[-1].max_level)],
        "locale": str(world.language.locale).replace("_", "-"),
        "model_seconds": model_seconds,
    }
    pages = Environment(autoescape=True, undefined=StrictUndefined)
    template = pages.from_string((_FILES / "index.html").read_text("utf-8"))
    return template.render(world=facts, language=world.language, say=world.say)


def _route(path: str, text: str, media_type: str) -> Route:
    response = Response(text, headers=_HEADERS, media_type=media_type)
    return Route(path, response, methods=["GET"], middleware=THIS_MACHINE_ONLY)
