"""How long `check` searches packs of 100 written quests, of several shapes."""

import random
import time
from dataclasses import replace

from benchmarks.harness import rounds
from mcp_npc_tasks.apps.plot.proof import prove
from mcp_npc_tasks.world.conditions import Clause, Condition
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.story import Ending, Story
from mcp_npc_tasks.world.written import QuestEnding, Written, WrittenQuest

# For each: the length of a quest line, the share of quests that need one of another line, and the
# share that move two rival reputations.
SHAPES = {
    "one long line": (100, 0.0, 0.0),
    "lines of five": (5, 0.2, 0.0),
    "lines with rivals": (5, 0.2, 0.1),
    "all for rivals": (1, 0.0, 1.0),
    "a tangle": (5, 1.0, 0.5),
}


def generated(
    base: World, size: int, seed: int, line: int, crossing: float, rivalry: float
) -> World:
    """Each quest has two endings. The story needs the last quest, and some standing if any."""
    dice, npc, quests = random.Random(seed), next(iter(base.npcs)), {}
    for number in range(size):
        when = [Clause("chapter", figure=1 + number * len(base.chapters) // size)]
        if number % line:
            when.append(Clause("ended", f"q{number - 1}"))
        if number and dice.random() < crossing:
            when.append(Clause("ended", f"q{dice.randrange(number)}", ending=dice.choice("ab")))
        by = int(dice.random() < rivalry)
        endings = {
            id: QuestEnding(id, npc, facts={"law": side, "gang": -side} if by else {})
            for id, side in (("a", 1), ("b", -1))
        }
        id = f"q{number}"
        quests[id] = WrittenQuest(id, npc, id, id, endings, condition=Condition(tuple(when)))
    last = Clause("ended", f"q{size - 1}")
    needs = [[Clause("facts", side, 3)] for side in ("law", "gang")] if rivalry else [[]]
    told = [Ending(f"e{n}", "", Condition((last, *own))) for n, own in enumerate(needs)]
    return replace(base, written=Written(quests), story=Story({}, {}, {}, told))


def main() -> None:
    base = load_world()
    print("| Shape | Slowest, CPU s | Faults | Questions cut off |\n|---|---|---|---|")
    for name, shape in SHAPES.items():
        runs = []
        for seed in range(rounds(3, 1)):
            world, began = generated(base, rounds(100, 10), seed, *shape), time.process_time()
            proof = prove(world)
            runs.append((time.process_time() - began, len(proof.faults), len(proof.unsettled)))
        seconds, faults, cut = zip(*runs, strict=True)
        print(f"| {name} | {max(seconds):.1f} | {list(faults)} | {list(cut)} |", flush=True)


if __name__ == "__main__":
    main()
