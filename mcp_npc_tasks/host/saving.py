"""save_player and load_player: one player's whole state, for a game's own save file."""

import secrets
from typing import Annotated

from pydantic import ConfigDict

from mcp_npc_tasks.board.rules.task import FINAL
from mcp_npc_tasks.board.service import stakes
from mcp_npc_tasks.board.service.records import Board
from mcp_npc_tasks.calls.arguments import Arguments, about
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.replies import Doubt, Ok, Refusal, ask_to_clarify, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.edition import DATABASE_ID, read_about
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.naming import Rename
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.quests.records import DRAFT
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.saves import document, older, players
from mcp_npc_tasks.saves.document import FORMAT, MAX_SAVE, MAX_UNPACKED, MAX_VALUES, Content, Save
from mcp_npc_tasks.saves.edits import known_things, remember
from mcp_npc_tasks.saves.purse import game_to_save, load_purse
from mcp_npc_tasks.saves.rows import names_in
from mcp_npc_tasks.saves.things import Key, Thing, match_saved, renaming, unrecorded
from mcp_npc_tasks.saves.void import void_changes, void_or_restore
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.tabletop.service.campaign import lock_campaign
from mcp_npc_tasks.tabletop.service.purchases import PURCHASE


class NoArguments(Arguments):
    pass


class Saved(Ok):
    save: Save


class Load(Arguments):
    model_config = ConfigDict(json_schema_extra={"x-max-bytes": MAX_SAVE + 4096})

    save: Save | None = None
    new_game: Annotated[bool, about("In place of a save: start over.")] = False


class Loaded(Ok):
    task_ids: dict[str, str]  # old to new; empty where all are kept
    draft_ids: dict[str, str] | None
    proposal_ids: dict[str, str] | None


async def read_content(tx: Transaction, world_id: str, player: str) -> Content:
    """The player's state in the names that the database has, whichever edition it is in."""
    account, database = player_account(player), await read_about(tx, DATABASE_ID) or ""
    tasks = await stakes.tasks_of(tx, account)
    game, dealings = await game_to_save(tx, database, player, tasks)
    content = Content(
        world=world_id,
        player=player,
        database=database,
        game=game,
        purse=await ledger.holdings(tx, account),
        dealings=dealings,
        held=[s.id for s in tasks if s.task.state not in FINAL and account in s.task.takers],
        tables={
            name: rows for name, rows in (await players.read_state(tx, player)).items() if rows
        },
    )
    named = _names_in(content)
    things = [thing for thing in await known_things(tx) if thing.key in named]
    return content.model_copy(update={"things": things})


async def save_player(call: Call, sent: NoArguments) -> Saved:
    content = await read_content(call.tx, call.world.id, call.caller.player)
    try:
        save = document.pack(content)
    except document.TooLargeError:
        advice = call.tell("Back up the database instead.")
        raise Refusal("rule_violation", _too_large(call), advice) from None
    return Saved(save=save, next=call.tell("Keep save unchanged, for load_player."))


async def load_player(call: Call, sent: Load) -> Loaded:
    tx, world, player = call.tx, call.world, call.caller.player
    if sent.new_game == bool(sent.save):
        doubt = call.tell("Send either save or new_game.")
        raise ask_to_clarify(world.language, call.tool, [Doubt("save", doubt, doubt)])
    content = _opened(call, sent.save or blank_save(world.id))
    rename = await _renaming(call, content)
    await lock_campaign(call, player_account(player))
    tasks = await stakes.tasks_of(tx, player_account(player))
    database = await read_about(tx, DATABASE_ID) or ""
    if not content.database:
        content = older.placed(content, database, await players.read_state(tx, player), tasks)
    is_own = (content.database, content.player) == (database, player)
    await load_purse(call, database, content, rename, tasks)
    new_ids = await players.replace_state(tx, player, content.tables, rename, keep_ids=is_own)
    as_loaded = await calling_player(call)
    for stored in tasks:
        was_held = is_own and stored.id in content.held
        await stakes.count_from_now(Board(tx, world), stored, as_loaded, was_held=was_held)
    loaded = Loaded(
        task_ids=players.references(new_ids, "quests", QUEST),
        draft_ids=players.references(new_ids, "drafts", DRAFT) or None,
        proposal_ids=players.references(new_ids, "purchases", PURCHASE) or None,
        next=call.tell("Loaded. get_journal has the state."),
    )
    await record_event(tx, call.now, "player_loaded", player, saved_player=content.player or None)
    for quest in [quest async for quest in void_changes(tx, world, renaming({}), player)]:
        await void_or_restore(tx, world, quest, call.now)
    return loaded


def blank_save(world_id: str) -> Save:
    """The save of a new game, before any play. Loading it resets a player."""
    game = secrets.token_hex(8)
    return document.pack(Content(world=world_id, player="", database="?", game=game))


def _opened(call: Call, save: Save) -> Content:
    tell = call.tell
    if save.format > FORMAT:
        code, fix = "newer_save", tell("Upgrade the server.")
        message = tell("A newer server made this save.")
    elif save.world != call.world.id:
        code, fix = "other_world", tell("Load it in its own world.")
        message = tell(
            "The save is for the world {world!r}, not {id!r}.", world=save.world, id=call.world.id
        )
    else:
        fix = tell("Send a save just as save_player gave it.")
        try:
            return document.unpack(save)
        except document.DamagedError:
            code, message = "damaged_save", tell("The save is damaged.")
        except document.TooLargeError:
            code, message = "save_too_large", _too_large(call)
    next_step = tell("Nothing changed. ") + fix
    raise refuse_violations([Violation(code, "save", message, fix)], next_step)


def _too_large(call: Call) -> str:
    packed, plain = MAX_SAVE // 10**6, MAX_UNPACKED // 10**6
    return call.tell(
        "A save is at most {packed} MB, and {plain} MB or {max_values:,} values unpacked.",
        packed=packed,
        plain=plain,
        max_values=MAX_VALUES,
    )


async def _renaming(call: Call, content: Content) -> Rename:
    """From the save's names to today's. The database learns of those that the world lacks."""
    await call.tx.lock("names")
    more = () if content.database else unrecorded(content.things, _names_in(content), call.world)
    things = [*content.things, *(Thing(*key) for key in more)]
    matching = match_saved(things, await known_things(call.tx), call.world)
    if matching.missing:
        await remember(call.tx, matching.things)
    return renaming({**matching.new_names, ("player", content.player): call.caller.player})


def _names_in(content: Content) -> set[Key]:
    dealt = (each.item_name for dealings in content.dealings.values() for each in dealings)
    named = {("item", name) for name in (*content.purse, *dealt)}
    for table, rows in content.tables.items():
        named.update(*(names_in(metadata.tables[table], row) for row in rows))
    return named
