"""Playing the scenarios against a model. The run is filled in as it goes, so any stop keeps it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

from mcp_npc_tasks.evaluation.chat import Chat, Function
from mcp_npc_tasks.evaluation.endpoint import Endpoint, EndpointError, Target, open_endpoint
from mcp_npc_tasks.evaluation.judging import derailed, judge
from mcp_npc_tasks.evaluation.records import CallRecord, Json, Result, Run, Step, TurnRecord
from mcp_npc_tasks.evaluation.scenarios import Scenario
from mcp_npc_tasks.evaluation.staging import StagingError, cast, set_scene
from mcp_npc_tasks.evaluation.venue import Venue, Visit, open_venue
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.model import World

MOST_STEPS = 10  # replies in one turn; the longest right answer takes 5
MOST_ERRORS_IN_A_ROW = 3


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
        examiner = _Examiner(
            plan, run, await stack.enter_async_context(open_endpoint(plan.target, notify))
        )
        venues = {
            language: await stack.enter_async_context(open_venue(world, plan.toolsets))
            for language, world in plan.worlds.items()
        }
        errors_in_a_row = 0
        for scenario, result in zip(plan.scenarios, run.results, strict=True):
            result.reason = "The run stopped during it."
            try:
                await examiner.play(venues[scenario.language], scenario, result)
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

    async def play(self, venue: Venue, scenario: Scenario, result: Result) -> None:
        world, script, language = venue.world, scenario.script, scenario.language
        result.npc = npc = cast(world, script)
        # The player's name seeds the server's suggestions, so each script meets its own.
        async with venue.visit(script.name, npc) as visit:
            if language not in self.run.briefings:
                self.run.briefings[language] = visit.briefing(prompts=self.plan.prompts)
            briefing = self.run.briefings[language]
            casting = world.say(f"You play {npc}.", f"你扮演{npc}。")
            chat = Chat(f"{briefing.system}\n\n{casting}")
            await set_scene(visit, chat, script)
            result.history = chat.messages[1:]
            for turn in script.turns:
                record = TurnRecord(world.say(turn.en, turn.zh), turn.expect)
                result.turns.append(record)
                await self._take_turn(visit, chat, briefing.tools, record)
                record.faults = judge(turn, record, world, visit.writers)
                if derailed(record):
                    break
            result.reason = None
            result.outcome = "failed" if any(turn.faults for turn in result.turns) else "passed"

    async def _take_turn(
        self, visit: Visit, chat: Chat, tools: list[Json], record: TurnRecord
    ) -> None:
        chat.player_says(record.player)
        for _ in range(MOST_STEPS):
            completion = await self.endpoint.complete(chat.messages, tools)
            choice = completion.choices[0]
            calls = [await _call(visit, call.function) for call in choice.message.tool_calls or []]
            record.steps.append(
                Step(choice.message.text, calls, completion.tokens, choice.finish_reason)
            )
            chat.npc_says(choice.message, [c.reply or _not_json(visit.world) for c in calls])
            if not calls:
                return


async def _call(visit: Visit, function: Function) -> CallRecord:
    arguments = function.read_arguments()
    reply = await visit.call(function.name, arguments) if isinstance(arguments, dict) else None
    return CallRecord(function.name, arguments, reply)


def _not_json(world: World) -> Json:
    return {
        "error": world.say(
            "The arguments were not a JSON object, so nothing was done. Call again.",
            "参数不是 JSON 对象，未执行任何操作。请重新调用。",
        )
    }
