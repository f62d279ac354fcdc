"""Loading a task, and storing a change with all its effects."""

import json
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.machine import decide
from mcp_npc_tasks.board.rules.task import BOARD, ESCROW, FINAL, Action, Task, next_timer
from mcp_npc_tasks.board.rules.turn import (
    Actor,
    Change,
    Command,
    Deposit,
    Effect,
    Facts,
    HandOver,
    KeepSubmission,
    Payout,
    Tell,
)
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event, tell
from mcp_npc_tasks.players.rules import EVERYONE
from mcp_npc_tasks.steps.registry import consumed
from mcp_npc_tasks.store.database import Row, Transaction
from mcp_npc_tasks.store.schema import codec
from mcp_npc_tasks.world.guild import Guild, Guilds
from mcp_npc_tasks.world.model import ItemLine, World


@dataclass(frozen=True, slots=True)
class Stored:
    id: int
    task: Task
    due_at: int | None
    owner: str | None = None  # the publisher's, where the host has set one

    @property
    def reference(self) -> str:
        return reference(BOARD, self.id)

    def is_due(self, now: int) -> bool:
        return self.due_at is not None and self.due_at <= now


def stored_from(row: Row) -> Stored:
    return Stored(row["id"], codec(Task).validate_json(row["record"]), row["due_at"], row["owner"])


def columns(task: Task) -> dict[str, Any]:
    """The values of the task's row and of its listings."""
    timer = next_timer(task)
    return {
        "state": task.state,
        "publisher": task.publisher,
        "holder": task.holder,
        "winner": task.winner,
        "asset": task.asset,
        "reward": task.terms.reward,
        "due_at": timer.at if timer else None,
        "record": codec(Task).dump_json(task, exclude_defaults=True).decode(),
        "template": task.terms.template,
        "guild": task.terms.guild,
        "rarity": task.rarity,
    }


def audiences(task: Task) -> set[str]:
    return {EVERYONE, *task.parties, *filter(None, [task.offered_to])}


