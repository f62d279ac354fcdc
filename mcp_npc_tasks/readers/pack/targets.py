"""The targets table: what deeds are done to."""

import re
from collections.abc import Iterable

from mcp_npc_tasks.readers.pack import cells
from mcp_npc_tasks.readers.pack.cells import MAX_COUNT, Numbers
from mcp_npc_tasks.readers.pack.columns import squash
from mcp_npc_tasks.readers.pack.manifest import Manifest
from mcp_npc_tasks.readers.pack.rows import TableRow, named
from mcp_npc_tasks.readers.pack.stages import chapter_number
from mcp_npc_tasks.world.faults import Unreadable, quoted
from mcp_npc_tasks.world.model import MAX_LEVEL, Target
from mcp_npc_tasks.world.names import Index, fold

MAX_ACTIONS = 50  # the schemas list them all
_BUILT_IN = {"clear": "a stage", "handin": "an item", "show": "an item", "talk": "an NPC"}
_USUAL_COUNT = 20


def read_targets(rows: Iterable[TableRow], manifest: Manifest, numbers: Numbers) -> Index[Target]:
    targets = []
    used: set[str] = set()
    for name, row in named(rows).items():
        if cells.says_nothing(row.cells.get("action")):
            row.fault("action", f"{quoted(name)} has none; write a word such as defeat or visit")
        actions = row.get("action", _actions, tuple[str, ...]())
        used.update(actions)
        if len(used) > MAX_ACTIONS and row.report.is_new("too many actions"):
            row.fault("action", f"the table has over {MAX_ACTIONS} different ones; share words")
        most = row.get("max_count", lambda cell: numbers.whole(cell, 1, MAX_COUNT), _USUAL_COUNT)
        targets.append(
            Target(
                name=name,
                actions=actions,
                level=row.get("level", lambda cell: numbers.rounded_up(cell, MAX_LEVEL), 0),
                worth=row.get("worth", numbers.price, None),
                area=row.get("area", cells.name, ""),
                chapter=chapter_number(row, manifest, numbers),
                max_count=1 if row.get("unique", cells.flag, False) else most,
                description=row.get("description", cells.prose, ""),
                aliases=row.aliases,
                id=row.id,
                is_peaceful=row.get("peaceful", cells.flag, False),
            )
        )
    return Index(targets)


def _actions(cell: object) -> tuple[str, ...]:
    actions = tuple(dict.fromkeys(map(fold, cells.names(cell))))
    if not actions:
        raise Unreadable(f"{quoted(cell)} holds no word; write one such as defeat or visit")
    for action in actions:
        if not re.fullmatch(r"[\w' -]+", action):
            raise Unreadable(f"{quoted(action)} is not a word; use letters, digits, - and _")
        if done_to := _BUILT_IN.get(squash(action)):
            raise Unreadable(f"{quoted(action)} is what a quest does to {done_to}; choose another")
    return actions
