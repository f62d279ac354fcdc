"""A connection to the server, and the page on which its use is told."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mcp import Client
from rich.console import Console
from rich.text import Text

from mcp_npc_tasks.calls.translating import translated
from mcp_npc_tasks.engine.identity import ROLE_KEY
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_lines
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.language import Language, Speaker
from mcp_npc_tasks.world.model import World

_SPEAKER_WIDTH = 16
_NARROWEST = 20


@dataclass(frozen=True)
class Teller(Speaker):
    """Calls tools and prints the tale, as Text and never markup, so a name may hold anything."""

    client: Client
    console: Console
    language: Language
    reversed_names: World  # which turns the translated names of a reply into the world's own

    async def quietly(self, tool: str, arguments: Json, as_host: bool = False) -> Json:
        meta: Any = {ROLE_KEY: "host"} if as_host else None
        result = await self.client.call_tool(tool, arguments, meta=meta)
        return dict(translated(self.reversed_names, result.structured_content))

    async def send(self, tool: str, arguments: Json, as_host: bool) -> Json:
        """Calls a tool, and tells what the server said."""
        reply = await self.quietly(tool, arguments, as_host)
        colour = "red" if is_refusal(reply) else "green"
        told = Text.assemble((f"{tool} → ", "dim"), (reply["status"], colour))
        for fact in self._facts(reply):
            told.append(f"\n{fact}", "dim")
        self._row(Text(self.tell("server"), "dim"), told)
        if "suggestion" in reply:
            self.narrate(
                self.tell(
                    "The refusal suggests the nearest terms that pass, and the model sends those."
                )
            )
        return reply

    def _facts(self, reply: Json) -> Iterator[str]:
        tell = self.tell
        if trip := reply.get("journey"):
            place, minutes = trip["to"], trip["minutes"]
            yield tell("You walk to {place}: {minutes} minutes.", place=place, minutes=minutes)
        match reply:
            case {"validation_errors": [_, *_] as errors}:
                yield from (error["message"] + self.language.gap + error["fix"] for error in errors)
            case {"message": message} if is_refusal(reply):
                yield message
            case {"reward_value": value, "bargain_ceiling": most}:
                yield tell("Worth {value:,}. Ceiling {most:,}.", value=value, most=most)
            case {"reward_budget": {"final_min": low, "final_max": high}}:
                yield tell("Such a quest pays {low:,} to {high:,}.", low=low, high=high)
            case {"npc": npc, "affinity": affinity, "affinity_level": name}:
                yield tell(
                    "{npc}: affinity {affinity} ({name}).", npc=npc, affinity=affinity, name=name
                )
            case {"check": {"kept": die, "verdict": verdict}, "stage_name": stage}:
                yield tell(
                    "{stage}: rolled {die}, {verdict}.", stage=stage, die=die, verdict=verdict
                )
            case {"status": "completed", "rewards": rewards}:
                yield tell("Paid {rewards}.", rewards=self.goods(rewards))
            case {"purchases": [_]}:
                yield tell("No money moves until you agree.")
            case {"paid": paid}:
                yield tell("It is yours for {paid:,}.", paid=paid)
            case {"purse": purse, "inventory": inventory}:
                held = self.goods(item_lines(purse) + inventory)
                yield tell("You have {held}.", held=held)
            case {"events": events, "next_after": _}:
                paid = (event for event in events if event["type"] == "task_completed")
                yield from (f"{event['type']}: {self.goods(event['rewards'])}" for event in paid)
        if level := reply.get("level_reached"):
            yield tell("You reach level {level}.", level=level)

    def scene(self, words: str) -> None:
        self.console.print()
        self.console.rule(Text(words, "bold"), align="left", style="dim")

    def narrate(self, words: str) -> None:
        self._print(Text(words, "italic"), Text())

    def player(self, words: str) -> None:
        self._row(Text(self.tell("You"), "bold cyan"), Text(words))

    def npc(self, name: str, words: str) -> None:
        self._row(Text(self.translated(name), "bold yellow"), Text(words))

    def goods(self, lines: Iterable[Json]) -> str:
        return self.listed(f"{self.translated(x['item_name'])} ×{x['count']:,}" for x in lines)

    def _row(self, speaker: Text, words: Text) -> None:
        speaker.align("right", max(_SPEAKER_WIDTH, speaker.cell_len))
        self._print(words, speaker + "  ")

    def _print(self, words: Text, lead: Text) -> None:
        """Wraps the words to the right of the lead."""
        for line in words.wrap(self.console, max(_NARROWEST, self.console.width - lead.cell_len)):
            line.rstrip()
            self.console.print(lead, line, sep="", soft_wrap=True)
            lead = Text(" " * lead.cell_len)
