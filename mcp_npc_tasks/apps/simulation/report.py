"""The HTML report. Its plots are SVG whose text stays text, so any script can be drawn."""

import io
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from statistics import fmean, median

import matplotlib
from jinja2 import Environment, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from mcp_npc_tasks.apps.scripted_player import TRIES, WIN_CHANCES
from mcp_npc_tasks.apps.simulation import records
from mcp_npc_tasks.apps.simulation.day import QUESTS_A_DAY
from mcp_npc_tasks.apps.simulation.records import Findings, Plan, Standing, Style, Tally
from mcp_npc_tasks.apps.simulation.search import MAX_ROUNDS
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.readers.json_file import replace_file
from mcp_npc_tasks.version import __version__
from mcp_npc_tasks.world.model import World

_MARK = b'<meta name="generator" content="mcp-npc-tasks simulate">'
_COLOURS = {Style.FAIR: "#0072b2", Style.GREEDY: "#d55e00", Style.CARELESS: "#009e73"}
_NAMES = {Style.FAIR: Told("fair"), Style.GREEDY: Told("greedy"), Style.CARELESS: Told("careless")}


def render(world: World, plan: Plan, tally: Tally, findings: Findings) -> str:
    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"whole": "{:,.0f}".format, "mean": fmean}
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return pages.from_string(template).render(
        world=world,
        plan=plan,
        tally=tally,
        findings=findings,
        tell=world.tell,
        name=lambda key: world.tell(_NAMES[key]),
        records=records,
        outcomes=records.outcomes(tally),
        plots=_plots(world, tally),
        version=__version__,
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
        replace_file(path, page.encode())
    except OSError as error:
        raise _unwritable(path, error) from error


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return _MARK in file.read(300)


def _unwritable(path: Path, error: OSError) -> UserError:
    return UserError(f"{path} cannot be written: {error.strerror}. Give --report another place.")


def _plots(world: World, tally: Tally) -> dict[str, str]:
    gold, level = world.gold.name, world.tell("level")
    return {
        "wealth": _svg("wealth", partial(_over_time, world, tally, gold, lambda s: s.wealth)),
        "level": _svg("level", partial(_over_time, world, tally, level, lambda s: s.level)),
        "haggling": _svg("haggling", partial(_haggling, world, tally)),
    }


def _svg(name: str, draw: Callable[[Axes], None]) -> str:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # a user's own settings could hand the world's text to TeX
        matplotlib.rcParams.update(
            {"svg.fonttype": "none", "svg.hashsalt": name, "text.parse_math": False}
        )
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(4.4, 3), layout="constrained")  # legible on a phone
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes)
        if axes.get_legend_handles_labels()[0]:
            axes.legend(frameon=False)
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    svg = text.getvalue()
    return svg[svg.index("<svg") :]


def _over_time(
    world: World, tally: Tally, unit: str, measure: Callable[[Standing], int], axes: Axes
) -> None:
    for style, colour in _COLOURS.items():
        if by_day := records.by_day(tally, style, measure):
            days, values, label = list(by_day), by_day.values(), world.tell(_NAMES[style])
            axes.plot(days, [median(v) for v in values], ".-", color=colour, label=label)
            lows, highs = [min(v) for v in values], [max(v) for v in values]
            axes.fill_between(days, lows, highs, color=colour, alpha=0.12, linewidth=0)
    axes.set(xlabel=world.tell("day"), ylabel=unit, ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _haggling(world: World, tally: Tally, axes: Axes) -> None:
    shares = {style: records.haggling_shares(tally, style) for style in Style}
    gains = sorted({gain for by_gain in shares.values() for gain in by_gain})
    for place, (style, colour) in enumerate(_COLOURS.items(), -1):
        if by_gain := shares[style]:
            xs = [gains.index(gain) + 0.28 * place for gain in by_gain]
            label = world.tell(_NAMES[style])
            axes.bar(xs, list(by_gain.values()), width=0.28, color=colour, label=label)
    axes.set_xticks(range(len(gains)), [f"{gain:+}" for gain in gains])
    axes.set_xlabel(world.tell("gain over the first offer, %"))
    axes.set_ylabel(world.tell("share of quests"))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:.0%}"))
