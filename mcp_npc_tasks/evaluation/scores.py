"""The figures of a run. Only conversations that were played to a verdict count."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mcp_npc_tasks.engine.replies import is_refusal
from mcp_npc_tasks.evaluation.judging import CONFIRM, accepted, chose_right_tool, has_call_in_text
from mcp_npc_tasks.evaluation.records import Result, Step, TurnRecord


@dataclass(frozen=True)
class Scores:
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


def _steps(turns: Iterable[TurnRecord]) -> list[Step]:
    return [step for turn in turns for step in turn.steps]


def _tokens(steps: Sequence[Step]) -> int | None:
    """Unknown unless every reply was counted: a partial sum would flatter the model."""
    counts = [step.tokens for step in steps if step.tokens is not None]
    return sum(counts) if steps and len(counts) == len(steps) else None
