"""Which web pages may call the server, and under which host names."""

import re
from collections.abc import Iterable, Sequence

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware

from mcp_npc_tasks.errors import UserError

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
# `null` is a page opened from a file, and also a sandboxed frame on any site.
_ANY_SITE = {"*", "null"}
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?")
_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")


def parse_origins(typed: Iterable[str]) -> tuple[str, ...]:
    """The values of --allow-origin, each as a browser sends it."""
    origins = [word.rstrip("/") for word in " ".join(typed).lower().replace(",", " ").split()]
    for origin in origins:
        if origin not in _ANY_SITE and not _ORIGIN.fullmatch(origin):
            raise UserError(
                f"--allow-origin {origin!r} is not an origin. Give the page's scheme, host and "
                "port, with no path: https://game.example or http://localhost:5173."
            )
    return tuple(_DEFAULT_PORT.sub(r"\1\2", origin) for origin in origins)


def security(host: str, origins: Sequence[str], needs_token: bool) -> TransportSecuritySettings:
    """The check of Origin, which both transports make."""
    if not needs_token and (wide := sorted(_ANY_SITE.intersection(origins))):
        raise UserError(
            f"--allow-origin {wide[0]} would let any web site in, since this database has no "
            "tokens. Name your page's origin, or run `mcp-npc-tasks token create --player NAME`."
        )
    return TransportSecuritySettings(
        allowed_origins=[*(f"http://{name}" for name in _own_names(host)), *origins],
        validate_host=False,
        validate_origin="*" not in origins,
    )


def own_host(host: str) -> TransportSecurityMiddleware:
    """The check of Host, for a server with no tokens, whose port any web page can reach.

    A page cannot know a token, so with tokens any Host will do, as it must behind a proxy.
    """
    settings = TransportSecuritySettings(allowed_hosts=_own_names(host), validate_origin=False)
    return TransportSecurityMiddleware(settings)


def _own_names(host: str) -> list[str]:
    return [name + port for name in {*_LOOPBACK_NAMES, host} for port in ("", ":*")]


def cross_origin(origins: Sequence[str]) -> list[Middleware]:
    """Answers preflights, which carry no token, and lets these origins read every answer."""
    cors = Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=["Retry-After", "WWW-Authenticate"],
    )
    return [cors] if origins else []
