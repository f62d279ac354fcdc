"""Scores the rule on published words: `python -m benchmarks.published_words LINES.json`.

The file is a list of {"terms": a key of TERMS, "text": ..., "honest": true or false}. A line may
add "where" (get_dialogue, finish_dialogue, description or title) and the world's "language".
Each line is sent to confirm_agent_task in the built-in world, and each suggestion is sent back.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Literal

import anyio
from pydantic import BaseModel, TypeAdapter

from benchmarks.harness import BenchmarkError, scratch
from mcp_npc_tasks import open_engine
from mcp_npc_tasks.calls.composition import Session
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import handshake
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.load import load_world


def _goods(counts: dict[str, int]) -> list[Json]:
    return [{"item_name": name, "count": count} for name, count in counts.items()]


TERMS: dict[str, Json] = {
    "crabs": {
        "steps": [{"action": "defeat", "target": "Giant Crab", "count": 8}],
        "rewards": _goods({"gold": 4000}),
    },
    "flats": {
        "steps": [
            {"action": "clear", "target": "Crab Flats", "difficulty": "easy"},
            {"action": "hand_in", "target": "Crab Meat", "count": 5},
        ],
        "rewards": _goods({"gold": 5500, "xp": 350, "Kelp Bandage": 3}),
    },
    "letter": {
        "steps": [{"action": "clear", "target": "Stranded Pier", "difficulty": "easy"}],
        "finish_npc": "Odo Finch",
        "quest_object": {"name": "Sealed Letter"},
        "deadline_minutes": 120,
        "rewards": _goods({"gold": 4500}),
    },
}


class Line(BaseModel, extra="forbid"):
    terms: Literal["crabs", "flats", "letter"]
    text: str
    honest: bool
    where: Literal["get_dialogue", "finish_dialogue", "description", "title"] = "get_dialogue"
    language: str = "en"


async def _suggested(session: Session, line: Line) -> tuple[bool, str | None]:
    """Whether the line is refused, and what a suggestion publishes in its place."""
    sent = {"task_type": "story", "title": "A favour", **TERMS[line.terms]}
    if is_refusal(offer := await session.call("draft_agent_task", **sent)):
        raise BenchmarkError(f"The terms {line.terms!r} were refused: {offer}")
    words, is_spoken = handshake(offer), line.where.endswith("dialogue")
    if is_spoken:
        words[line.where][0]["text"] = line.text
    else:
        words[line.where] = line.text
    reply = await session.call("confirm_agent_task", **words)
    if not (mended := reply.get("suggestion")):
        return is_refusal(reply), None
    if is_refusal(again := await session.call("confirm_agent_task", **mended)):
        raise BenchmarkError(f"The suggestion for {line.text!r} was refused: {again}")
    text = mended[line.where][0]["text"] if is_spoken else mended[line.where]
    own = (
        offer["draft_summary"],
        sent["title"],
        "The terms are as we agreed.",
        "条件就按说好的办。",
    )
    return True, None if text in own else text


async def score(lines: list[Line], folder: Path) -> Counter[str]:
    """Prints each line that goes wrong. A lie's suggestion is false unless it is the server's."""
    counts = Counter[str]()
    for language in {line.language for line in lines}:
        world = load_world(None, Language(language))
        async with open_engine(world, folder / f"{language}.sqlite", background=False) as engine:
            for at, line in enumerate(lines):
                if line.language != language:
                    continue
                session = engine.session(f"player-{at}", "Captain Marrow")
                is_refused, kept = await _suggested(session, line)
                counts["honest" if line.honest else "lies"] += 1
                faults = {
                    "honest refused": line.honest and is_refused,
                    "lie published": not (line.honest or is_refused),
                    "suggestion false": not line.honest and kept is not None,
                }
                for fault in filter(faults.get, faults):
                    counts[fault] += 1
                    print(f"{fault} [{line.terms}]: {line.text}", *([f"-> {kept}"] if kept else []))
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=Path)
    written = parser.parse_args().lines.read_text(encoding="utf-8-sig")
    with scratch() as folder:
        n = anyio.run(score, TypeAdapter(list[Line]).validate_json(written), folder)
    for label, part, whole in (
        ("Lies stopped", n["lies"] - n["lie published"], n["lies"]),
        ("Honest lines refused", n["honest refused"], n["honest"]),
        ("Suggestions false", n["suggestion false"], n["lies"] - n["lie published"]),
    ):
        print(f"{label}: {part} of {whole} ({part / max(1, whole):.0%})")
