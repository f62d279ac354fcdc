"""The HTML report. Its plots are SVG whose text stays text, so any script can be drawn."""

import io
import tempfile
import warnings
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from statistics import median

import matplotlib
from jinja2 import Environment, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from mcp_npc_tasks import __version__
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.simulation import records
from mcp_npc_tasks.simulation.day import QUESTS_A_DAY
from mcp_npc_tasks.simulation.loops import MAX_ROUNDS
from mcp_npc_tasks.simulation.player import TRIES, WIN_CHANCES
from mcp_npc_tasks.simulation.records import Results, Standing, Style, Tally
from mcp_npc_tasks.world.model import World

_MARK = b'<meta name="generator" content="mcp-npc-tasks simulate">'
_COLOURS = {Style.FAIR: "#0072b2", Style.GREEDY: "#d55e00", Style.CARELESS: "#009e73"}
_WHOLE = "{x:,.0f}"
_MOST_LABELLED_CHAPTERS = 10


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


def draw_plots(world: World, results: Results) -> dict[str, str]:
    tally = results.tally
    drawings: dict[str, Callable[[Axes], None]] = {
        "wealth": lambda axes: _over_time(axes, tally, world.gold.name, lambda s: s.wealth),
        "level": lambda axes: _over_time(axes, tally, "level", lambda s: s.level),
        "rewards": lambda axes: _rewards(axes, world, tally),
        "haggling": lambda axes: _haggling(axes, tally),
        "refusals": lambda axes: _refusals(axes, tally),
    }
    return {name: _svg(name, draw) for name, draw in drawings.items()}


def _svg(name: str, draw: Callable[[Axes], None]) -> str:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # a user's own settings could hand the world's text to TeX
        matplotlib.rcParams.update(
            {"svg.fonttype": "none", "svg.hashsalt": name, "text.parse_math": False}
        )
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(9, 4), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes)
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    svg = text.getvalue()
    return svg[svg.index("<svg") :]


def _legend(axes: Axes) -> None:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False)


def _over_time(axes: Axes, tally: Tally, unit: str, measure: Callable[[Standing], int]) -> None:
    for style, colour in _COLOURS.items():
        if by_day := records.by_day(tally, style, measure):
            days, values = list(by_day), by_day.values()
            axes.plot(days, [median(v) for v in values], ".-", color=colour, label=style)
            lows, highs = [min(v) for v in values], [max(v) for v in values]
            axes.fill_between(days, lows, highs, color=colour, alpha=0.12, linewidth=0)
    axes.set(xlabel="day", ylabel=unit, ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(StrMethodFormatter(_WHOLE))
    _legend(axes)


def _rewards(axes: Axes, world: World, tally: Tally) -> None:
    means = records.mean_rewards(tally)
    if not means:
        return
    types = [t for t in world.enabled_types if any(seen == t for seen, _ in means)]
    chapters = sorted({chapter for _, chapter in means})
    grid = [[means.get((t, c), float("nan")) for c in chapters] for t in types]
    top = max(means.values())
    axes.pcolormesh(grid, cmap="Blues", vmin=0, vmax=1.8 * top, edgecolors="white")
    if len(chapters) <= _MOST_LABELLED_CHAPTERS:
        for (task_type, chapter), mean in means.items():
            x, y = chapters.index(chapter) + 0.5, types.index(task_type) + 0.5
            axes.text(x, y, f"{mean:,.0f}", ha="center", va="center")
    axes.set_xticks([n + 0.5 for n in range(len(chapters))], map(str, chapters))
    axes.set_yticks([n + 0.5 for n in range(len(types))], world.task_types.label_all(types))
    axes.set_xlabel("chapter")
    axes.invert_yaxis()


def _haggling(axes: Axes, tally: Tally) -> None:
    shares = {style: records.haggling_shares(tally, style) for style in Style}
    gains = sorted({gain for by_gain in shares.values() for gain in by_gain})
    for place, (style, colour) in enumerate(_COLOURS.items(), -1):
        if by_gain := shares[style]:
            xs = [gains.index(gain) + 0.28 * place for gain in by_gain]
            axes.bar(xs, list(by_gain.values()), width=0.28, color=colour, label=style)
    axes.set_xticks(range(len(gains)), [f"{gain:+}%" for gain in gains])
    axes.set(xlabel="gain over the first offer, to the nearest 10%", ylabel="share of quests")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:.0%}"))
    _legend(axes)


def _refusals(axes: Axes, tally: Tally) -> None:
    codes = records.commonest_refusals(tally)
    so_far = [0] * len(codes)
    for style, colour in _COLOURS.items() if codes else ():
        counts = [tally.refusals[code, style] for code in codes]
        axes.barh(codes, counts, left=so_far, color=colour, label=style)
        so_far = [a + b for a, b in zip(so_far, counts, strict=True)]
    axes.set(xlabel="refused calls", xlim=(0, 1.05 * max(so_far, default=1)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    _legend(axes)
