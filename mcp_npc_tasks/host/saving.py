"""save_player and load_player: one player's whole state, for a game's own save file."""

from collections import Counter
from typing import Literal

from pydantic import ConfigDict

from mcp_npc_tasks.board.rules.task import FINAL
from mcp_npc_tasks.board.service import stakes
from mcp_npc_tasks.board.service.records import Board, Stored
from mcp_npc_tasks.calls.arguments import Arguments
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.replies import Refusal, Reply, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.naming import Rename
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.quests.records import DRAFT
from mcp_npc_tasks.quests.rules.terms import QUEST
from mcp_npc_tasks.saves import document, players
from mcp_npc_tasks.saves.document import FORMAT, MAX_SAVE, MAX_UNPACKED, Content, Save
from mcp_npc_tasks.saves.edits import known_things, remember
from mcp_npc_tasks.saves.rows import names_in
from mcp_npc_tasks.saves.things import match_saved, renaming
from mcp_npc_tasks.saves.void import void_changes, void_or_restore
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.table.service.campaign import lock_campaign, own_campaign
from mcp_npc_tasks.table.service.purchases import PURCHASE
from mcp_npc_tasks.world.model import ItemLine


class NoArguments(Arguments):
    pass


class Saved(Reply):
    status: Literal["ok"] = "ok"
    save: Save


class Load(Arguments):
    model_config = ConfigDict(json_schema_extra={"x-max-bytes": MAX_SAVE + 4096})

    save: Save


class Loaded(Reply):
    status: Literal["ok"] = "ok"
    task_ids: dict[str, str]  # old to new; empty where all are kept
    draft_ids: dict[str, str] | None
    proposal_ids: dict[str, str] | None


async def save_player(call: Call, sent: NoArguments) -> Saved:
    tx, player, account = call.tx, call.caller.player, player_account(call.caller.player)
    state, purse = await players.read_state(tx, player), await ledger.holdings(tx, account)
    tasks = await stakes.tasks_of(tx, account)
    board = {stored.id: stakes.gains(stored.task, account) for stored in tasks}
    named = {("item", name) for lines in (purse, *board.values()) for name in lines}
    for table, rows in state.items():
        named.update(*(names_in(metadata.tables[table], row) for row in rows))
    content = Content(
        world=call.world.id,
        player=player,
        things=[thing for thing in await known_things(tx) or () if thing.key in named],
        purse=purse,
        board={number: dict(gains) for number, gains in board.items() if gains},
        held=[s.id for s in tasks if s.task.state not in FINAL and account in s.task.takers],
        tables={table: rows for table, rows in state.items() if rows},
    )
    try:
        save = document.pack(content)
    except document.TooLargeError:
        advice = call.say("Back up the database instead.", "请改为备份数据库。")
        raise Refusal("rule_violation", _too_large(call), advice) from None
    return Saved(
        save=save,
        next=call.say(
            "Keep save unchanged, for load_player.", "请原样保存 save，供 load_player 使用。"
        ),
    )


async def load_player(call: Call, sent: Load) -> Loaded:
    tx, world, player = call.tx, call.world, call.caller.player
    content = _opened(call, sent.save)
    is_own = content.player == player
    rename = await _renaming(call, content)
    await lock_campaign(call, own_campaign(player))
    tasks = await stakes.tasks_of(tx, player_account(player))
    await _load_purse(call, content, rename, tasks)
    new_ids = await players.replace_state(tx, player, content.tables, rename, keep_ids=is_own)
    as_loaded = await calling_player(call)
    for stored in tasks:
        was_held = is_own and stored.id in content.held
        await stakes.count_from_now(Board(tx, world), stored, as_loaded, was_held=was_held)
    loaded = Loaded(
        task_ids=players.references(new_ids, "quests", QUEST),
        draft_ids=players.references(new_ids, "drafts", DRAFT) or None,
        proposal_ids=players.references(new_ids, "purchases", PURCHASE) or None,
        next=call.say("Loaded. get_journal has the state.", "已读档。当前状态见 get_journal。"),
    )
    await record_event(tx, call.now, "player_loaded", player, saved_player=content.player or None)
    for quest in [quest async for quest in void_changes(tx, world, renaming({}), player)]:
        await void_or_restore(tx, world, quest, call.now)
    return loaded


