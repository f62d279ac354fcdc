"""MCP: the registry, admission, replies, identity, prompts and transports."""
