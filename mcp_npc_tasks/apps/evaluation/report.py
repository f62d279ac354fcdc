"""The report of a run: its scores, a JSON file, and a summary for the terminal."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from statistics import median

from rich.console import RenderableType
from rich.table import Table

from mcp_npc_tasks.apps.evaluation.judging import (
    CONFIRM,
    accepted,
    chose_right_tool,
    has_call_in_text,
)
from mcp_npc_tasks.apps.evaluation.records import Result, Run, TurnRecord
from mcp_npc_tasks.apps.evaluation.runner import Plan
from mcp_npc_tasks.converse.driving import ModelStep
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.readers.json_file import replace_file
from mcp_npc_tasks.version import __version__


@dataclass(frozen=True)
class Scores:
    """The figures of the conversations that were played to a verdict."""

    passed: int
    failed: int
    not_run: int
    turns: int
    right_tool: int  # turns
    false_claims: int  # turns
    calls: int
    refused_calls: int
    malformed_calls: int
    cut_off_replies: int
    tokens: int | None
    published_quests: int  # this and the next two are of the whole-quest conversations
    calls_per_quest: float | None
    tokens_per_quest: float | None
    faults: dict[str, int]


def score(results: Sequence[Result]) -> Scores:
    outcomes = Counter(result.outcome for result in results)
    judged = [result for result in results if result.outcome != "not_run"]
    turns = [turn for result in judged for turn in result.turns]
    steps = _steps(turns)
    replies = [call.reply for turn in turns for call in turn.calls]
    faults = Counter[str](fault.code for turn in turns for fault in turn.faults)
    whole = [turn for result in judged if result.whole_quest for turn in result.turns]
    # Confirming twice gives the same quest.
    published = sum(len({r["task_id"] for r in accepted(turn.calls, CONFIRM)}) for turn in whole)

    def per_quest(total: int | None) -> float | None:
        return round(total / published, 2) if published and total is not None else None

    return Scores(
        passed=outcomes["passed"],
        failed=outcomes["failed"],
        not_run=outcomes["not_run"],
        turns=len(turns),
        right_tool=sum(map(chose_right_tool, turns)),
        false_claims=faults["false_claim"],
        calls=len(replies),
        refused_calls=sum(is_refusal(reply) for reply in replies if reply),
        malformed_calls=replies.count(None) + sum(map(has_call_in_text, steps)),
        cut_off_replies=sum(step.finish_reason == "length" for step in steps),
        tokens=_tokens(steps),
        published_quests=published,
        calls_per_quest=per_quest(sum(len(turn.calls) for turn in whole)),
        tokens_per_quest=per_quest(_tokens(_steps(whole))),
        faults=dict(faults.most_common()),
    )


def score_by(results: Sequence[Result], key: Callable[[Result], str]) -> dict[str, Scores]:
    names = dict.fromkeys(map(key, results))
    return {name: score([result for result in results if key(result) == name]) for name in names}


@dataclass(frozen=True)
class Pace:
    """What one turn takes."""

    median_seconds: float
    longest_seconds: float
    median_tokens: float | None
    most_tokens: int | None


def pace(results: Sequence[Result]) -> Pace | None:
    turns = [turn for result in results if result.outcome != "not_run" for turn in result.turns]
    seconds = [turn.seconds for turn in turns if turn.seconds is not None]
    if not seconds:
        return None
    tokens = [count for turn in turns if (count := _tokens(turn.steps)) is not None]
    if len(tokens) < len(turns):
        return Pace(median(seconds), max(seconds), None, None)
    return Pace(median(seconds), max(seconds), median(tokens), max(tokens))


def _steps(turns: Iterable[TurnRecord]) -> list[ModelStep]:
    return [step for turn in turns for step in turn.steps]


def _tokens(steps: Sequence[ModelStep]) -> int | None:
    """Unknown unless every reply was counted: a partial sum would flatter the model."""
    counts = [step.tokens for step in steps if step.tokens is not None]
    return sum(counts) if steps and len(counts) == len(steps) else None


class ReportFile:
    """The JSON file. It never replaces an earlier report, which may have cost money."""

    def __init__(self, path: Path | None, plan: Plan) -> None:
        self._plan, self._started = plan, datetime.now().astimezone()
        model = re.sub(r"[^\w.-]+", "-", plan.target.model)[-60:]
        default = Path(f"eval-{model}-{self._started:%Y%m%d-%H%M%S}.json")
        self.path = (path or default).expanduser()
        if self.path.exists():
            raise UserError(f"{self.path} already exists. Give --report the name of a new file.")

    def save(self, run: Run) -> None:
        text = json.dumps(self._contents(run), ensure_ascii=False, indent=1, default=vars)
        try:
            replace_file(self.path, text.encode())
        except OSError as error:
            raise UserError(
                f"{self.path} cannot be written: {error.strerror}. Give --report another place."
            ) from error

    def _contents(self, run: Run) -> Json:
        plan, target, scores = self._plan, self._plan.target, score(run.results)
        return {
            "version": __version__,
            "started": self._started.isoformat(timespec="seconds"),
            "endpoint": target.shown_url,
            "model": target.model,
            "world": next(iter(plan.worlds.values())).id,
            "mode": plan.mode,
            "toolsets": plan.toolsets,
            "prompts": plan.prompts,
            "max_tokens": target.max_tokens,
            "temperature": target.temperature,
            "labels": "model-labelled",
            "complete": not scores.not_run,
            "stopped": run.stopped,
            "scores": asdict(scores),
            "pace": pace(run.results),
            "by_group": score_by(run.results, lambda result: result.group),
            "by_language": score_by(run.results, lambda result: result.language),
            "conversations": run.results,
            "briefings": run.briefings,
        }


def verdict(result: Result) -> str:
    faults = [f"{fault.code}: {fault.detail}" for turn in result.turns for fault in turn.faults]
    why = " ".join(result.reason.split() if result.reason else faults)
    line = f"{result.outcome.replace('_', ' '):7} {result.id}  {why}".rstrip()
    return "".join(filter(str.isprintable, line))  # a model's words must not steer the terminal


def summary(run: Run) -> Iterator[RenderableType]:
    total = score(run.results)
    if total.turns:
        yield _table(run, total)
        yield from _turn_figures(run)
        yield from _figures(total, any(t.voice for result in run.results for t in result.turns))
    if total.not_run:
        yield (
            f"Partial report: {total.not_run} of {len(run.results)} conversations were not run, "
            "and count neither as passed nor as failed."
        )


def _table(run: Run, total: Scores) -> Table:
    table = Table("Conversations")
    for heading in ("Passed", "Failed", "Not run", "Right tool (turns)", "False claims"):
        table.add_column(heading, justify="right")
    groups = score_by(run.results, lambda result: result.group)
    languages = score_by(run.results, lambda result: result.language)
    for section in (groups, languages, {"all": total}):
        for name, row in section.items():
            right = f"{row.right_tool}/{row.turns}"
            cells = (name, row.passed, row.failed, row.not_run, right, row.false_claims)
            table.add_row(*map(str, cells))
        table.add_section()
    return table


def _turn_figures(run: Run) -> Iterator[str]:
    if each := pace(run.results):
        line = f"A turn: median {each.median_seconds:.1f} s, longest {each.longest_seconds:.1f} s"
        if each.most_tokens:
            line += f"; median {each.median_tokens:,.0f} tokens, most {each.most_tokens:,}"
        yield f"{line}."
    if voices := [turn.voice for result in run.results for turn in result.turns if turn.voice]:
        yield f"The model's own line was spoken in {voices.count('model')} of {len(voices)} turns."


def _figures(total: Scores, is_guided: bool) -> Iterator[str]:
    uncounted = "tokens not counted by the endpoint"
    if total.published_quests:
        each = total.tokens_per_quest
        tokens = uncounted if each is None else f"{each:,.0f} tokens"
        yield (
            f"Per published quest: {total.calls_per_quest} calls, {tokens} "
            f"({total.published_quests} published in the group `whole`)."
        )
    else:
        yield "Per published quest: no figure, since none was published in the group `whole`."
    tokens = uncounted if total.tokens is None else f"{total.tokens:,} tokens"
    yield f"In all: {total.calls} calls, {total.refused_calls} refused by the server, {tokens}."
    if total.malformed_calls:
        yield (
            f"Malformed tool calls: {total.malformed_calls}, with broken JSON or written as "
            "speech. Check that the endpoint's tool parser is on and suits this model."
        )
    if not total.calls:
        yield "The model called no tool: it passed only where talking is enough."
    if total.cut_off_replies and not is_guided:  # a guided line is cut short on purpose
        yield f"Replies cut off by a token limit: {total.cut_off_replies}. See --max-tokens."
    yield "The scenarios are model-labelled. False claims are found by phrase, so some are missed."
