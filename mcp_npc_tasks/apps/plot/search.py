"""Searching backward from a set of states, to learn whether and how a new player gets there."""

import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from mcp_npc_tasks.apps.plot.moves import Move, Plot, States

MOST_SECONDS = 7.0  # of the processor

State = dict[int, bool]
Trail = list[States]  # each set holds the one before it, and states that are one move from it


class CutOff(Exception):
    """The search has used up its time."""


class Search:
    def __init__(self, plot: Plot) -> None:
        self._deadline = self._own_deadline = time.process_time() + MOST_SECONDS
        self._start = dict.fromkeys(plot.bits.values(), False)
        self._changers: dict[int, list[Move]] = {}
        for move in plot.moves:
            for bit in move.changes:
                self._changers.setdefault(bit, []).append(move)
        self._bearing = cache(lambda move: self.bearing_on([move.allowed, *move.changes.values()]))
        self._openers = cache(self._find_openers)

    def starts_in(self, states: States) -> bool:
        return states.eval(self._start.items())

    def bearing_on(self, sets: Iterable[States]) -> list[Move]:
        """The moves that change a bit on which one of these sets depends."""
        nodes = list(sets)
        seen = set(nodes)
        for node in nodes:
            for part in node.cofactors() or ():
                if part not in seen:
                    seen.add(part)
                    nodes.append(part)
        bits = sorted({bit for node in nodes if (bit := node.node_var()) is not None})
        return list(dict.fromkeys(move for bit in bits for move in self._changers.get(bit, ())))

    def cone(self, moves: Iterable[Move]) -> list[Move]:
        """These moves, and all that bear on them, however remotely."""
        found = list(moves)
        seen = set(found)
        for move in found:
            found += [other for other in self._bearing(move) if other not in seen]
            seen.update(self._bearing(move))
        return found

    def spread(self, goal: States, within: States, moves: Iterable[Move]) -> Iterator[States]:
        """Ever more of the states that lead to the goal, and at last all.

        `moves` must hold those that bear on `goal` and `within`."""
        self._begin()
        states, known = goal, dict.fromkeys(moves)
        yield states
        has_grown = True
        while has_grown:
            has_grown, waiting = False, dict(reversed(known.items()))
            while waiting:
                move, _ = waiting.popitem()
                self._mind_the_time()
                if (more := states | (move.into(states) & within)) != states:
                    states, has_grown = more, True
                    yield states
                    known |= dict.fromkeys(self._bearing(move))
                    # What opens this move comes next: a whole branch is simpler than half of one.
                    for opener in reversed(self._openers(move)):
                        waiting.pop(opener, None)
                        waiting[opener] = None

    def ripple(self, goal: States, within: States, moves: Sequence[Move]) -> Iterator[States]:
        """The states within no moves of the goal, then within one, and so on without end."""
        self._begin()
        while True:
            yield goal
            last = goal
            for move in moves:
                self._mind_the_time()
                goal |= move.into(last) & within

    def trail(self, sets: Iterable[States]) -> Trail:
        """These sets up to the first that holds a new player, or none if none does."""
        trail = []
        for states in sets:
            trail.append(states)
            if self.starts_in(states):
                return trail
        return []

    def walk(self, trail: Trail, moves: Sequence[Move]) -> tuple[list[Move], State]:
        """The moves along a trail, and the state in which they end."""
        path, state = list[Move](), self._start
        while rank := bisect_left(trail, True, key=lambda states: states.eval(state.items())):
            # A path reads best when it finishes one quest before it takes the next.
            for move in sorted(moves, key=lambda own: not (path and own.name == path[-1].name)):
                if move.allowed.eval(state.items()):
                    after = state | {b: to.eval(state.items()) for b, to in move.changes.items()}
                    if trail[rank - 1].eval(after.items()):
                        break
            path.append(move)
            state = after
        return path, state

    def _find_openers(self, move: Move) -> list[Move]:
        near, closed = self.bearing_on([move.allowed]), ~move.allowed
        return [other for other in near if (other.into(move.allowed) & closed).satisfiable()]

    def _begin(self) -> None:
        """Gives one search half of the time that is left, so that it starves no other."""
        self._own_deadline = (time.process_time() + self._deadline) / 2

    def _mind_the_time(self) -> None:
        if time.process_time() >= self._own_deadline:
            raise CutOff
