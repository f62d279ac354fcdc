"""A player's purse in a save and after a load, by the rule in `board/rules/games.py`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.games import (
    Dealing,
    Dealings,
    Games,
    corrected,
    dealings_in,
    net,
    of_current,
    switched,
)
from mcp_npc_tasks.board.rules.task import FINAL
from mcp_npc_tasks.board.service.records import Board, Stored
from mcp_npc_tasks.board.service.stakes import take_down
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.naming import Rename
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.saves.document import Content, first_game
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.schema import codec
from mcp_npc_tasks.world.model import ItemLine


async def _games_of(tx: Transaction, database: str, player: str) -> Games:
    row = await tx.first(tables.GAMES, member=player_account(player))
    return codec(Games).validate_json(row["record"]) if row else Games(first_game(database, player))


def _dealt(tasks: Iterable[Stored], account: str) -> Dealings:
    return net(each for stored in tasks for each in dealings_in(stored.task, account))


async def game_to_save(
    tx: Transaction, database: str, player: str, tasks: Sequence[Stored]
) -> tuple[str, dict[str, Dealings]]:
    """The player's current game, and its dealings on the board of each database."""
    games = await _games_of(tx, database, player)
    own = of_current(games, _dealt(tasks, player_account(player)))
    return games.current, {**games.elsewhere, **({database: own} if own else {})}


async def load_purse(
    call: Call, database: str, content: Content, rename: Rename, tasks: Sequence[Stored]
) -> None:
    """Sets the purse to the saved one, corrected for the board, or refuses."""
    tx, player, gold = call.tx, call.caller.player, call.world.gold.name
    account, purse = player_account(player), Counter[str]()
    for name, count in content.purse.items():
        purse[rename("item", name)] += count
    elsewhere = {
        board: net(replace(each, item_name=rename("item", each.item_name)) for each in dealings)
        for board, dealings in content.dealings.items()
    }
    saved, dealt = elsewhere.pop(database, ()), _dealt(tasks, account)
    before = await _games_of(tx, database, player)
    if not tasks and content.player != player:
        before = Games(content.game, saved)  # with no part in the board, a slot is an exact copy

    def outcome() -> tuple[Games, dict[str, int]]:
        games = switched(before, dealt, content.game, saved)
        return games, corrected(purse, net(of_current(games, dealt), saved))

    # Untaken tasks give way to a purse that needs their gold, and end with the game that is left.
    for stored in reversed(tasks):
        if stored.task.publisher != account or stored.task.state in FINAL:
            continue
        if content.game == before.current and outcome()[1].get(gold, 0) >= 0:
            break
        if await take_down(Board(tx, call.world), stored, call.now):
            dealt = net([*dealt, Dealing(stored.task.asset, stored.task.terms.reward)])
    games, wanted = outcome()
    if owed := {name: -count for name, count in wanted.items() if count < 0}:
        raise _uncovered(call, owed)
    record = codec(Games).dump_json(replace(games, elsewhere=elsewhere), exclude_defaults=True)
    await tx.run(tables.SET_GAMES, member=account, record=record.decode())
    held = Counter(await ledger.holdings(tx, account))
    lost = [ItemLine(*line) for line in (held - Counter(wanted)).items()]
    gained = [ItemLine(*line) for line in (Counter(wanted) - held).items()]
    await ledger.move(tx, account, ledger.WORLD, lost, call.tool, call.now)
    await ledger.move(tx, ledger.WORLD, account, gained, call.tool, call.now)


def _uncovered(call: Call, owed: Mapping[str, int]) -> Refusal:
    goods = ", ".join(call.world.goods(name, count) for name, count in owed.items())
    return Refusal(
        "state_conflict",
        call.tell(
            "Since this save, the player has paid or promised others more through the board than "
            "the save holds. It is short by {goods}.",
            goods=goods,
        ),
        call.tell("Nothing changed. Load a later save, since the board is never rewound."),
    )
