"""Imported by the fork server: what every worker would otherwise import and work out anew."""

from importlib import import_module

from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.world.load import load_world

for module in (
    "stress.faults.sabotage",
    "mcp_npc_tasks.cli.launch",
    "mcp_npc_tasks.store.postgres.opening",
    "sqlalchemy.dialects.postgresql.asyncpg",
    "anyio._backends._asyncio",
    "uvicorn.protocols.http.auto",
    "uvicorn.protocols.websockets.auto",
):
    import_module(module)
Registry(load_world())
