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
MOST_REPLIES = 3_190  # characters for one quest: a third less than in 0.2.0
_GIVER = "Captain Marrow"


@dataclass(frozen=True)
class Cost:
    to_begin: dict[str, int]  # bytes of each prompt and reply that a new game begins with
    schemas: Counter[str]  # bytes of each toolset's descriptions and input schemas
    # From greeting to payout, without the attempts: each tool, and the characters of its reply.
    calls: list[tuple[str, int]]


async def measure(db: Path | str, language: Language) -> Cost:
    async with open_engine(load_world(None, language), db, seed=1, background=False) as engine:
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


async def _plain_quest(session: Session) -> list[tuple[str, int]]:
    """Plays as a model that always calls the first tool that the last reply's `next` names."""
    names = re.compile("|".join(tool.name for tool in session.tools))
    arguments: dict[str, Json] = {"talk_to_npc": {"npc": _GIVER}}
    tool, calls = "talk_to_npc", []
    while len(calls) < 3 * MOST_CALLS:
        reply = await session.send(tool, arguments.get(tool, {}))
        assert not is_refusal(reply), reply
        calls.append((tool, len(compact(reply))))
        match tool:
            case "talk_to_npc":
                arguments["draft_agent_task"] = {"quest": reply["wants"]["quest"]}
            case "draft_agent_task":
                arguments["confirm_agent_task"] = handshake(reply)
            case "confirm_agent_task":
                arguments["turn_in_task"] = {"task_id": reply["task_id"]}
                reply = await _do_the_work(session)
            case "turn_in_task":
                break
        tool = names.findall(reply["next"])[0]
    return calls


async def _do_the_work(session: Session) -> Json:
    """Attempts stages until the quest is ready. Returns the last attempt's reply."""
    [quest] = (await session.call("get_journal"))["active_quests"]
    [step] = quest["objectives"]
    stage = {"stage_name": step.get("by_winning", [step["name"]])[0]}
    while True:
        reply = await session.call("attempt_stage", **stage, difficulty="easy")
        assert not is_refusal(reply), reply
        if any(each["ready"] for each in reply.get("quests", ())):
            return reply


def main() -> None:
    with scratch() as folder:
        for language in (Language.EN, Language.ZH):
            cost = anyio.run(measure, folder / f"{language}.sqlite", language)
            total, schemas = sum(cost.to_begin.values()), cost.schemas.total()
            replies = sum(size for _, size in cost.calls)
            rows = [
                ["", "measured", "target"],
                *([f"{name}, bytes", f"{size:,}", ""] for name, size in cost.to_begin.items()),
                ["Those four together", f"{total:,}", verdict(total, MOST_TO_BEGIN, " bytes")],
                *([f"Schemas of {name}", f"{size:,}", ""] for name, size in cost.schemas.items()),
                ["All schemas", f"{schemas:,}", verdict(schemas, MOST_SCHEMAS, " bytes")],
                ["Quest calls", str(len(cost.calls)), verdict(len(cost.calls), MOST_CALLS, "")],
                ["Their replies", f"{replies:,}", verdict(replies, MOST_REPLIES, " characters")],
            ]
            print_table(f"What a model reads and calls, with --lang {language}", rows)
