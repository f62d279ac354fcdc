"""What guild.toml declares."""


class Guilds:
    pass
