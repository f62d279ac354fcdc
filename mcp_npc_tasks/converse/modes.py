"""The options of a model that the commands name, apart from the code that they would load."""

from enum import StrEnum

DEFAULT_TIMEOUT = 30.0  # seconds for all of one turn's requests


class Mode(StrEnum):
    """Who leads a turn: the server, or the model with the tools."""

    GUIDED = "guided"
    TOOLS = "tools"
