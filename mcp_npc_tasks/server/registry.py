"""The name under which tests/board/hall.py imports `load_toolsets`."""

from mcp_npc_tasks.engine.registry import load_toolsets

__all__ = ["load_toolsets"]
