"""The table tools, each in one transaction."""
