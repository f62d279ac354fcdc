"""What the built-in world costs a model: the bytes that it reads, and the calls of one quest."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import anyio

from benchmarks.harness import print_table, scratch, verdict
from mcp_npc_tasks import open_engine
from mcp_npc_tasks.calls.composition import Session
from mcp_npc_tasks.engine.replies import Json, compact
from mcp_npc_tasks.engine.scripting import handshake
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.load import load_world

MOST_TO_BEGIN, MOST_SCHEMAS, MOST_CALLS = 10_000, 20_000, 6
_GIVER = "Captain Marrow"


@dataclass(frozen=True)
class Cost:
    to_begin: dict[str, int]  # bytes of each prompt and reply that a new game begins with
    schemas: Counter[str]  # bytes of each toolset's descriptions and input schemas
    calls: list[str]  # from greeting to payout, without the attempts at the stage


async def measure(db: Path | str, language: Language) -> Cost:
    async with open_engine(load_world(None, language), db, background=False) as engine:
        session = engine.session("player")
        read = {name: session.prompt(name) for name in ("game-master", "task-publishing")}
        for tool in ("get_table_state", "get_journal"):
            read[tool] = compact(await session.call(tool))
        schemas = Counter[str]()
        for each in session.tools:
            text = each.description + compact(each.input_schema)
            schemas[engine.registry.entries[each.name].toolset] += len(text.encode())
        sizes = {name: len(text.encode()) for name, text in read.items()}
        return Cost(sizes, schemas, await _plain_quest(session))


async def _plain_quest(session: Session) -> list[str]:
    """Plays as a model that always calls the first tool that the last reply's `next` names."""
    names = re.compile("|".join(tool.name for tool in session.tools))
    arguments: dict[str, Json] = {
        "talk_to_npc": {"npc": _GIVER},
        "prepare_task_context": {"task_type": "clear_stage"},
    }
    calls = ["talk_to_npc"]
    while len(calls) < 3 * MOST_CALLS:
        reply = await session.send(calls[-1], arguments.get(calls[-1], {}))
        assert not is_refusal(reply), reply
        match calls[-1]:
            case "prepare_task_context":
                arguments["draft_agent_task"] = reply["suggested_draft"]
            case "draft_agent_task":
                arguments["confirm_agent_task"] = handshake(reply)
            case "confirm_agent_task":
                arguments["turn_in_task"] = {"task_id": reply["task_id"]}
                [stage] = reply["finish_requirements"]
                while not (reply := await session.send("attempt_stage", stage))["cleared"]:
                    pass
            case "turn_in_task":
                break
        calls.append(names.findall(reply["next"])[0])
    return calls


def main() -> None:
    with scratch() as folder:
        for language in (Language.EN, Language.ZH):
            cost = anyio.run(measure, folder / f"{language}.sqlite", language)
            total, schemas = sum(cost.to_begin.values()), cost.schemas.total()
            rows = [
                ["", "measured", "target"],
                *([f"{name}, bytes", f"{size:,}", ""] for name, size in cost.to_begin.items()),
                ["Those four together", f"{total:,}", verdict(total, MOST_TO_BEGIN, " bytes")],
                *([f"Schemas of {name}", f"{size:,}", ""] for name, size in cost.schemas.items()),
                ["All schemas", f"{schemas:,}", verdict(schemas, MOST_SCHEMAS, " bytes")],
                ["Quest calls", str(len(cost.calls)), verdict(len(cost.calls), MOST_CALLS, "")],
            ]
            print_table(f"What a model reads and calls, with --lang {language}", rows)
