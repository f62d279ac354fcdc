"""A world's guilds, from guild.toml."""
