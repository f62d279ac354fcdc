"""Playing the scenarios against a model. The run is filled in as it goes, so any stop keeps it."""

import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp_npc_tasks.apps.evaluation.judging import derailed, judge
from mcp_npc_tasks.apps.evaluation.records import Result, Run, TurnRecord
from mcp_npc_tasks.apps.evaluation.scenarios import Scenario
from mcp_npc_tasks.apps.evaluation.staging import StagingError, cast, set_scene
from mcp_npc_tasks.apps.evaluation.watching import Watcher
from mcp_npc_tasks.converse.driving import briefing_for, run_tools
from mcp_npc_tasks.converse.endpoint import Endpoint, EndpointError, EndpointSettings, open_endpoint
from mcp_npc_tasks.converse.modes import Mode
from mcp_npc_tasks.engine.assembly import open_engine
from mcp_npc_tasks.engine.registry import HOST
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.store.sqlite import open_sqlite
from mcp_npc_tasks.world.model import World

MOST_ERRORS_IN_A_ROW = 3


@dataclass(frozen=True)
class Plan:
    target: EndpointSettings
    scenarios: Sequence[Scenario]
    worlds: Mapping[Language, World]
    toolsets: Sequence[str] = ("quests",)
    prompts: bool = True
    mode: Mode = Mode.TOOLS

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
        watcher, is_guided = Watcher(self.endpoint), self.plan.mode is Mode.GUIDED
        async with open_engine(
            world,
            db,
            toolsets=self.plan.toolsets,
            clock=lambda: now,  # it stands still, so that nothing expires under a slow model
            background=False,
            **(watcher.engine_arguments if is_guided else {}),
        ) as engine:
            # The player's name seeds the server's suggestions, so each script meets its own.
            session = engine.session(script.name, npc)
            writers = {tool.name for tool in session.tools if session.writes(tool.name)}
            briefing = briefing_for(engine.session(), self.plan.prompts)
            chat = briefing.chat(world, npc)
            await set_scene(engine.session(script.name, npc, HOST), npc, chat, script)
            if not is_guided:
                self.run.briefings[language] = briefing
            result.history = chat.messages[1:]
            for turn in script.turns:
                record = TurnRecord(world.either(turn.en, turn.zh), turn.expect)
                start = time.monotonic()
                result.turns.append(record)
                if is_guided:
                    await watcher.take_turn(session, record)
                else:
                    chat.player_says(record.player)
                    tools, steps = briefing.tools, record.steps
                    await run_tools(self.endpoint, world, chat, tools, session.send, steps)
                record.seconds = round(time.monotonic() - start, 2)
                record.faults = judge(turn, record, world, writers)
                if derailed(record):
                    break
            result.reason = None
            result.outcome = "failed" if any(turn.faults for turn in result.turns) else "passed"
