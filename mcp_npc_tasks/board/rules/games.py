"""The rule by which a load leaves the board alone.

A load rewinds a game, but not what that game has gained or given up on the board. So the loaded
purse is the saved one, corrected by the game's dealings since, and a purse that cannot cover them
is refused: it would pay others with gold that the player never had.

A game is one playthrough, which every save names. One that comes to a player for the first time,
from another player or another database, has had no dealings there and brings its own purse.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from mcp_npc_tasks.board.rules.task import Task
from mcp_npc_tasks.players.rules import is_npc_account
from mcp_npc_tasks.steps.registry import consumed


@dataclass(frozen=True, slots=True)
class Dealing:
    """A gain on the board or, below zero, a loss. Stored as JSON under these names."""

    item_name: str
    count: int
    to_npc: bool = False  # goods that have left play, so that nobody is owed them


Dealings = tuple[Dealing, ...]


@dataclass(frozen=True, slots=True)
class Games:
    """How one player's dealings divide among the games loaded into them. Stored as JSON."""

    current: str
    offset: Dealings = ()  # added to all of the player's dealings, gives the current game's
    others: Mapping[str, Dealings] = field(default_factory=dict)  # by game, as each was left
    elsewhere: Mapping[str, Dealings] = field(default_factory=dict)  # the current's, by database


def net(gains: Iterable[Dealing], less: Iterable[Dealing] = ()) -> Dealings:
    """The sum, with one entry for each thing."""
    totals: Counter[tuple[str, bool]] = Counter()
    for sign, dealings in ((1, gains), (-1, less)):
        for each in dealings:
            totals[each.item_name, each.to_npc] += sign * each.count
    return tuple(Dealing(name, n, to_npc) for (name, to_npc), n in sorted(totals.items()) if n)


def dealings_in(task: Task, member: str) -> Dealings:
    """What a task has added to the member's holdings, or taken from them."""
    goods, to_npc = consumed(task.steps) if task.winner else (), is_npc_account(task.publisher)
    to_winner = (
        Dealing(task.asset, task.terms.reward),
        *(Dealing(line.item_name, -line.count, to_npc) for line in goods),
    )
    if member == task.publisher and task.state not in ("cancelled", "refunded"):
        return net((), to_winner)
    return to_winner if member == task.winner else ()


def of_current(games: Games, dealt: Dealings) -> Dealings:
    """The current game's share of all that the player has dealt."""
    return net([*dealt, *games.offset])


def switched(games: Games, dealt: Dealings, game: str, saved: Dealings) -> Games:
    """With this game as the current one. `saved` are the dealings that its save knows of."""
    known = {**games.others, games.current: of_current(games, dealt)}
    own = known.pop(game, saved)
    return replace(games, current=game, offset=net(own, dealt), others=known)


def corrected(purse: Mapping[str, int], since: Dealings) -> dict[str, int]:
    """A saved purse after these dealings. What is below zero is owed to others."""
    result = Counter(purse)
    for each in sorted(since, key=lambda each: each.to_npc):
        held = result[each.item_name]
        result[each.item_name] = (
            max(held + each.count, min(held, 0)) if each.to_npc else held + each.count
        )
    return dict(result)
