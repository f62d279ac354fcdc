"""A world's ruleset, sheets, places and events, from table.toml."""
