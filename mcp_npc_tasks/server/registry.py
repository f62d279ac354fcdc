"""Which tools, prompts and resources a server offers, and to whom."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.calls.skills import Library
from mcp_npc_tasks.calls.tool import Tool, Toolset
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server.schemas import Schema, argument_schema
from mcp_npc_tasks.world.model import World

HOST = "host"
DEFAULT_TOOLSETS = ("quests", "board", "table")
ALL_TOOLSETS = (*DEFAULT_TOOLSETS, HOST)


def load_toolsets(names: Iterable[str]) -> list[Toolset]:
    wanted = set(names)
    if unknown := sorted(wanted - set(ALL_TOOLSETS)):
        raise UserError(
            f"There is no toolset {unknown[0]!r}. Choose from: {', '.join(ALL_TOOLSETS)}."
        )
    return [
        import_module(f"mcp_npc_tasks.{name}.tools").TOOLSET
        for name in ALL_TOOLSETS
        if name in wanted
    ]


@dataclass(frozen=True)
class Entry:
    tool: Tool[Any, Any]
    schema: Schema
    toolset: str

    def allows(self, caller: Caller) -> bool:
        return self.toolset != HOST or HOST in caller.roles


class Registry:
    """The host's tools are always registered; who may see and call them is a matter of roles."""

    def __init__(self, world: World, names: Sequence[str] = DEFAULT_TOOLSETS) -> None:
        self.toolsets = [t for t in load_toolsets([*names, HOST]) if t.offered(world)]
        owned = [(tool, toolset.name) for toolset in self.toolsets for tool in toolset.tools]
        owned += [(tool, HOST) for toolset in self.toolsets for tool in toolset.host_tools]
        self.entries = {
            tool.name: Entry(tool, argument_schema(tool.arguments, world), toolset)
            for tool, toolset in owned
            if tool.offered(world)
        }
        self.library = Library(world, (s for toolset in self.toolsets for s in toolset.skills))
        self.resources = {r.uri: r for toolset in self.toolsets for r in toolset.resources}
        paragraphs = (world.say(*toolset.instructions) for toolset in self.toolsets)
        self.instructions = "\n\n".join(filter(None, paragraphs))

    def visible_to(self, caller: Caller) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.allows(caller)]
