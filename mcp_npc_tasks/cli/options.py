"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from mcp_npc_tasks.converse.modes import Mode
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
    Language | None,
    typer.Option(
        parser=Language, metavar="TAG", help="The language of replies. Default: the world's."
    ),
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
ModelUrlOption = Annotated[
    str | None,
    typer.Option(
        help="An OpenAI-compatible endpoint that speaks for NPCs in converse, such as "
        "http://127.0.0.1:8080/v1. Put any key in NPC_TASKS_API_KEY. Default: stock lines."
    ),
]
ModelOption = Annotated[str | None, typer.Option(help="The model's name at --model-url.")]
ModelModeOption = Annotated[
    Mode, typer.Option(help="guided: the server leads a small model. tools: the model leads.")
]
ModelTimeoutOption = Annotated[
    float, typer.Option(min=0.1, help="Seconds that the model may take over one turn.")
]


def model_arguments(
    url: str | None, model: str | None, mode: Mode, timeout: float
) -> dict[str, Any]:
    """The four options of a model, as arguments of `open_engine`."""
    if not url and model == os.environ.get("NPC_TASKS_MODEL"):
        return {}  # that variable may be there for `eval`
    return {"model_url": url, "model": model, "model_mode": mode, "model_timeout": timeout}
