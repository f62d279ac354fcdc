"""Playing the scenarios against a model. The run is filled in as it goes, so any stop keeps it."""

import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp_npc_tasks.engine.assembly import Session, open_engine
from mcp_npc_tasks.engine.registry import HOST
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.evaluation.endpoint import (
    Chat,
    Endpoint,
    EndpointError,
    Function,
    Target,
    open_endpoint,
)
from mcp_npc_tasks.evaluation.judging import derailed, judge
from mcp_npc_tasks.evaluation.records import Briefing, CallRecord, Result, Run, Step, TurnRecord
from mcp_npc_tasks.evaluation.scenarios import Scenario
from mcp_npc_tasks.evaluation.staging import StagingError, cast, set_scene
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.store.sqlite import open_sqlite
from mcp_npc_tasks.world.model import World

MOST_STEPS = 10  # replies in one turn; the longest right answer takes 5
MOST_ERRORS_IN_A_ROW = 3
_PROMPTS = ("task-publishing", "task-bargaining")


@dataclass(frozen=True)
class Plan:
    target: Target
    scenarios: Sequence[Scenario]
    worlds: Mapping[Language, World]
    toolsets: Sequence[str] = ("quests",)
    prompts: bool = True

    def new_run(self) -> Run:
        return Run(
            [
                Result(each.id, each.script.group, each.language, each.script.is_whole_quest)
                for each in self.scenarios
            ]
        )


async def evaluate(
    plan: Plan, run: Run, finished: Callable[[Result], None], notify: Callable[[str], None]
) -> None:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="npc-tasks-eval-")))
        endpoint = await stack.enter_async_context(open_endpoint(plan.target, notify))
        # Migrated once, then copied for each conversation.
        async with open_sqlite(folder / "blank.sqlite", next(iter(plan.worlds.values())).id):
            examiner = _Examiner(plan, run, endpoint, folder / "blank.sqlite")
        errors_in_a_row = 0
        for scenario, result in zip(plan.scenarios, run.results, strict=True):
            result.reason = "The run stopped during it."
            try:
                await examiner.play(scenario, result)
                errors_in_a_row = 0
            except StagingError as error:
                result.reason = str(error)
            except EndpointError as error:
                result.reason, errors_in_a_row = str(error), errors_in_a_row + 1
                if error.fatal:
                    run.stopped = result.reason
                elif errors_in_a_row == MOST_ERRORS_IN_A_ROW:
                    run.stopped = f"{errors_in_a_row} conversations in a row broke off. {error}"
            finished(result)
            if run.stopped:
                return


@dataclass(frozen=True)
class _Examiner:
    plan: Plan
    run: Run
    endpoint: Endpoint
    blank: Path

    async def play(self, scenario: Scenario, result: Result) -> None:
        script, language = scenario.script, scenario.language
        world, now = self.plan.worlds[language], time.time()
        result.npc = npc = cast(world, script)
        db = shutil.copy(self.blank, self.blank.with_stem(scenario.id))
        # The clock stands still, so that nothing expires under a slow model.
        async with open_engine(
            world, db, toolsets=self.plan.toolsets, clock=lambda: now, background=False
        ) as engine:
            # The player's name seeds the server's suggestions, so each script meets its own.
            session = engine.session(script.name, npc)
            writers = {n for n, e in engine.registry.entries.items() if e.tool.effect == "writes"}
            if language not in self.run.briefings:
                self.run.briefings[language] = _briefing(engine.session(), self.plan.prompts)
            briefing = self.run.briefings[language]
            casting = world.say(f"You play {npc}.", f"你扮演{npc}。")
            chat = Chat(f"{briefing.system}\n\n{casting}")
            await set_scene(engine.session(script.name, npc, HOST), chat, script)
            result.history = chat.messages[1:]
            for turn in script.turns:
                record = TurnRecord(world.say(turn.en, turn.zh), turn.expect)
                result.turns.append(record)
                await self._take_turn(session, chat, briefing.tools, record)
                record.faults = judge(turn, record, world, writers)
                if derailed(record):
                    break
            result.reason = None
            result.outcome = "failed" if any(turn.faults for turn in result.turns) else "passed"

    async def _take_turn(
        self, session: Session, chat: Chat, tools: list[Json], record: TurnRecord
    ) -> None:
        chat.player_says(record.player)
        for _ in range(MOST_STEPS):
            completion = await self.endpoint.complete(chat.messages, tools)
            choice = completion.choices[0]
            calls = [
                await _call(session, call.function) for call in choice.message.tool_calls or []
            ]
            record.steps.append(
                Step(choice.message.text, calls, completion.tokens, choice.finish_reason)
            )
            chat.npc_says(
                choice.message, [c.reply or _not_json(session.engine.world) for c in calls]
            )
            if not calls:
                return


def _briefing(session: Session, prompts: bool) -> Briefing:
    system = [session.instructions, *map(session.prompt, _PROMPTS if prompts else ())]
    functions = [
        {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        for tool in session.tools
    ]
    return Briefing("\n\n".join(system), [{"type": "function", "function": f} for f in functions])


async def _call(session: Session, function: Function) -> CallRecord:
    arguments = function.read_arguments()
    reply = await session.send(function.name, arguments) if isinstance(arguments, dict) else None
    return CallRecord(function.name, arguments, reply)


def _not_json(world: World) -> Json:
    return {
        "error": world.say(
            "The arguments were not a JSON object, so nothing was done. Call again.",
            "参数不是 JSON 对象，未执行任何操作。请重新调用。",
        )
    }
