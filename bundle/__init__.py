"""The Claude Desktop bundle: `python -m bundle` builds it."""
