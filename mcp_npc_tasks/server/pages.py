"""What pages for a browser share: their headers and, on this machine, host check and launch."""

from collections.abc import Callable

from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mcp_npc_tasks.server.gate import is_forwarded
from mcp_npc_tasks.server.http import HttpServer, InFlight, listen, stop_signal

HOST = "127.0.0.1"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def page_headers(*more_policy: str) -> dict[str, str]:
    """Headers under which a page runs only its own files, and is never framed or kept."""
    return {
        "Content-Security-Policy": "; ".join([_POLICY, *more_policy]),
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "X-Frame-Options": "DENY",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
    }


def _refusing_proxies(app: ASGIApp) -> ASGIApp:
    refused = PlainTextResponse(
        "These pages are for this machine only, and are not served through a proxy. "
        "To see them from another machine, forward the port with ssh -L.",
        403,
    )

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        is_proxied = scope["type"] == "http" and is_forwarded(Request(scope))
        await (refused if is_proxied else app)(scope, receive, send)

    return checked


# Any site can point a name of its own at the loopback address, but not forge the Host.
THIS_MACHINE_ONLY = (
    Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"]),
    Middleware(_refusing_proxies),
)


async def serve_pages(app: ASGIApp, port: int, announce: Callable[[str], None]) -> None:
    """Serves on loopback until Ctrl+C. `announce` is given the address once it can be opened."""
    with listen(HOST, port, "--port") as listener:
        server = HttpServer(app, InFlight(), stop_signal(), 1)
        announce(f"http://{HOST}:{listener.getsockname()[1]}/")
        await server.serve([listener])
