"""A connection to the server, and the page on which its use is told."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mcp import Client
from rich.console import Console
from rich.text import Text

from mcp_npc_tasks.engine.identity import ROLE_KEY
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.language import Language

_SPEAKER_WIDTH = 16
_NARROWEST = 20


@dataclass(frozen=True)
class Teller:
    """Calls tools and prints the tale, as Text and never markup, so a name may hold anything."""

    client: Client
    console: Console
    language: Language

    def say(self, english: str, chinese: str) -> str:
        return self.language.say(english, chinese)

    async def attempt(self, tool: str, arguments: Mapping[str, Any], host: bool = False) -> Json:
        meta: Any = {ROLE_KEY: "host"} if host else None
        result = await self.client.call_tool(tool, dict(arguments), meta=meta)
        return dict(result.structured_content)

    async def call(self, tool: str, arguments: Mapping[str, Any], host: bool = False) -> Json:
        """Calls a tool that the story cannot go on without."""
        reply = await self.attempt(tool, arguments, host)
        if is_refusal(reply):
            raise UserError(f"The demo cannot go on in this world. {tool}: {reply['message']}")
        return reply

    def scene(self, english: str, chinese: str) -> None:
        self.console.print()
        self.console.rule(Text(self.say(english, chinese), "bold"), align="left", style="dim")

    def narrate(self, english: str, chinese: str) -> None:
        self._print(Text(self.say(english, chinese), "italic"), Text())

    def player(self, english: str, chinese: str) -> None:
        self._row(Text(self.say("You", "你"), "bold cyan"), Text(self.say(english, chinese)))

    def npc(self, name: str, words: str) -> None:
        self._row(Text(name, "bold yellow"), Text(words))

    def server(self, tool: str, reply: Json, *facts: str) -> None:
        colour = "red" if is_refusal(reply) else "green"
        told = Text.assemble((f"{tool} → ", "dim"), (reply["status"], colour))
        for fact in filter(None, facts):
            told.append(f"\n{fact}", "dim")
        self._row(Text(self.say("server", "服务器"), "dim"), told)

    def refusal(self, tool: str, reply: Json) -> None:
        gap = self.say(" ", "")
        faults = [e["message"] + gap + e["fix"] for e in reply.get("validation_errors", [])]
        self.server(tool, reply, *(faults or [reply["message"]]))

    def listed(self, lines: Iterable[Json]) -> str:
        return self.say(", ", "、").join(f"{x['item_name']} ×{x['count']:,}" for x in lines)

    def _row(self, speaker: Text, words: Text) -> None:
        speaker.align("right", max(_SPEAKER_WIDTH, speaker.cell_len))
        self._print(words, speaker + "  ")

    def _print(self, words: Text, lead: Text) -> None:
        """Wraps the words to the right of the lead."""
        for line in words.wrap(self.console, max(_NARROWEST, self.console.width - lead.cell_len)):
            line.rstrip()
            self.console.print(lead, line, sep="", soft_wrap=True)
            lead = Text(" " * lead.cell_len)
