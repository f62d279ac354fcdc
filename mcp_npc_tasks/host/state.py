"""set_player_state: the game says where a player stands."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from mcp_npc_tasks.calls.arguments import Arguments, ItemLines, Name, about, shown_if, synonyms
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, known, npc_in_conversation
from mcp_npc_tasks.calls.progress import note_story, record
from mcp_npc_tasks.calls.replies import Ok, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.host.names import Resolver, SkipUnknown, leftovers_among
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.players import ledger, tables
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import level_in, player_account
from mcp_npc_tasks.players.service import Player, note_host
from mcp_npc_tasks.steps.goals import newly_told
from mcp_npc_tasks.world.model import MAX_LEVEL, ItemLine, Npc
from mcp_npc_tasks.world.settings import MAX_AFFINITY
from mcp_npc_tasks.world.written import MAX_FACT

_MOST_ENTRIES = 5000
_NOTHING_SET = Told(
    "Nothing was set, because no value was sent. To empty the inventory, send clear_inventory."
)


class FactArgument(Arguments):
    name: Name
    value: Annotated[int, Field(ge=-MAX_FACT, le=MAX_FACT)]


Names = Annotated[Sequence[Name], Field(max_length=_MOST_ENTRIES)]


class PlayerState(Arguments):
    chapter: Annotated[int, Field(ge=1)] | None = None
    level: Annotated[int, Field(ge=1, le=MAX_LEVEL)] | None = None
    affinity: Annotated[int, Field(ge=0, le=MAX_AFFINITY)] | None = None
    npc: Annotated[
        Name | None, about("Whose affinity. Default: the current NPC."), synonyms("npc_name")
    ] = None
    inventory: Annotated[
        Annotated[ItemLines, Field(max_length=_MOST_ENTRIES)] | None,
        about("All the items held. A currency changes only if it is listed."),
        synonyms("items"),
    ] = None
    unlocked_stages: Annotated[
        Names | None,
        about("All the open stages, in place of the world's rule."),
        synonyms("unlocked", "open_stages"),
    ] = None
    reset_unlocked_stages: Annotated[bool, about("Go back to the world's rule.")] = False
    clear_inventory: Annotated[bool, about("Drop all items but the currencies.")] = False
    facts: Annotated[Sequence[FactArgument], Field(max_length=1000), shown_if("written.facts")] = ()
    gone: Annotated[Names, about("NPCs and targets that have left or died.")] = ()
    back: Annotated[Names, about("Those that are no longer gone.")] = ()
    skip_unknown: SkipUnknown = False


class StateSet(Ok):
    chapter: int
    level: int
    npc: str | None = None
    affinity: int | None = None
    story: str | None = None
    facts: dict[str, int] | None = None
    ended: Sequence[str] | None = None  # such as ring.told
    absent: Sequence[str] | None = None
    story_ending: str | None = None


async def set_player_state(call: Call, sent: PlayerState) -> StateSet:
    world, player = call.world, await calling_player(call)
    names = Resolver(world, call.rejected if sent.skip_unknown else None)
    names.leftovers = await leftovers_among(call, sent.inventory or ())
    inventory = names.items("inventory", sent.inventory or (), least=0)
    stages = names.stages("unlocked_stages", sent.unlocked_stages or ())
    facts = names.facts("facts", [(fact.name, fact.value) for fact in sent.facts])
    moved = [(who, 0) for who in names.beings("back", sent.back)]
    moved += [(who, 1) for who in names.beings("gone", sent.gone)]
    if (sent.chapter or 1) > (last := len(world.chapters)):
        message = call.tell("There is no chapter {chapter}.", chapter=sent.chapter)
        fix = call.tell("Use 1 to {last}.", last=last)
        names.faults.append(Violation("unknown_chapter", "chapter", message, fix))
    if names.faults:
        raise refuse_violations(names.faults, names.advice)
    chapter, level = await _set_progress(call, player, sent)
    npc = known(world, "npc", world.npcs, "npc", sent.npc) if sent.npc else None
    if sent.affinity is not None:
        npc = npc or npc_in_conversation(call, player)
        await call.tx.run(
            tables.SET_AFFINITY, player=player.id, npc=npc.name, affinity=sent.affinity
        )
    if sent.inventory is not None or sent.clear_inventory:
        await _set_inventory(call, player.held, inventory)
    if sent.unlocked_stages is not None or sent.reset_unlocked_stages:
        stored = None if sent.unlocked_stages is None else json.dumps(stages, ensure_ascii=False)
        await call.tx.run(tables.SET_UNLOCKED, player=player.id, unlocked_stages=stored)
    for name, value in facts.items():
        await player.facts.set(call.tx, "fact", name, value)
    for who, is_gone in moved:
        await player.facts.set(
            call.tx, "gone npc" if isinstance(who, Npc) else "gone target", who.name, is_gone
        )
    sets_anything = any(
        value != PlayerState.model_fields[key].default
        and (value or key not in ("facts", "gone", "back"))
        for key, value in sent
        if key not in ("npc", "skip_unknown")
    )
    said: dict[str, Any] = {
        "chapter": chapter,
        "level": level,
        "npc": npc and npc.name,
        "affinity": sent.affinity,
    }
    after = player
    if sets_anything:
        changed = sorted(sent.model_fields_set)
        await record_event(
            call.tx,
            call.now,
            "player_state_set",
            player.id,
            **{k: v for k, v in said.items() if v is not None},
            fields=changed,
        )
        await note_host(call.tx, player)
        after = await note_story(call, await calling_player(call))
        await record(call)
    return StateSet(
        **said,
        story=newly_told(world, player.reach, after.reach),
        facts={name: after.facts.of("fact").get(name, 0) for name in world.written.facts} or None,
        ended=[f"{quest}.{id}" for quest, own in after.facts.ended.items() for id in own] or None,
        absent=sorted(after.reach.absent) or None,
        story_ending=after.reach.ending or None,
        next=call.tell("Saved.") if sets_anything else call.tell(_NOTHING_SET),
    )


async def _set_progress(call: Call, player: Player, sent: PlayerState) -> tuple[int, int]:
    chapter, level = sent.chapter or player.reach.chapter, sent.level or player.reach.level
    if sent.chapter:
        level = level_in(call.world, chapter, level)
        await call.tx.run(tables.SET_CHAPTER, player=player.id, chapter=chapter)
    if sent.chapter or sent.level:
        await call.tx.run(tables.SET_LEVEL, player=player.id, level=level)
    return chapter, level


async def _set_inventory(call: Call, held: Mapping[str, int], lines: Sequence[ItemLine]) -> None:
    account = player_account(call.caller.player)
    # Like a currency, an item that has left the world changes only if it is listed.
    goods = [name for name in held if (item := call.world.items.get(name)) and not item.is_currency]
    wanted = dict.fromkeys(goods, 0) | {x.item_name: x.count for x in lines}
    changes = {name: count - held.get(name, 0) for name, count in wanted.items()}
    gained = [ItemLine(name, change) for name, change in changes.items() if change > 0]
    lost = [ItemLine(name, -change) for name, change in changes.items() if change < 0]
    await ledger.move(call.tx, ledger.WORLD, account, gained, call.tool, call.now)
    await ledger.move(call.tx, account, ledger.WORLD, lost, call.tool, call.now)
