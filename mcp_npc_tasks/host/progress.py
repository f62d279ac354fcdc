"""report_progress: the game says what a player did."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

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
from mcp_npc_tasks.calls.lookups import calling_player, known
from mcp_npc_tasks.calls.progress import advance, record
from mcp_npc_tasks.calls.replies import Ok, Refusal, Rejection, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.host.names import Resolver, SkipUnknown, leftovers_among
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.players.service import Player, note_host
from mcp_npc_tasks.quests.records import STATUSES
from mcp_npc_tasks.quests.rules.endings import BETRAYED, betrayal, endings_of
from mcp_npc_tasks.quests.rules.terms import MAX_LINES
from mcp_npc_tasks.quests.service.choosing import ask_which_ending, reward_chosen
from mcp_npc_tasks.quests.service.closing import complete, named_quest
from mcp_npc_tasks.quests.service.effects import lose
from mcp_npc_tasks.quests.service.following import evidence_for, outlook_of, stored_open_quests
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.goals import newly_told
from mcp_npc_tasks.store.declarations import per_player
from mcp_npc_tasks.store.schema import metadata
from mcp_npc_tasks.store.statements import insert, select
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.step import Step, entry_of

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


class EndedArgument(Arguments):
    task_id: Reference
    ending: Name = ""
    choice: Name = ""
    npc: Annotated[Name, about("Who took the object, if betrayed.")] = ""


class ProgressReport(Arguments):
    event_id: Annotated[
        str, Field(max_length=128), about("Yours. For one player, each counts once.")
    ]
    cleared: Annotated[
        Requirements, _AT_MOST_200, synonyms("cleared_stages", "stages_cleared")
    ] = ()
    gained: Annotated[ItemLines, _AT_MOST_200, synonyms("items_gained", "gained_items")] = ()
    lost: Annotated[ItemLines, _AT_MOST_200, synonyms("items_lost", "lost_items")] = ()
    completed: Annotated[
        Sequence[Reference],
        Field(max_length=200),
        about('Task ids. Only in a world with journal = "game".'),
        synonyms("completed_tasks"),
    ] = ()
    ended: Annotated[
        Sequence[EndedArgument],
        Field(max_length=200),
        about("As completed, with the ending and the chosen reward."),
    ] = ()
    failed: Annotated[Sequence[Reference], Field(max_length=200), about("Task ids.")] = ()
    did: Annotated[
        Sequence[DeedArgument],
        Field(max_length=200),
        about("Deeds, in the order done."),
        synonyms("deeds"),
    ] = ()
    game_minutes: Annotated[
        Annotated[int, Field(ge=0)] | None, about("The game's clock, as a running total.")
    ] = None
    skip_unknown: SkipUnknown = False


class Reported(Ok):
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
        next_step = call.tell("Saved.")
    elif differs:
        next_step = call.tell(
            "This event_id was counted with other content, so this was not. Use a new event_id."
        )
    else:
        next_step = call.tell("This event_id was counted before.")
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
        message = call.tell("event_id is empty.")
        fix = call.tell("Give each event an id of its own.")
        names.faults.append(Violation("empty_event_id", "event_id", message, fix))
    if names.faults:
        raise refuse_violations(names.faults, names.advice)
    if (sent.completed or sent.ended) and world.keeps_journal:
        raise Refusal(
            "rule_violation",
            call.tell("In this world the server completes quests."),
            call.tell("Leave completed out, and call turn_in_task."),
        )
    await _move_items(call, gained, lost, f"report:{sent.event_id}")
    minutes = await note_host(call.tx, player, sent.game_minutes)
    if sent.game_minutes not in (None, minutes):
        reason = call.tell(
            "The clock stays at {game_minutes}. Only load_player takes it back.",
            game_minutes=minutes,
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
    has_endings = any(q.terms.endings for q in await stored_open_quests(call.tx, player.id))
    await record(call, [*_one_clear_each(did), *cleared])
    for index, task_id in enumerate(sent.completed):
        await _complete(call, EndedArgument(task_id=task_id), f"completed.{index}")
    for index, ended in enumerate(sent.ended):
        await _complete(call, ended, f"ended.{index}")
    for index, task_id in enumerate(sent.failed):
        player = await calling_player(call)
        quest = await named_quest(call, player, task_id, *STATUSES, field=f"failed.{index}")
        if quest.status in ("active", "void"):
            await lose(call, player, quest, "failed")
    player = await advance(call)
    if has_endings:  # all of this may have opened one
        await record(call)
    return player


async def _complete(call: Call, sent: EndedArgument, path: str) -> None:
    """The game may still hold a quest that ended otherwise here, and its word is final.

    Not so for a written quest, which may since have had another ending or been taken again.
    """
    player = await calling_player(call)
    quest = await named_quest(call, player, sent.task_id, *STATUSES, field=path)
    if quest.status in ("completed", BETRAYED):
        return
    if quest.terms.is_written and quest.status not in ("active", "void"):
        reason = call.tell("The quest had already ended otherwise.")
        call.rejected.append(Rejection(path, "state_conflict", reason))
        return
    terms, evidence = quest.terms, await evidence_for(call, player, [quest])
    outlook = await outlook_of(call, player, replace(quest, status="active"), evidence)
    endings = [own for own in endings_of(terms) if own.is_chosen]
    if fold(sent.ending) == BETRAYED and terms.quest_object and not terms.is_written:
        taker = known(call.world, "npc", call.world.npcs, f"{path}.npc", sent.npc).name
        endings = [betrayal(call.world, terms, quest.npc, taker, outlook.is_ready)]
    elif sent.ending:
        endings = [own for own in endings if fold(own.id) == fold(sent.ending)]
    elif len(endings) > 1:
        endings = [way.ending for way in outlook.ways]
    if len(endings) != 1:
        raise ask_which_ending(call, quest, outlook.ways, sent.ending, "ended.ending")
    chosen = reward_chosen(call, endings[0], sent.choice, "ended.choice")
    await complete(call, player, quest, endings[0], chosen)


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
