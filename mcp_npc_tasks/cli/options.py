"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.language import Language

WorldOption = Annotated[
    Path | None,
    typer.Option(
        help="A world pack or a Crazy Flash Night data folder. Default: the built-in world."
    ),
]
DbOption = Annotated[
    str | None,
    typer.Option(
        help="A SQLite file or a postgresql:// URL. Default: a file per world in your data folder."
    ),
]
LangOption = Annotated[
    Language | None, typer.Option(help="The language of replies. Default: the world's.")
]
PlayerOption = Annotated[str, typer.Option(help="Who is playing.")]
NpcOption = Annotated[
    str | None, typer.Option(help="Fix the conversation to this NPC. Default: the model chooses.")
]
