"""An MCP server for NPC quests: the model proposes, the server decides."""

__version__ = "0.1.0"
