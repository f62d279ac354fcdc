"""Proving that every quest and ending can be reached, and that nobody gets stuck."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest

from oxidd.util import DDMemoryError

from mcp_npc_tasks.apps.plot.moves import Move, Plot, States
from mcp_npc_tasks.apps.plot.search import CutOff, Search
from mcp_npc_tasks.world.conditions import Condition
from mcp_npc_tasks.world.faults import Report, quoted
from mcp_npc_tasks.world.model import World

QUESTS, STORY = "quests.toml", "story.toml"
MOST_DEAD_ENDS = 10
_NAMED = 5


@dataclass
class Proof(Report):
    """With no faults and no warnings, it is one."""

    dead_ends: list[list[Move]] = field(default_factory=list)  # each path ends with the choice
    unsettled: list[str] = field(default_factory=list)

    @contextmanager
    def settling(self, question: str) -> Iterator[None]:
        try:
            yield
        except (CutOff, DDMemoryError):
            self.unsettled.append(question)


def prove(world: World) -> Proof:
    proof = Proof()
    _unset_facts(world, proof)
    with proof.settling("anything"):
        plot = Plot(world)
        search = Search(plot)
        _quests(plot, search, proof)
        _story(plot, search, proof)
    if proof.unsettled:
        more = f" and {len(proof.unsettled) - _NAMED:,} more" * (len(proof.unsettled) > _NAMED)
        names = ", ".join(proof.unsettled[:_NAMED])
        cause = f"the search was cut off, and proves nothing about {names}"
        proof.warn(QUESTS, "", f"{cause}{more}; let fewer quests share each fact, or play them")
    return proof


def _conditions(world: World) -> Iterator[tuple[str, str, Condition]]:
    written, story = world.written, world.story
    yield from ((QUESTS, f"quests.{id}", own.condition) for id, own in written.quests.items())
    yield from (
        (QUESTS, f"quests.{q.id}.endings.{e.id}", e.condition) for q, e in written.endings()
    )
    yield from (
        (QUESTS, f"present.{name}", own.condition) for name, own in written.presence.items()
    )
    if story:
        yield from ((STORY, _path_of(ending.id), ending.condition) for ending in story.endings)
        for npc, secrets in story.secrets.items():
            yield from ((STORY, f"a secret of {npc}", secret.condition) for secret in secrets)


def _path_of(ending: str) -> str:
    return ending if ending == "ending" else f"endings.{ending}"


def _unset_facts(world: World, proof: Proof) -> None:
    known = set(world.written.facts)
    for file, path, condition in _conditions(world):
        for clause in condition.clauses("facts", "facts_below"):
            if clause.name not in known and proof.is_new(clause.name):
                fact = quoted(clause.name) + proof.nearest(clause.name, world.written.facts)
                way_out = "add it to an ending's facts, or to game_facts if your game sets it"
                proof.fault(file, path, f"the fact {fact} is read and never set; {way_out}")


def _quests(plot: Plot, search: Search, proof: Proof) -> None:
    @cache
    def can_reach(goal: States) -> bool:
        sets = search.spread(goal, plot.everywhere, search.bearing_on([goal]))
        return any(map(search.starts_in, sets))

    written = plot.world.written
    allowed = {(move.name, move.ending): move.allowed for move in plot.moves if move.verb == "end"}
    for id, quest in written.quests.items():
        with proof.settling(id):
            if not can_reach(plot.in_hand[id]):
                cause = "its when and unless never let it be offered while its people are present"
                if id in written.starters:
                    cause = "it begins only as a next, and no ending that names it can be reached"
                proof.fault(QUESTS, f"quests.{id}", f"no player can reach this quest: {cause}")
                continue
            for ending in quest.endings:
                if not can_reach(allowed[id, ending]):
                    cause = {
                        "expired": "the quest has no deadline_minutes",
                        "declined": "the quest is never offered",
                    }.get(ending, "its when and unless never hold while its receiver is present")
                    path = f"quests.{id}.endings.{ending}"
                    proof.fault(QUESTS, path, f"no player can reach this ending: {cause}")


def _story(plot: Plot, search: Search, proof: Proof) -> None:
    moves = search.bearing_on([plot.unfinished, *plot.endings.values()])
    for id, told in plot.endings.items():
        with proof.settling(_path_of(id)):
            if not any(map(search.starts_in, search.spread(told, plot.unfinished, moves))):
                cause = "its when never holds, or another ending always holds first"
                proof.fault(STORY, _path_of(id), f"no player can reach this ending: {cause}")
    with proof.settling("dead ends"):
        # Whoever passes an ending on the way has finished, so any move counts here.
        finished = plot.any(plot.endings.values())
        [hopeful] = deque(search.spread(finished, plot.everywhere, moves), maxlen=1)
        if search.starts_in(hopeful):
            _dead_ends(plot, search, proof, hopeful, search.cone(moves))


def _dead_ends(
    plot: Plot, search: Search, proof: Proof, hopeful: States, moves: Sequence[Move]
) -> None:
    fatal = {move: move.into(~hopeful) & hopeful & plot.unfinished for move in moves}
    while len(proof.dead_ends) < MOST_DEAD_ENDS:
        brink, way = plot.any(fatal.values()), "one path"
        if not (trail := search.trail(search.spread(brink, plot.unfinished, moves))):
            return
        with suppress(CutOff, DDMemoryError):
            trail = search.trail(search.ripple(brink, plot.unfinished, moves))
            way = "the shortest path"
        path, state = search.walk(trail, moves)
        choice = next(move for move, states in fatal.items() if states.eval(state.items()))
        del fatal[choice]
        proof.dead_ends.append(path := [*path, choice])
        cause = f"after {choice}, no ending of the story can be reached; {way} is {_told(path)}"
        entry = f"quests.{choice.name}.endings.{choice.ending}" if choice.verb == "end" else ""
        proof.fault(QUESTS, entry, cause)


def _told(path: Sequence[Move]) -> str:
    """Taking a quest goes without saying where its ending comes next."""
    pairs = zip_longest(path, path[1:])
    said = (m for m, then in pairs if not (m.verb == "take" and then and then.name == m.name))
    return " > ".join(map(str, said))
