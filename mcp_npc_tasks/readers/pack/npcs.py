"""The NPCs table."""

from collections.abc import Iterable

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.pack import cells, choices
from mcp_npc_tasks.readers.pack.cells import Numbers
from mcp_npc_tasks.readers.pack.choices import Choices
from mcp_npc_tasks.readers.pack.manifest import Manifest
from mcp_npc_tasks.readers.pack.rows import TableRow, named
from mcp_npc_tasks.readers.pack.stages import chapter_number
from mcp_npc_tasks.world.kinds import Role
from mcp_npc_tasks.world.model import PLAYER_SPEAKER, Item, Npc
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.settings import MAX_AFFINITY, Settings


def read_npcs(
    rows: Iterable[TableRow],
    items: Choices[str],
    stages: Choices[str],
    last_chapter: int,
    manifest: Manifest,
    settings: Settings,
    numbers: Numbers,
) -> list[Npc]:
    roles, task_types = choices.roles(), choices.task_types(settings)
    npcs = []
    for name, row in named(rows).items():
        if name.upper() == PLAYER_SPEAKER:
            row.fault("name", "$PC stands for the player in dialogue; choose another name")
        npcs.append(
            Npc(
                name=name,
                role=row.one("role", roles) or Role.ORDINARY,
                persona=row.get("persona", cells.prose, ""),
                titles=row.get("titles", cells.names, ()),
                emotions=row.get("emotions", cells.names, ()),
                faction=row.get("faction", cells.name, ""),
                affinity=row.get("affinity", lambda cell: numbers.whole(cell, 0, MAX_AFFINITY), 0),
                shop=row.several("shop", items),
                spar_stage=row.one("spar_stage", stages),
                task_types=row.several("task_types", task_types),
                aliases=row.aliases,
                id=row.id,
                area=row.get("area", cells.name, ""),
                chapter=chapter_number(row, manifest, numbers, last_chapter),
            )
        )
    return npcs


def stand_in(items: Index[Item], language: Language) -> Npc:
    """Gives the quests of a pack that has no NPCs yet."""
    return Npc(
        name=language.say("Quartermaster"),
        role=Role.MERCHANT,
        persona=language.say(
            "Keeps the stores, knows what everything costs, and always has a job going."
        ),
        shop=tuple(item.name for item in items.values() if not item.is_currency),
    )
