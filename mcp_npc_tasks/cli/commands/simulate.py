"""Measuring a world before players do."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import anyio
import typer

from mcp_npc_tasks.cli.options import WorldOption
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.readers.translations import renaming
from mcp_npc_tasks.world.load import load_world

_MOST_PLAYER_DAYS = 1_000_000


def command(
    world: WorldOption = None,
    players: Annotated[
        int, typer.Option(min=1, max=10_000, help="Fair, greedy and careless in turn.")
    ] = 30,
    days: Annotated[int, typer.Option(min=1, max=3650, help="Each is an evening's play.")] = 30,
    seed: Annotated[int, typer.Option(help="The same seed gives the same report.")] = 1,
    report: Annotated[
        Path | None, typer.Option(help="The HTML file. Default: simulation-WORLD.html, here.")
    ] = None,
) -> None:
    """Play a world with scripted NPCs and players, and write a report on its economy."""
    if find_spec("matplotlib") is None:
        raise UserError('simulate needs matplotlib. Run: pip install "mcp-npc-tasks[plots]"')
    if players * days > _MOST_PLAYER_DAYS:
        raise UserError(f"--players times --days must be at most {_MOST_PLAYER_DAYS:,}.")
    from rich.console import Console
    from rich.progress import Progress

    from mcp_npc_tasks.apps.simulation.day import play
    from mcp_npc_tasks.apps.simulation.records import Plan
    from mcp_npc_tasks.apps.simulation.report import check_destination, render, save
    from mcp_npc_tasks.apps.simulation.search import investigate

    loaded = renaming(load_world(world), {})
    plan = Plan(players, days, seed)
    path = (report or Path(f"simulation-{loaded.id}.html")).expanduser().absolute()
    check_destination(path)
    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task("Playing", total=players * days)
        tally = anyio.run(play, loaded, plan, lambda: bar.advance(task))
        task = bar.add_task("Searching", total=None)
        findings = anyio.run(investigate, loaded, seed)
        bar.update(task, total=1, completed=1)
    save(path, render(loaded, plan, tally, findings))
    print(f"Quests confirmed: {len(tally.deals):,}, in {tally.calls:,} calls.")
    for found in findings.searches:
        day = found.day
        print(
            f"Chapter {found.chapter}: a day with no work earns {day.gains.total():,}"
            f"{' and never stops' if day.endless else ''}; "
            f"one quest for the best stage pays {day.stage_pay:,}."
        )
        for win in found.wins:
            print(f"  To {win.name} pays up to {win.gain:,}; one offer, {win.best_offer:,}.")
    if not findings.all_clear:
        print("That is too much. The report says how it is earned, and what to change.")
    print(f"Report: {path}")
