"""A data folder, put together as a world."""

from pathlib import Path

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.cfn.figures import read_figures
from mcp_npc_tasks.readers.cfn.folder import DataFolder
from mcp_npc_tasks.readers.cfn.items import read_items
from mcp_npc_tasks.readers.cfn.npcs import read_npcs, read_shops
from mcp_npc_tasks.readers.cfn.stages import read_stages
from mcp_npc_tasks.readers.cfn.tasks import read_tasks
from mcp_npc_tasks.world.model import Chapter, World


def read_cfn(folder: Path, language: Language | None = None) -> World:
    """Read a data folder, or raise WorldError. An odd entry is skipped with a warning."""
    data = DataFolder(folder)
    language = language or Language.ZH
    figures, settings = read_figures(data)
    tasks = read_tasks(data)
    items = read_items(data, figures, tasks)
    stages = read_stages(data, figures, items, tasks)
    npcs = read_npcs(data, figures, read_shops(data, items), stages, language)
    return World(
        id="cfn",
        name="Crazy Flash Night",
        format="cfn",
        folder=data.root,
        content_language=Language.ZH,
        language=language,
        settings=settings,
        items=items,
        stages=stages,
        npcs=npcs,
        chapters=tuple(
            Chapter(number, chapter.name, chapter.min_level, chapter.max_level)
            for number, chapter in enumerate(figures.chapters, start=1)
        ),
        description=language.tell("Mercenaries, zombies and rival factions in a ruined city."),
        warnings=tuple(data.warnings),
    )
