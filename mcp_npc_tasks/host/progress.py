"""report_progress: the game says what a player did."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal

import sqlalchemy as sa
from pydantic import Field

from mcp_npc_tasks.calls.arguments import (
    ZERO_COUNTS,
    Arguments,
    ItemLines,
    Name,
    Reference,
    Requirements,
    about,
    requirement_views,
    synonyms,
)
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player
from mcp_npc_tasks.calls.progress import record
from mcp_npc_tasks.calls.replies import Refusal, Rejection, Reply, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.host.names import Resolver, SkipUnknown, leftovers_among
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.step import Step, entry_of
from mcp_npc_tasks.objectives.story import newly_told
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.service import Player, advance, note_host
from mcp_npc_tasks.quests.rules.terms import MAX_LINES
from mcp_npc_tasks.quests.service.closing import complete, named_quest
from mcp_npc_tasks.store.declarations import per_player
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import insert, select
from mcp_npc_tasks.world.model import ItemLine

_AT_MOST_200 = Field(max_length=200)


# The reports that have already been counted.
progress_reports = sa.Table(
    "progress_reports",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("event_id", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text),  # of its content; NULL for one from format 0005
    info=per_player(),
)

_REPORT, _ADD_REPORT = select(progress_reports, "player", "event_id"), insert(progress_reports)


class DeedArgument(Arguments):
    action: Name
    target: Name
    count: Annotated[int, Field(ge=0, le=10**9), ZERO_COUNTS] = 1


class ProgressReport(Arguments):
    event_id: Annotated[
        str,
        Field(max_length=128),
        about("Yours. For one player, each counts once.", "自定。对同一玩家，每个只计一次。"),
    ]
    cleared: Annotated[
        Requirements, _AT_MOST_200, synonyms("cleared_stages", "stages_cleared")
    ] = ()
    gained: Annotated[ItemLines, _AT_MOST_200, synonyms("items_gained", "gained_items")] = ()
    lost: Annotated[ItemLines, _AT_MOST_200, synonyms("items_lost", "lost_items")] = ()
    completed: Annotated[
        Sequence[Reference],
        Field(max_length=200),
        about(
            'Task ids. Only in a world with journal = "game".',
            '任务 id。仅限 journal = "game" 的世界。',
        ),
        synonyms("completed_tasks"),
    ] = ()
    did: Annotated[
        Sequence[DeedArgument],
        Field(max_length=200),
        about("Deeds, in the order done.", "事迹，按发生的先后。"),
        synonyms("deeds"),
    ] = ()
    game_minutes: Annotated[
        Annotated[int, Field(ge=0)] | None,
        about("The game's clock, as a running total.", "游戏时钟的累计值。"),
    ] = None
    skip_unknown: SkipUnknown = False


class Reported(Reply):
    status: Literal["ok"] = "ok"
    duplicate: bool
    content_differs: bool | None = None
    chapter: int
    level: int
    story: str | None = None


async def report_progress(call: Call, sent: ProgressReport) -> Reported:
    player = before = await calling_player(call)
    content = sent.model_dump_json(exclude={"event_id", "skip_unknown"}, exclude_defaults=True)
    digest = hashlib.blake2b(content.encode(), digest_size=6).hexdigest()
    earlier = await call.tx.first(_REPORT, player=player.id, event_id=sent.event_id)
    differs = earlier is not None and earlier["digest"] not in (None, digest)
    if earlier is None:
        await call.tx.run(_ADD_REPORT, player=player.id, event_id=sent.event_id, digest=digest)
        player = await _apply(call, player, sent)
        next_step = call.say("Saved.", "已保存。")
    elif differs:
        next_step = call.say(
            "This event_id was counted with other content, so this was not. Use a new event_id.",
            "该 event_id 已按不同的内容计入过，本次内容未计入。请改用新的 event_id。",
        )
    else:
        next_step = call.say("This event_id was counted before.", "该 event_id 已经计入过。")
    return Reported(
        duplicate=earlier is not None,
        content_differs=differs or None,
        chapter=player.reach.chapter,
        level=player.reach.level,
        story=newly_told(call.world, before.reach, player.reach),
        next=next_step,
    )


def _one_clear_each(did: Sequence[Step]) -> Iterator[Step]:
    """A stage that was cleared several times, as that many clears. No quest wants more."""
    for step in did:
        if step.action == CLEAR.action:
            yield from [replace(step, count=1)] * min(step.count, MAX_LINES)
        else:
            yield step


async def _apply(call: Call, player: Player, sent: ProgressReport) -> Player:
    world, names = call.world, Resolver(call.world, call.rejected if sent.skip_unknown else None)
    names.leftovers = await leftovers_among(call, [*sent.gained, *sent.lost])
    did = names.deeds("did", ((deed.action, deed.target, deed.count) for deed in sent.did))
    did = [deed for deed in did if deed.count]
    cleared = names.clears("cleared", sent.cleared)
    gained, lost = names.items("gained", sent.gained), names.items("lost", sent.lost)
    if not sent.event_id.strip():
        message = call.say("event_id is empty.", "event_id 为空。")
        fix = call.say("Give each event an id of its own.", "请为每个事件使用不同的 id。")
        names.faults.append(Violation("empty_event_id", "event_id", message, fix))
    if names.faults:
        raise refuse_violations(names.faults, names.advice)
    if sent.completed and world.keeps_journal:
        raise Refusal(
            "rule_violation",
            call.say("In this world the server completes quests.", "这个世界由服务器结算任务。"),
            call.say(
                "Leave completed out, and call turn_in_task.",
                "请去掉 completed，改用 turn_in_task。",
            ),
        )
    await _move_items(call, gained, lost, f"report:{sent.event_id}")
    player = await note_host(call.tx, player, sent.game_minutes)
    if sent.game_minutes not in (None, player.game_minutes):
        reason = call.say(
            f"The clock stays at {player.game_minutes}. Only load_player takes it back.",
            f"时钟仍为 {player.game_minutes}。只有 load_player 能让它倒退。",
        )
        call.rejected.append(Rejection("game_minutes", "state_conflict", reason))
    await record_event(
        call.tx,
        call.now,
        "progress_reported",
        player.id,
        event_id=sent.event_id,
        cleared=requirement_views(world, cleared),
        gained=gained,
        lost=lost,
        **{"did": [entry_of(step, world.difficulties, listed=False) for step in did]}
        if did
        else {},
    )
    player, _ = await record(call, player, [*_one_clear_each(did), *cleared])
    for index, task_id in enumerate(sent.completed):
        # The game may still hold a quest that ended otherwise here, and its word is final.
        quest = await named_quest(
            call,
            player,
            task_id,
            "completed",
            "abandoned",
            "expired",
            "void",
            field=f"completed.{index}",
        )
        if quest.status != "completed":
            await complete(call, player, quest)
    return await advance(call.tx, world, player, call.now)


async def _move_items(
    call: Call, gained: list[ItemLine], lost: list[ItemLine], reason: str
) -> None:
    account = player_account(call.caller.player)
    await ledger.move(call.tx, ledger.WORLD, account, gained, reason, call.now)
    if lost and not call.world.keeps_journal:
        # Ours is only a partial copy of the game's inventory, so it cannot overrule a loss.
        held = await ledger.holdings(call.tx, account)
        lost = [ItemLine(x.item_name, min(x.count, held.get(x.item_name, 0))) for x in lost]
    await ledger.move(call.tx, account, ledger.WORLD, lost, reason, call.now)
