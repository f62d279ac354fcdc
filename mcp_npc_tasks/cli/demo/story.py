"""A connection to the server, and the page on which its use is told."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mcp import Client
from rich.console import Console
from rich.text import Text

from mcp_npc_tasks.engine.identity import ROLE_KEY
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_lines
from mcp_npc_tasks.errors import is_refusal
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

    async def quietly(self, tool: str, arguments: Json, as_host: bool = False) -> Json:
        meta: Any = {ROLE_KEY: "host"} if as_host else None
        return dict((await self.client.call_tool(tool, arguments, meta=meta)).structured_content)

    async def send(self, tool: str, arguments: Json, as_host: bool) -> Json:
        """Calls a tool, and tells what the server said."""
        reply = await self.quietly(tool, arguments, as_host)
        colour = "red" if is_refusal(reply) else "green"
        told = Text.assemble((f"{tool} → ", "dim"), (reply["status"], colour))
        for fact in self._facts(reply):
            told.append(f"\n{fact}", "dim")
        self._row(Text(self.say("server", "服务器"), "dim"), told)
        if "suggestion" in reply:
            self.narrate(
                "The refusal suggests the nearest terms that pass, and the model sends those.",
                "拒绝的同时，服务器给出了最接近的合规条件，模型照此重发。",
            )
        return reply

    def _facts(self, reply: Json) -> Iterator[str]:
        say = self.say
        if trip := reply.get("journey"):
            place, minutes = trip["to"], trip["minutes"]
            yield say(
                f"You walk to {place}: {minutes} minutes.", f"你走到{place}，用了 {minutes} 分钟。"
            )
        match reply:
            case {"validation_errors": [_, *_] as errors}:
                yield from (error["message"] + say(" ", "") + error["fix"] for error in errors)
            case {"message": message} if is_refusal(reply):
                yield message
            case {"reward_value": value, "bargain_ceiling": most}:
                yield say(f"Worth {value:,}. Ceiling {most:,}.", f"价值 {value:,}，上限 {most:,}。")
            case {"reward_budget": {"final_min": low, "final_max": high}}:
                yield say(
                    f"Such a quest pays {low:,} to {high:,}.",
                    f"这类任务的预算是 {low:,} 到 {high:,}。",
                )
            case {"npc": npc, "affinity": affinity, "affinity_level": name}:
                yield say(
                    f"{npc}: affinity {affinity} ({name}).", f"{npc}：好感 {affinity}（{name}）。"
                )
            case {"check": {"kept": die, "verdict": verdict}, "stage_name": stage}:
                yield say(f"{stage}: rolled {die}, {verdict}.", f"{stage}：掷出 {die}，{verdict}。")
            case {"status": "completed", "rewards": rewards}:
                yield say(f"Paid {self.listed(rewards)}.", f"已发放{self.listed(rewards)}。")
            case {"purchases": [_]}:
                yield say("No money moves until you agree.", "你点头之前不会扣钱。")
            case {"paid": paid}:
                yield say(f"It is yours for {paid:,}.", f"花 {paid:,} 买下了。")
            case {"purse": purse, "inventory": inventory}:
                held = self.listed(item_lines(purse) + inventory)
                yield say(f"You have {held}.", f"你现在有{held}。")
            case {"events": events, "next_after": _}:
                paid = (event for event in events if event["type"] == "task_completed")
                yield from (f"{event['type']}: {self.listed(event['rewards'])}" for event in paid)
        if level := reply.get("level_reached"):
            yield say(f"You reach level {level}.", f"你升到了 {level} 级。")

    def scene(self, english: str, chinese: str) -> None:
        self.console.print()
        self.console.rule(Text(self.say(english, chinese), "bold"), align="left", style="dim")

    def narrate(self, english: str, chinese: str) -> None:
        self._print(Text(self.say(english, chinese), "italic"), Text())

    def player(self, english: str, chinese: str) -> None:
        self._row(Text(self.say("You", "你"), "bold cyan"), Text(self.say(english, chinese)))

    def npc(self, name: str, words: str) -> None:
        self._row(Text(name, "bold yellow"), Text(words))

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
