"""PostgreSQL, which many workers can share. Importing this needs the `postgres` extra."""

from importlib.util import find_spec

from mcp_npc_tasks.errors import UserError

if find_spec("asyncpg") is None:
    raise UserError('PostgreSQL needs an extra. Run: pip install "mcp-npc-tasks[postgres]"')
