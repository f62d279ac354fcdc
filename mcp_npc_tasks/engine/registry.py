"""Which tools, prompts and resources a server offers, and to whom."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.calls.skills import Library
from mcp_npc_tasks.calls.tool import Tool, Toolset
from mcp_npc_tasks.engine.admission import printable
from mcp_npc_tasks.engine.schemas import Schema, argument_schema
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.world.model import World

HOST = "host"
DEFAULT_TOOLSETS = ("quests", "board", "table")
ALL_TOOLSETS = (*DEFAULT_TOOLSETS, "converse", HOST)


def load_toolsets(names: Iterable[str]) -> list[Toolset]:
    wanted = set(names)
    if unknown := sorted(wanted - set(ALL_TOOLSETS)):
        raise UserError(
            f"There is no toolset {unknown[0]!r}. Choose from: {', '.join(ALL_TOOLSETS)}."
        )
    wanted |= {needed for name in wanted for needed in _toolset(name).needs}
    return [_toolset(name) for name in ALL_TOOLSETS if name in wanted]


def _toolset(name: str) -> Toolset:
    package = "tabletop" if name == "table" else name
    toolset: Toolset = import_module(f"mcp_npc_tasks.{package}.tools").TOOLSET
    return toolset


async def audit(tx: Transaction) -> list[str]:
    """Runs the ledger's audit and every toolset's: a line for each thing that does not add up."""
    audits = [ledger.audit, *(t.audit for t in load_toolsets(ALL_TOOLSETS) if t.audit)]
    return [line for each in audits async for line in each(tx)]


@dataclass(frozen=True)
class RegisteredTool:
    tool: Tool[Any, Any]
    description: str  # in the language of replies
    schema: Schema
    toolset: str

    def allows(self, caller: Caller) -> bool:
        return self.toolset != HOST or HOST in caller.roles


class Registry:
    """The tools of the named toolsets, and the host's, which only that role sees and calls."""

    def __init__(
        self, world: World, names: Sequence[str] = DEFAULT_TOOLSETS, made: Sequence[Toolset] = ()
    ) -> None:
        """`made` are toolsets that the caller has set up, served in place of their defaults."""
        self.world = world
        own = {toolset.name: toolset for toolset in made}
        loaded = (own.get(t.name, t) for t in load_toolsets([*names, *own, HOST]))
        self.toolsets = [toolset for toolset in loaded if toolset.offered(world)]
        # Quests follow what a game reports, even to a process that offers no quest tool.
        has_quests = any(toolset.name == "quests" for toolset in self.toolsets)
        self.at_work = [*self.toolsets, *([] if has_quests else load_toolsets(["quests"]))]
        owned = [(tool, toolset.name) for toolset in self.toolsets for tool in toolset.tools]
        owned += [(tool, HOST) for toolset in self.toolsets for tool in toolset.host_tools]
        self.entries = {
            tool.name: RegisteredTool(
                tool, world.tell(tool.description), argument_schema(tool.arguments, world), toolset
            )
            for tool, toolset in owned
            if tool.offered(world)
        }
        self.library = Library(world, (s for toolset in self.toolsets for s in toolset.skills))
        self.resources = {r.uri: r for toolset in self.toolsets for r in toolset.resources}
        paragraphs = (
            world.tell(toolset.instructions) for toolset in self.toolsets if toolset.instructions
        )
        self.instructions = "\n\n".join(paragraphs) + world.how_to_speak

    def prompt(self, name: str, npc: str | None = None) -> str:
        """A prompt's text. With an NPC, it ends by telling the model whom to play."""
        world, skill = self.world, self.library.skills.find(name)
        if skill is None or not skill.is_prompt:
            names = ", ".join(s.name for s in self.library.skills.values() if s.is_prompt)
            raise UserError(f"There is no prompt {printable(name)!r}. Choose from: {names}.")
        if not npc:
            return self.library.text(skill)
        if (found := world.npcs.find(npc)) is None:
            near = ", ".join(world.npcs.nearest_or_first(printable(npc)))
            raise UserError(f"There is no NPC {printable(npc)!r}. Try: {near}.")
        return f"{self.library.text(skill)}\n\n" + world.tell(
            "You play {name}. Call talk_to_npc with that name before you speak.", name=found.name
        )

    def visible_to(self, caller: Caller) -> list[RegisteredTool]:
        return [entry for entry in self.entries.values() if entry.allows(caller)]
