"""Scoring a model."""

from pathlib import Path
from typing import Annotated

import anyio
import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from mcp_npc_tasks.apps.evaluation.records import Result
from mcp_npc_tasks.apps.evaluation.report import ReportFile, summary, verdict
from mcp_npc_tasks.apps.evaluation.runner import Plan, evaluate
from mcp_npc_tasks.apps.evaluation.scenarios import load_scenarios
from mcp_npc_tasks.cli.options import WorldOption
from mcp_npc_tasks.converse.endpoint import EndpointSettings, key_from_environment
from mcp_npc_tasks.converse.modes import Mode
from mcp_npc_tasks.engine.registry import load_toolsets
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.translations import renaming
from mcp_npc_tasks.world.load import load_world

_INTERRUPTED = 130


def command(
    base_url: Annotated[
        str, typer.Option(help="An OpenAI-compatible endpoint, such as http://127.0.0.1:8080/v1.")
    ],
    model: Annotated[str, typer.Option(help="The model's name at that endpoint.")],
    mode: Annotated[
        Mode, typer.Option(help="tools: the model calls the tools. guided: the server leads it.")
    ] = Mode.TOOLS,
    scripts: Annotated[
        Path | None, typer.Option(help="A TOML file of conversations. Default: the built-in ones.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(help="A new JSON file. Default: eval-MODEL-TIME.json, here.")
    ] = None,
    only: Annotated[
        str, typer.Option(help="Comma-separated groups or conversations. Default: all.")
    ] = "",
    lang: Annotated[
        Language | None,
        typer.Option(
            parser=Language, metavar="TAG", help="Play in this language only. Default: both."
        ),
    ] = None,
    world: WorldOption = None,
    toolsets: Annotated[
        str, typer.Option(help="Comma-separated: quests, and board or table if you serve them.")
    ] = "quests",
    prompts: Annotated[
        bool, typer.Option(help="Give the model the prompts, which many clients never do.")
    ] = True,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds for one reply.")] = 120,
    retries: Annotated[
        int, typer.Option(min=0, max=20, help="For a busy or unreachable endpoint.")
    ] = 4,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, help="For one reply. Default: the endpoint's.")
    ] = None,
    temperature: Annotated[
        float | None, typer.Option(min=0, max=2, help="Default: the endpoint's.")
    ] = None,
) -> None:
    """Score a model on scripted player conversations. Put any API key in NPC_TASKS_API_KEY."""
    key = key_from_environment()
    target = EndpointSettings(base_url, model, key, timeout, retries, max_tokens, temperature)
    scenarios = load_scenarios(_listed(only), lang, scripts)
    served = [toolset.name for toolset in load_toolsets(_listed(toolsets))]
    if "quests" not in served or {"host", "converse"} & set(served):
        raise UserError(
            "--toolsets must have quests, and not host or converse: those are a game's."
        )
    languages = dict.fromkeys(scenario.language for scenario in scenarios)
    worlds = {language: renaming(load_world(world, language), {}) for language in languages}
    raise typer.Exit(_run(Plan(target, scenarios, worlds, served, prompts, mode), report))


def _listed(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _run(plan: Plan, path: Path | None) -> int:
    out, log = (
        Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)
        for stderr in (False, True)
    )
    run, report = plan.new_run(), ReportFile(path, plan)
    report.save(run)  # before anything is paid for
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=log, transient=True, disable=not log.is_terminal)
    task = bar.add_task("Playing", total=len(run.results))

    def finished(result: Result) -> None:
        bar.advance(task)
        log.print(f"{bar.tasks[0].completed:2.0f}/{len(run.results)} {verdict(result)}")
        report.save(run)

    status = 0
    try:
        with bar:
            anyio.run(evaluate, plan, run, finished, log.print)
    except KeyboardInterrupt:
        run.stopped, status = "Interrupted.", _INTERRUPTED
    for part in summary(run):
        out.print(part)
    report.save(run)
    out.print(f"Report, with transcripts: {report.path}")
    if run.stopped:
        log.print(f"Stopped early. {run.stopped}")
    return status or int(any(result.outcome == "not_run" for result in run.results))
