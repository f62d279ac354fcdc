"""A pack's own names for task types, difficulties and reward types."""

from collections.abc import Mapping

from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.pack import cells
from mcp_npc_tasks.world.pack.choices import E
from mcp_npc_tasks.world.pack.manifest import FILE
from mcp_npc_tasks.world.pack.report import Report, Unreadable, quoted
from mcp_npc_tasks.world.settings import Renames


def check_renames(renames: Renames, report: Report) -> None:
    _check("task_types", renames.task_types, chinese.TASK_TYPES, report)
    _check("difficulties", renames.difficulties, chinese.DIFFICULTIES, report)
    _check("reward_types", renames.reward_types, chinese.KINDS, report)


def _check(section: str, own: Mapping[E, str], in_chinese: Mapping[E, str], report: Report) -> None:
    # An id and its Chinese name stay accepted, so neither is free for another to take.
    owners = {fold(name): key for key in in_chinese for name in (key, in_chinese[key])}
    for key, name in own.items():
        try:
            if (owner := owners.setdefault(fold(cells.name(name)), key)) != key:
                raise Unreadable(f"{quoted(name)} already means {owner}; choose another name")
        except Unreadable as error:
            report.fault(FILE, f"names.{section}.{key}", str(error))
