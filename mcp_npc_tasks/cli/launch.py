"""Running `serve`: over stdio, or over HTTP in this process or in workers on one socket."""

import asyncio
import gc
import logging
import socket
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import anyio

from mcp_npc_tasks.cli.workers import Link, supervise
from mcp_npc_tasks.engine.assembly import Engine, open_engine
from mcp_npc_tasks.engine.identity import Credentials, named_caller
from mcp_npc_tasks.engine.registry import HOST
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.server import http, tokens
from mcp_npc_tasks.server.build import build_server
from mcp_npc_tasks.server.gate import request_credentials
from mcp_npc_tasks.server.guards import largest_body
from mcp_npc_tasks.server.http import HttpOptions, HttpServer, InFlight, stop_signal
from mcp_npc_tasks.server.logs import LogFormat, log_call, start_logging
from mcp_npc_tasks.server.stdio import serve_stdio
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Launch:
    """The options of `serve` that do not depend on the transport."""

    world: Path | None
    lang: Language | None
    player: str
    npc: str | None
    log_format: LogFormat
    log_calls: bool
    engine_options: Mapping[str, Any]

    def start(self, *, warn: bool = True) -> World:
        """Starts the log and loads the world."""
        start_logging(self.log_format)
        # By default the collector runs several times a call, to find next to nothing.
        gc.set_threshold(20_000)
        world = load_world(self.world, self.lang)
        for warning in world.warnings if warn else ():
            logger.warning("%s", warning)
        # The world and the imports live as long as the process: spare the collector the walk.
        gc.freeze()
        return world

    def credentials(self, world: World) -> Credentials:
        """Who calls on a connection with no token, which is trusted as far as the flags say."""
        role = HOST if HOST in self.engine_options["toolsets"] else "player"
        return Credentials(named_caller(world, self.player, self.npc, role))

    def open(self, world: World) -> AbstractAsyncContextManager[Engine]:
        listeners = [log_call] if self.log_calls else []
        return open_engine(world, listeners=listeners, **self.engine_options)


async def serve_one_client(launch: Launch, world: World) -> None:
    credentials = launch.credentials(world)
    async with launch.open(world) as engine:
        await serve_stdio(
            build_server(engine, lambda ctx: credentials), largest_body(engine.registry)
        )


def serve_http(launch: Launch, options: HttpOptions) -> None:
    should_stop = stop_signal()
    world = launch.start()
    needs_token = anyio.run(_needs_token, launch, world, options)
    if launch.engine_options["ask_player"]:
        logger.warning("Over /mcp, only a client on revision 2026-07-28 or later can be asked.")
    with http.listen(options.host, options.port) as listener:
        url = f"http://{http.url_host(options.host)}:{listener.getsockname()[1]}"
        more = f"and {url}/sse" if options.workers == 1 else f"with {options.workers} workers"
        if options.public_url:
            more += f". Invited players sign in at {options.public_url}/mcp"
        announce = partial(logger.info, "Serving %s at %s/mcp %s", world.name, url, more)
        service = _Service(launch, options, listener, needs_token)
        if options.workers == 1:
            anyio.run(service.serve, world, Link(announce, should_stop))
        else:
            supervise(service.work, options.workers, Link(announce, should_stop), listener.close)
    logger.info("Stopped")


async def _needs_token(launch: Launch, world: World, options: HttpOptions) -> bool:
    """Whether callers need a token. Also finds, once, whatever would stop every worker."""
    launch.credentials(world)
    async with launch.open(world) as engine:
        in_use = bool(options.public_url) or await engine.database.read(tokens.are_in_use)
    if not in_use and not http.is_loopback(options.host):
        raise UserError(
            f"--host {options.host} would let anyone in, since this database has no tokens. "
            "Run `mcp-npc-tasks token create --player NAME` first, or use 127.0.0.1."
        )
    if not in_use:
        logger.info(
            "This database has no tokens, so any program on this machine can call the server. "
            "To require one, run `mcp-npc-tasks token create`."
        )
    return in_use


@dataclass(frozen=True)
class _Service:
    """All that a worker needs. It reaches one through a pipe, where no password shows."""

    launch: Launch
    options: HttpOptions
    listener: socket.socket
    needs_token: bool

    def work(self, link: Link) -> None:
        # With Windows' default loop, only one process could accept from the shared socket.
        loop = {"loop_factory": asyncio.SelectorEventLoop}
        anyio.run(self.serve, self.launch.start(warn=False), link, backend_options=loop)

    async def serve(self, world: World, link: Link) -> None:
        credentials = request_credentials(self.launch.credentials(world))
        async with self.launch.open(world) as engine:
            server = build_server(engine, credentials)
            server.middleware.append(in_flight := InFlight())
            app = http.http_app(server, engine, self.options, needs_token=self.needs_token)
            if url := self.options.public_url:
                from mcp_npc_tasks.server.sign_in.site import SignInSite

                app.routes.extend(SignInSite(engine.world, engine.database, url).routes())
            serving = HttpServer(app, in_flight, link.should_stop, self.options.workers)
            link.report_ready()
            await serving.serve([self.listener])
