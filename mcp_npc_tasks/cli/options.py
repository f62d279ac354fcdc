"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.model import MAX_LEVEL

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
ChapterOption = Annotated[
    int, typer.Option(min=1, help="The chapter of a player who has none saved.")
]
LevelOption = Annotated[
    int, typer.Option(min=1, max=MAX_LEVEL, help="The level of a player who has none saved.")
]
SyncGameOption = Annotated[
    bool, typer.Option("--sync-game", help="Export to the game after each confirmation.")
]
