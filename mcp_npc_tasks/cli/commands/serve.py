"""The server."""

import sys
from enum import StrEnum
from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.cli.launch import Launch, serve_http, serve_one_client
from mcp_npc_tasks.cli.options import (
    ChapterOption,
    DbOption,
    LangOption,
    LevelOption,
    ModelModeOption,
    ModelOption,
    ModelTimeoutOption,
    ModelUrlOption,
    NpcOption,
    PlayerOption,
    SyncGameOption,
    WorldOption,
    model_arguments,
)
from mcp_npc_tasks.converse.modes import DEFAULT_TIMEOUT, Mode
from mcp_npc_tasks.engine.registry import ALL_TOOLSETS, DEFAULT_TOOLSETS
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server.http import SSE_NEEDS_ONE_WORKER, HttpOptions
from mcp_npc_tasks.server.logs import LogFormat
from mcp_npc_tasks.server.origins import parse_origins


class Transport(StrEnum):
    STDIO = "stdio"
    SSE = "sse"
    HTTP = "http"


def command(
    transport: Annotated[
        Transport, typer.Option(help="sse and http both serve /mcp and /sse.")
    ] = Transport.STDIO,
    world: WorldOption = None,
    db: DbOption = None,
    player: PlayerOption = "player",
    npc: NpcOption = None,
    chapter: ChapterOption = 1,
    level: LevelOption = 1,
    toolsets: Annotated[
        str, typer.Option(help=f"Comma-separated, out of: {', '.join(ALL_TOOLSETS)}.")
    ] = ",".join(DEFAULT_TOOLSETS),
    lang: LangOption = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    workers: Annotated[
        int, typer.Option(min=1, max=60, help="Processes that answer /mcp. Legacy SSE needs 1.")
    ] = 1,
    rate_limit: Annotated[
        int,
        typer.Option(min=0, help="Requests a minute for each token, on each worker. 0: no limit."),
    ] = 6000,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(help="Let a web page call, such as https://game.example. May be repeated."),
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(help="Let invited players sign in: your proxy's or tunnel's https://HOST."),
    ] = None,
    log_format: Annotated[
        LogFormat | None,
        typer.Option(help="Default: json over HTTP when stderr is no terminal, else text."),
    ] = None,
    log_calls: Annotated[
        bool, typer.Option("--log-calls", help="Log each call's player, tool and status.")
    ] = False,
    sync_game: SyncGameOption = False,
    ask_player: Annotated[
        bool, typer.Option("--ask-player", help="Ask before confirming, where the client can.")
    ] = False,
    model_url: ModelUrlOption = None,
    model: ModelOption = None,
    model_mode: ModelModeOption = Mode.GUIDED,
    model_timeout: ModelTimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Run the MCP server."""
    for_collector = transport is not Transport.STDIO and not sys.stderr.isatty()
    log_format = log_format or (LogFormat.JSON if for_collector else LogFormat.TEXT)
    names = tuple(toolsets.lower().replace(",", " ").split())
    options = {"db": db, "toolsets": names, "chapter": chapter, "level": level}
    options |= {"ask_player": ask_player, "sync_game": sync_game}
    options |= model_arguments(model_url, model, model_mode, model_timeout)
    launch = Launch(world, lang, player, npc, log_format, log_calls, options)
    if transport is Transport.STDIO:
        if workers > 1:
            raise UserError("--workers needs --transport http: stdio serves one client.")
        if public_url:
            raise UserError("--public-url needs --transport http: stdio serves one client.")
        anyio.run(serve_one_client, launch, launch.start())
    elif transport is Transport.SSE and workers > 1:
        raise UserError(SSE_NEEDS_ONE_WORKER)
    else:
        from mcp_npc_tasks.server.sign_in.site import parse_public_url  # slow to import

        origins = parse_origins(allow_origin or ())
        url = parse_public_url(public_url) if public_url else None
        serve_http(launch, HttpOptions(host, port, workers, rate_limit, origins, url))
