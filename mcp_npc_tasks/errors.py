"""The error that a person, not a model, has to act on."""


class UserError(Exception):
    """Names the cause and the way out; commands print it with no traceback."""
