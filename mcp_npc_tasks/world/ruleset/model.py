"""What table.toml declares."""


class Ruleset:
    pass
