"""An MCP server for NPC quests: the model proposes, the server decides."""

from typing import TYPE_CHECKING

from mcp_npc_tasks.version import __version__ as __version__

if TYPE_CHECKING:
    from mcp_npc_tasks.engine.assembly import Engine, Session, open_engine

__all__ = ["Engine", "Session", "open_engine"]


def __getattr__(name: str) -> object:
    """Imports the engine on first use, so that importing the package stays cheap."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mcp_npc_tasks.engine import assembly

    return getattr(assembly, name)