def blank_save(world_id: str) -> Save:
    """The save of nobody, before any play. Loading it resets a player."""
    return document.pack(Content(world=world_id, player=""))


def _opened(call: Call, save: Save) -> Content:
    say = call.say
    if save.format > FORMAT:
        code, fix = "newer_save", say("Upgrade the server.", "请升级服务器。")
        message = say("A newer server made this save.", "该存档由更新版本的服务器生成。")
    elif save.world != call.world.id:
        code, fix = "other_world", say("Load it in its own world.", "请在它所属的世界中读档。")
        message = say(
            f"The save is for the world {save.world!r}, not {call.world.id!r}.",
            f"该存档属于世界“{save.world}”，而不是“{call.world.id}”。",
        )
    else:
        fix = say("Send a save just as save_player gave it.", "请原样发送 save_player 给出的存档。")
        try:
            return document.unpack(save)
        except document.DamagedError:
            code, message = "damaged_save", say("The save is damaged.", "存档已损坏。")
        except document.TooLargeError:
            code, message = "save_too_large", _too_large(call)
    next_step = say("Nothing changed. ", "没有任何改动。") + fix
    raise refuse_violations([Violation(code, "save", message, fix)], next_step)


def _too_large(call: Call) -> str:
    packed, plain = MAX_SAVE // 10**6, MAX_UNPACKED // 10**6
    return call.say(
        f"A save is at most {packed} MB, and {plain} MB unpacked.",
        f"存档最大 {packed} MB，解压后最大 {plain} MB。",
    )


async def _renaming(call: Call, content: Content) -> Rename:
    """From the save's names to today's. The database learns of those that the world lacks."""
    await call.tx.lock("names")
    matching = match_saved(content.things, await known_things(call.tx) or (), call.world)
    if matching.missing:
        await remember(call.tx, matching.things)
    return renaming({**matching.new_names, ("player", content.player): call.caller.player})


async def _load_purse(call: Call, content: Content, rename: Rename, tasks: list[Stored]) -> None:
    """Sets the purse to the saved one, corrected for the board, which is not rewound."""
    tx, account, gold = call.tx, player_account(call.caller.player), call.world.gold.name
    escrows = [s for s in tasks if s.task.publisher == account and s.task.state not in FINAL]
    is_own = content.player == call.caller.player
    wanted: Counter[str] = Counter()
    for name, count in content.purse.items():
        wanted[rename("item", name)] += count
    for stored in tasks if is_own else escrows:
        wanted.update(stakes.gains(stored.task, account))
        for name, count in content.board.get(stored.id, {}).items() if is_own else ():
            wanted[rename("item", name)] -= count
    for stored in escrows[::-1]:
        if wanted[gold] < 0 and await stakes.take_down(Board(tx, call.world), stored, call.now):
            wanted[gold] += stored.task.terms.reward
            escrows.remove(stored)
    if wanted[gold] < 0 and escrows:
        raise _escrow_uncovered(call, [stored.reference for stored in escrows])
    held = Counter(await ledger.holdings(tx, account))
    lost = [ItemLine(*line) for line in (held - +wanted).items()]
    gained = [ItemLine(*line) for line in (wanted - held).items()]
    await ledger.move(tx, account, ledger.WORLD, lost, call.tool, call.now)
    await ledger.move(tx, ledger.WORLD, account, gained, call.tool, call.now)


def _escrow_uncovered(call: Call, task_ids: list[str]) -> Refusal:
    listed = ", ".join(task_ids[:10])
    return Refusal(
        "state_conflict",
        call.say(
            f"Others are working on {listed}, and the saved purse cannot cover the reward.",
            f"其他人正在做 {listed}，而存档中的钱包不足以支付赏金。",
        ),
        call.say(
            "Nothing changed. Load a later save, or load this one once that work has ended.",
            "没有任何改动。请读取较新的存档，或等这些任务结束后再读档。",
        ),
    )