@dataclass(frozen=True, slots=True)
class Board:
    """The board, within one transaction."""

    tx: Transaction
    world: World

    @property
    def guilds(self) -> Guilds:
        assert self.world.guilds, "the toolset is offered only in a world with guilds"
        return self.world.guilds

    def guild_of(self, task: Task) -> Guild:
        return self.guilds.governing(task.terms.guild)

    def decide(
        self, task: Task, command: Command, actor: Actor, now: int, facts: Facts | None = None
    ) -> Change | Violation:
        guild, language = self.guild_of(task), self.world.language
        return decide(task, guild, facts or Facts(), command, actor, now, language)

    async def attempt(self, stored: Stored, action: Action, member: str, now: int) -> bool:
        """Does a plain action for a member, if the rules let them. The caller holds the lock."""
        change = self.decide(stored.task, Command(action), Actor(member), now)
        if isinstance(change, Change):
            await self.save(stored, change, action, member, now)
        return isinstance(change, Change)

    async def load(self, number: int, *, locked: bool) -> Stored | None:
        if locked:
            await self.tx.lock(f"{BOARD}:{number}")
        row = await self.tx.first(tables.TASK, id=number)
        return stored_from(row) if row else None

    async def load_many(self, numbers: Sequence[int]) -> dict[str, Stored]:
        """A few tasks, unlocked, by their references."""
        ids = {f"id_{n}": number for n, number in enumerate(numbers)}
        rows = await self.tx.all(tables.tasks_among(len(ids)), **ids) if ids else ()
        return {stored.reference: stored for stored in map(stored_from, rows)}

    async def add(self, change: Change, now: int) -> Stored:
        task, values = change.task, columns(change.task)
        stored = Stored(
            (await self.tx.one(tables.ADD_TASK, **values))["id"], task, values["due_at"]
        )
        for audience in sorted(audiences(task)):
            await self.tx.run(tables.ADD_LISTING, task_id=stored.id, audience=audience, **values)
        await self._announce(stored, "board_task_posted", task.publisher, now)
        for effect in change.effects:
            await self._apply(stored, effect, now)
        return stored

    async def save(self, old: Stored, change: Change, action: str, by: str, now: int) -> Stored:
        """Stores a change with all its effects. The caller holds the task's lock."""
        task, values = change.task, columns(change.task)
        stored = replace(old, task=task, due_at=values["due_at"])
        await self.tx.run(tables.SET_TASK, id=old.id, **values)
        await self._relist(old, task, values)
        for member in sorted(set(old.task.submitters) - set(task.submitters)):
            await self.tx.run(tables.DROP_SUBMISSION, task_id=old.id, member=member)
        if change.announced:
            await self._announce(
                stored, "board_task_changed", by, now, action=action, previous_state=old.task.state
            )
        for effect in change.effects:
            await self._apply(stored, effect, now)
        if task.posting and task.state in FINAL:
            await self._schedule_again(task, action, now)
        return stored

    async def _relist(self, old: Stored, task: Task, values: dict[str, Any]) -> None:
        before, after = audiences(old.task), audiences(task)
        for audience in sorted(before - after):
            await self.tx.run(tables.DROP_LISTING, task_id=old.id, audience=audience)
        if (old.task.state, old.task.rarity) != (task.state, task.rarity):
            await self.tx.run(tables.MOVE_LISTINGS, task_id=old.id, **values)
        for audience in sorted(after - before):
            await self.tx.run(tables.ADD_LISTING, task_id=old.id, audience=audience, **values)

    async def _schedule_again(self, task: Task, action: str, now: int) -> None:
        """Sets when a posting returns: at once if nobody did it, and otherwise after a rest."""
        posting = self.guilds.postings.get(task.posting or "")
        lapsed = action == "open_expire" or task.state == "refunded"
        rest = 0 if lapsed or posting is None else posting.rest
        if rest == 0 and task.state == "cancelled" and not lapsed and posting:
            rest = posting.span  # or whoever took it down would find it back at once
        due_at = None if rest is None else now + rest
        await self.tx.run(tables.SET_POSTING, key=task.posting, due_at=due_at)

    async def _apply(self, stored: Stored, effect: Effect, now: int) -> None:
        task, escrow, about = stored.task, f"{ESCROW}{stored.id}", stored.reference
        match effect:
            case Deposit(amount):
                lines = [ItemLine(task.asset, amount)]
                await ledger.move(self.tx, task.publisher, escrow, lines, about, now)
            case Payout(member):
                lines = [ItemLine(task.asset, task.terms.reward)]
                await ledger.move(self.tx, escrow, member, lines, about, now)
            case HandOver(member):
                await ledger.move(self.tx, member, task.publisher, consumed(task.steps), about, now)
            case Tell(listeners, words):
                # As a JSON string, so that no title can close its own quotation.
                title = json.dumps(task.terms.title, ensure_ascii=False)
                text = words + self.world.say(" (Quoted title: {title})", title=title)
                for audience in listeners:
                    await tell(self.tx, now, audience, about, text)
            case KeepSubmission(member, text, answers):
                work = {"text": text, "answers": json.dumps(answers, ensure_ascii=False)}
                await self.tx.run(tables.SET_SUBMISSION, task_id=stored.id, member=member, **work)

    async def _announce(self, stored: Stored, type: str, by: str, now: int, **more: str) -> None:
        task, (kind, _, name) = stored.task, by.partition(":")
        await record_event(
            self.tx,
            now,
            type,
            name if kind == "player" else None,
            task_id=stored.reference,
            by=by,
            **more,
            state=task.state,
            guild=task.terms.guild,
            quoted_title=task.terms.title,
            publisher=task.publisher,
            holder=task.holder,
            winner=task.winner,
            reward=task.terms.reward,
        )


def board_of(call: Call) -> Board:
    return Board(call.tx, call.world)


async def audit(tx: Transaction) -> AsyncIterator[str]:
    for row in await tx.all(tables.wrong_escrows()):
        yield (
            f"{reference(BOARD, row['id'])} is {row['state']}, so its escrow should hold "
            f"{row['owed']} {row['asset']}, but it holds {row['held']}"
        )
