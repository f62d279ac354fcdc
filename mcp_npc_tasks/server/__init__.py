"""The engine over MCP, on stdio and HTTP."""
