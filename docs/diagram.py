"""The board's state machine as a Mermaid diagram. `python -m docs.diagram` prints it."""

from collections import defaultdict

from mcp_npc_tasks.board.rules.machine import TABLE
from mcp_npc_tasks.board.rules.task import FINAL


def diagram() -> str:
    arrows = defaultdict(list)
    for row in TABLE:
        for outcome in row.outcomes:
            arrows[row.state, outcome].append(f"{row.action} ({row.who})")
    lines = [
        "[*] --> pending_approval",
        "[*] --> open",
        *(f"{start} --> {end}: {'<br>'.join(labels)}" for (start, end), labels in arrows.items()),
        *(f"{state} --> [*]" for state in FINAL),
    ]
    return "\n    ".join(["stateDiagram-v2", *lines])


if __name__ == "__main__":
    print(diagram())
