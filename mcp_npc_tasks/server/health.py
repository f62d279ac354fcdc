"""What a supervisor or a load balancer asks. Neither route needs a token or tells a secret."""

import sqlalchemy as sa
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from mcp_npc_tasks.store.database import Database, StorageError
from mcp_npc_tasks.store.schema import about
from mcp_npc_tasks.store.statements import Statement

_PROBE = Statement(sa.select(about.c.key).limit(1))


def health_routes(database: Database) -> list[Route]:
    async def alive(request: Request) -> JSONResponse:
        return JSONResponse({"status": "ok"})

    async def ready(request: Request) -> JSONResponse:
        try:
            await database.read(lambda tx: tx.all(_PROBE))
        except StorageError:
            return JSONResponse({"status": "unavailable"}, 503)
        return JSONResponse({"status": "ok"})

    return [Route("/healthz", alive), Route("/readyz", ready)]
