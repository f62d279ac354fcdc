"""Reading table.toml: a world's ruleset, sheets, places and events."""
