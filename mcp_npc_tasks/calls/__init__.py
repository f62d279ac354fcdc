"""What a toolset declares and what its handlers are given. Nothing here knows MCP."""
