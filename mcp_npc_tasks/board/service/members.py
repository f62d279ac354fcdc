"""Who a call acts as, and the facts about them that the rules ask for."""

from dataclasses import dataclass, replace

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.arguments import Ownership
from mcp_npc_tasks.board.replies import OwnerSet
from mcp_npc_tasks.board.rules.turn import Actor, Facts
from mcp_npc_tasks.board.service.clock import current
from mcp_npc_tasks.board.service.records import Board, Stored, board_of
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, known, npc_in_conversation
from mcp_npc_tasks.calls.replies import Refusal, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import (
    MAX_PLAYER_ID,
    PLAYER_ID_RULE,
    is_player_id,
    npc_account,
    player_account,
)
from mcp_npc_tasks.players.service import Player, load_evidence
from mcp_npc_tasks.steps.registry import kind_of, progress_of, started
from mcp_npc_tasks.store.database import Transaction
from mcp_npc_tasks.world.model import MAX_LEVEL, World
from mcp_npc_tasks.world.step import Evidence, Step


@dataclass(frozen=True, slots=True)
class Member:
    actor: Actor
    owner: str
    rarity_cap: int
    tasks_claimed: int
    evidence: Evidence
    kin: frozenset[str]
    world: World
    player: Player | None  # None for an NPC

    @property
    def account(self) -> str:
        return self.actor.member

    def facts(self, stored: Stored) -> Facts:
        task, entry = stored.task, stored.task.entry_of(self.account)
        places = [n for n, line in enumerate(task.terms.checklist) if isinstance(line, Step)]
        progress = progress_of(self.world, task.steps, entry.starts if entry else (), self.evidence)
        met = [place for place, each in zip(places, progress, strict=True) if each.met]
        return Facts(
            shares_owner=bool({self.account, self.owner} & {task.publisher, stored.owner}),
            kin=self.kin,
            rarity_cap=self.rarity_cap,
            tasks_claimed=self.tasks_claimed,
            starts=started(self.world, task.steps, (), self.evidence, in_order=False),
            objectives_met=frozenset(met),
        )

    async def knowing(self, tx: Transaction, *tasks: Stored) -> "Member":
        """The same member, with the deeds that these tasks count."""
        steps = [step for stored in tasks for step in stored.task.steps]
        if not (self.player and any(kind_of(step.action).is_tallied for step in steps)):
            return self
        return replace(self, evidence=await load_evidence(tx, self.player, steps))


async def calling_member(call: Call, as_npc: bool = False) -> Member:
    if as_npc and "host" not in call.caller.roles:
        raise Refusal(
            "forbidden",
            call.tell("Only the game may act as an NPC here."),
            call.tell("Leave as_npc out to act as the player."),
        )
    board, player = board_of(call), await calling_player(call)
    account, level, clears = player_account(player.id), player.reach.level, player.clears
    if as_npc:
        account = npc_account(npc_in_conversation(call, player).name)
        level, clears = MAX_LEVEL, {}
        if call.tx.writable:
            await call.tx.lock(account)
    row = await call.tx.first(tables.OWNER, member=account)
    owner, kin = row["owner"] if row else account, set[str]()
    if is_operator := "operator" in call.caller.roles:
        rows = await call.tx.all(tables.OWNED, owner=owner, member=account)
        kin = {owner, *(row["member"] for row in rows)}
    return Member(
        actor=Actor(account, is_operator),
        owner=owner,
        rarity_cap=board.guilds.ladder.cap_at(level),
        tasks_claimed=await _count_claimed(board, account, call.now),
        evidence=Evidence(clears, await ledger.holdings(call.tx, account)),
        kin=frozenset(kin),
        world=call.world,
        player=None if as_npc else player,
    )


async def _count_claimed(board: Board, account: str, now: int) -> int:
    """Counts the tasks held, without any hold that has run out unnoticed."""
    holds = await board.tx.all(tables.HOLDS, holder=account)
    if due := [row["id"] for row in holds if row["due_at"] <= now]:
        for number in due:
            await current(board, number, now)
        holds = await board.tx.all(tables.HOLDS, holder=account)
    return len(holds)


def named_member(call: Call, name: str, among: tuple[str, ...]) -> str:
    """Takes player:ann or npc:Pip. A bare name is a player's, unless it is an NPC's in `among`."""
    name = name.strip()
    kind, colon, rest = name.partition(":")
    if colon and kind.lower() == "npc":
        return npc_account(known(call.world, "npc", call.world.npcs, "member", rest).name)
    if colon and kind.lower() == "player":
        return _player(call, "member", rest)
    npc = call.world.npcs.find(name)
    if npc and npc_account(npc.name) in among and player_account(name) not in among:
        return npc_account(npc.name)
    return _player(call, "member", name)


async def set_player_owner(call: Call, sent: Ownership) -> OwnerSet:
    player, owner = call.caller.player, sent.owner.strip()
    await call.tx.run(
        tables.SET_OWNER, member=player_account(player), owner=_player(call, "owner", owner)
    )
    await record_event(call.tx, call.now, "player_owner_set", player, owner=owner)
    return OwnerSet(player=player, owner=owner, next=call.tell("Saved."))


def _player(call: Call, field: str, name: str) -> str:
    if is_player_id(name):
        return player_account(name)
    message = call.tell("{field} is not an id.", field=field)
    fix = call.tell("Use {rule}.", rule=call.tell(PLAYER_ID_RULE, most=MAX_PLAYER_ID))
    raise refuse_violations([Violation("bad_id", field, message, fix)])
