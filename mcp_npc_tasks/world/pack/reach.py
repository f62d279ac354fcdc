"""Stages and chapters that no player can reach. Levels never bar the way: quests give xp."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from mcp_npc_tasks.world.model import Chapter, Stage
from mcp_npc_tasks.world.pack.manifest import FILE
from mcp_npc_tasks.world.pack.report import Report, quoted
from mcp_npc_tasks.world.pack.rows import Row

Gate = str | int  # a stage's name or a chapter's number

_LOOP_SHOWN = 8


def report_unreachable(
    stages: Sequence[Stage], chapters: Sequence[Chapter], rows: Mapping[str, Row], report: Report
) -> None:
    needs: dict[Gate, list[Gate]] = {1: []}
    needs |= {chapter.number: [chapter.number - 1, *chapter.after] for chapter in chapters[1:]}
    needs |= {stage.name: [stage.chapter or 1, *stage.after] for stage in stages}
    waits_for = _never_opened(needs)
    loops = _loops(waits_for)
    for gate, blocker in waits_for.items():
        if loop := loops.get(gate):
            steps = [*map(_label, loop[:_LOOP_SHOWN]), *["..."] * (len(loop) > _LOOP_SHOWN)]
            path = " waits for ".join([*steps, _label(gate)])
            cause = f"unreachable, in a cycle: {path}; remove one of these from an `after`"
        else:
            cause = f"unreachable: {_label(gate)} waits for {_label(blocker)}; make that reachable"
        if isinstance(gate, int):
            report.fault(FILE, _label(gate), cause)
        else:
            report.fault(rows[gate].file, rows[gate].entry, cause)


def _never_opened(needs: Mapping[Gate, Sequence[Gate]]) -> dict[Gate, Gate]:
    """Each gate that stays shut, with one shut gate that it needs."""
    unmet = {gate: len(needed) for gate, needed in needs.items()}
    opens = defaultdict[Gate, list[Gate]](list)
    for gate, needed in needs.items():
        for need in needed:
            opens[need].append(gate)
    ready: list[Gate] = [1]
    while ready:
        for gate in opens[ready.pop()]:
            unmet[gate] -= 1
            if not unmet[gate]:
                ready.append(gate)
    return {
        gate: next(need for need in needed if unmet[need])
        for gate, needed in needs.items()
        if unmet[gate]
    }


def _loops(waits_for: Mapping[Gate, Gate]) -> dict[Gate, list[Gate]]:
    """Each cycle once, under the gate where it was entered."""
    loops = {}
    seen: set[Gate] = set()
    for gate in waits_for:
        path = []
        while gate not in seen:
            seen.add(gate)
            path.append(gate)
            gate = waits_for[gate]
        if gate in path:
            loops[gate] = path[path.index(gate) :]
    return loops


def _label(gate: Gate) -> str:
    return f"chapter {gate}" if isinstance(gate, int) else quoted(gate)
