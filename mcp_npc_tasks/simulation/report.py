"""The HTML report, and the file that holds it."""

import tempfile
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from mcp_npc_tasks import __version__
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.simulation import records
from mcp_npc_tasks.simulation.day import QUESTS_A_DAY
from mcp_npc_tasks.simulation.loops import MAX_ROUNDS
from mcp_npc_tasks.simulation.player import TRIES, WIN_CHANCES
from mcp_npc_tasks.simulation.plots import draw_plots
from mcp_npc_tasks.simulation.records import Results
from mcp_npc_tasks.world.model import World

_MARK = b'<meta name="generator" content="mcp-npc-tasks simulate">'


def render(world: World, results: Results) -> str:
    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters["whole"] = "{:,.0f}".format
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return pages.from_string(template).render(
        vars(results),
        world=world,
        version=__version__,
        plots=draw_plots(world, results),
        outcomes=records.outcomes(results.tally),
        chapter_days=records.chapter_days(results.tally, results.plan.players),
        quests=QUESTS_A_DAY,
        tries=TRIES,
        win_chances=WIN_CHANCES,
        max_rounds=MAX_ROUNDS,
    )


def check_destination(path: Path) -> None:
    """Refuses a path that cannot be written, or holds anything but an earlier report."""
    try:
        if path.exists() and not (path.is_file() and _is_report(path)):
            raise UserError(
                f"{path} exists and is not a simulation report. Give --report another name."
            )
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from error


def save(path: Path, page: str) -> None:
    check_destination(path)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            whole = Path(folder, path.name)
            whole.write_text(page, encoding="utf-8")
            whole.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from error


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return _MARK in file.read(300)


def _unwritable(path: Path, error: OSError) -> UserError:
    return UserError(f"{path} cannot be written: {error.strerror}. Give --report another place.")
