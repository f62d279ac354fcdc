"""Making, changing and withdrawing an offer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.lookups import calling_player, require_sent
from mcp_npc_tasks.calls.references import number_of, reference
from mcp_npc_tasks.calls.replies import Refusal, Rejection, refuse_violations
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import tables as player_tables
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.facts import count_offer
from mcp_npc_tasks.quests import tables
from mcp_npc_tasks.quests.arguments import Cancel, NewDraft, Update
from mcp_npc_tasks.quests.formats import (
    Fields,
    draft_arguments,
    from_fields,
    is_unchanged,
    located,
    overruled,
    to_fields,
    update_arguments,
    with_changes,
)
from mcp_npc_tasks.quests.hints import after_offer, offer_warnings, pay_basis
from mcp_npc_tasks.quests.offers.available import (
    limit_reached,
    suggested_types,
    type_out_of_allowance,
    type_violation,
)
from mcp_npc_tasks.quests.offers.checks import violations
from mcp_npc_tasks.quests.offers.repair import repair
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.offers.suggesting import next_want, reward_options, suggestion
from mcp_npc_tasks.quests.pay.budget import FirstOffer
from mcp_npc_tasks.quests.records import DRAFT, Draft, Version, drafts_from
from mcp_npc_tasks.quests.replies import Cancelled, DraftCreated, DraftUpdated
from mcp_npc_tasks.quests.rules.endings import as_offered
from mcp_npc_tasks.quests.rules.terms import QUEST, Terms, resolved, reward_value
from mcp_npc_tasks.quests.service.effects import suffer
from mcp_npc_tasks.quests.service.following import stored_open_quests
from mcp_npc_tasks.quests.service.meeting import (
    Meeting,
    giver_of,
    meet,
    meet_current_npc,
    named_draft,
    refuse_type,
    require_shown,
    require_type,
    situation_of,
    with_past,
)
from mcp_npc_tasks.quests.service.publishing import add_draft, add_version
from mcp_npc_tasks.quests.service.wanting import name_of_want, note_declined, with_reason
from mcp_npc_tasks.quests.service.written import (
    first_version,
    haggled,
    is_on_offer,
    on_offer,
    reject_unused,
)
from mcp_npc_tasks.quests.views import changes_left, draft_view
from mcp_npc_tasks.world.kinds import REGULAR_REWARDS
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.written import WrittenQuest


async def draft_agent_task(call: Call, sent: NewDraft) -> DraftCreated:
    world, meeting = call.world, await meet_current_npc(call)
    situation, giver = meeting.situation, meeting.situation.giver.name
    asked = sent.model_dump(exclude_unset=True)
    named = None
    if sent.quest:
        reject_unused(call, (k for k in asked if asked[k] and k not in ("quest", "ui_hint")))
        named = await _named(call, meeting, sent.quest)
    else:
        require_sent(call, sent)
        _reject_overruled(call, asked)
    if isinstance(named, Draft):
        view = draft_view(world, named, offer_warnings(situation, named.current))
        return DraftCreated(**dict(view), next=after_offer(world))
    if isinstance(named, WrittenQuest):
        version = await first_version(call, meeting.player, named)
        if full := limit_reached(situation, version.terms.task_type):
            raise refuse_violations([full])
    else:
        asked = to_fields(named) if named else asked
        version = await _checked(
            call, situation, asked, partial(draft_arguments, world, giver, sent=asked)
        )
        version = with_reason(situation, version)
        if want := version.terms.want_id:
            await count_offer(call.tx, meeting.player.id, want)
    pair = {"player": call.caller.player, "npc": giver}
    replaced = await call.tx.first(tables.REPLACE_PENDING, **pair)
    draft = await add_draft(call, meeting.player, giver, situation.affinity, version)
    await _record_version(call, draft)
    await call.tx.run(player_tables.COUNT_DRAFT, **pair, drafts_made=1)
    warnings = [] if version.terms.is_written else offer_warnings(situation, version)
    if replaced:
        old = reference(DRAFT, replaced["id"])
        warnings.append(call.tell("This replaces {old}.", old=old))
    if meeting.recently_refused:
        warnings.append(call.tell("The player has just refused an offer."))
    if version.terms.is_written:
        next_step = call.tell(
            "Speak reason word for word, then the terms. After a clear yes, call "
            "confirm_agent_task with only the draft_id."
        )
        return DraftCreated(**dict(draft_view(world, draft, warnings)), next=next_step)
    basis = None if sent.quest else pay_basis(situation, version.terms)
    view = draft_view(world, draft, warnings, basis)
    return DraftCreated(**dict(view), next=after_offer(world))


async def _named(call: Call, meeting: Meeting, name: str) -> WrittenQuest | Terms | Draft:
    """A written quest on offer, the terms of the NPC's next want, or a want's pending draft."""
    situation, giver = meeting.situation, meeting.situation.giver.name
    offers = await on_offer(call, meeting.player, giver, meeting.quests)
    if named := [quest for quest in offers if fold(name) in (fold(quest.id), fold(quest.title))]:
        return named[0]
    ids = [quest.id for quest in offers]
    if wanted := next_want(situation, suggested_types(situation)):
        if _is_want(wanted, name):
            options = reward_options(situation, wanted, REGULAR_REWARDS)
            return suggestion(situation, wanted, options, extras=True)
        ids.append(name_of_want(wanted, offers))
    # Drafting moves the NPC on to another want, so a repeated call names the one before.
    pending = await call.tx.all(tables.PENDING_DRAFT, player=meeting.player.id, npc=giver)
    for draft in drafts_from(pending):
        if _is_want(draft.current.terms, name):
            return draft
    message = call.tell("{npc} cannot offer the quest {id!r} now.", npc=giver, id=name)
    fix = call.tell("Use one of: {ids}.", ids=", ".join(ids))
    if not ids:
        fix = call.tell("Call prepare_task_context for other work.")
    raise refuse_violations([Violation("unknown_quest", "quest", message, fix)])


def _is_want(terms: Terms, name: str) -> bool:
    return bool(terms.want_id) and fold(name) in (fold(terms.want_id), fold(terms.title))


async def update_task_draft(call: Call, sent: Update) -> DraftUpdated:
    world, draft = call.world, await named_draft(call, sent.draft_id)
    require_shown(call, draft, sent.seal)
    giver, current = giver_of(world, draft.npc), draft.current.terms
    named = sent.modify_fields.model_dump(exclude_unset=True)
    _reject_overruled(call, named, "modify_fields.")
    asked = with_changes(current, named)
    terms = replace(
        resolved(world, giver, from_fields(asked)), source=current.source, endings=current.endings
    )
    if is_unchanged(current, terms):
        unchanged = call.tell("Nothing changed, so this did not count.")
        return DraftUpdated(**dict(draft_view(world, draft, [unchanged])), next=after_offer(world))
    if not changes_left(world, draft):
        raise _bargaining_is_over(call, draft)
    meeting = await meet(call, await calling_player(call), giver)
    situation = situation_of(meeting, draft)

    def as_arguments(terms: Terms) -> Fields:
        changes = update_arguments(world, current, terms, named)
        return {"draft_id": draft.reference, "modify_fields": changes}

    try:
        version = (
            haggled(call, draft, terms)
            if current.is_written
            else await _checked(call, situation, asked, as_arguments)
        )
    except Refusal as refusal:  # the card goes on showing the offer that stands
        refusal.details["pending_draft"] = draft_view(world, draft)
        raise
    # A raise leaves the reason as it was said. Other work needs a reason that is true of it.
    if current.is_written or _work_in(current) == _work_in(version.terms):
        version = replace(version, terms=replace(version.terms, source=current.source))
    else:
        version = with_reason(situation_of(await with_past(call, meeting), draft), version)
    draft = await add_version(call, draft, version)
    await _record_version(call, draft)
    if current.is_written:
        return DraftUpdated(**dict(draft_view(world, draft)), next=after_offer(world))
    view = draft_view(
        world, draft, offer_warnings(situation, version), pay_basis(situation, version.terms)
    )
    return DraftUpdated(**dict(view), next=after_offer(world))


def _work_in(terms: Terms) -> object:
    named = {(step.action, step.target) for step in terms.steps}
    return terms.task_type, named, terms.finish_npc, terms.quest_object


async def cancel_agent_task(call: Call, sent: Cancel) -> Cancelled:
    draft = await named_draft(call, sent.draft_id, or_already="cancelled")
    require_shown(call, draft, sent.seal, sent.version)
    terms = draft.current.terms
    loss: Fields = {}
    if draft.status == "pending":
        await call.tx.run(tables.SET_DRAFT_STATUS, id=draft.id, status="cancelled")
        await call.tx.run(
            player_tables.SET_REFUSED, player=call.caller.player, npc=draft.npc, refused_at=call.now
        )
        await _record(call, "draft_cancelled", draft)
        player = await calling_player(call)
        if terms.source and terms.is_written:
            await player.facts.set(call.tx, "declined", terms.source.id, 1)
            loss = {"says": terms.source.declined or None}
            if await is_on_offer(call, player, draft, await stored_open_quests(call.tx, player.id)):
                loss |= await suffer(call, player, draft.reference, draft.npc, terms, "declined")
        else:
            await note_declined(call, player, draft.npc, terms)
    return Cancelled(
        **loss,
        draft_id=draft.reference,
        next=call.tell(
            "Tell the player, in character, that the offer is withdrawn. Do not press another."
        ),
    )


def _reject_overruled(call: Call, sent: Fields, prefix: str = "") -> None:
    reason = call.tell("steps has this with another count or difficulty, and steps was used.")
    paths = overruled(call.world, sent)
    call.rejected.extend(Rejection(prefix + path, "validation_failed", reason) for path in paths)


async def _checked(
    call: Call, situation: Situation, sent: Fields, as_arguments: Callable[[Terms], Fields]
) -> Version:
    """The terms that were sent, as a version of a draft. Raises a Refusal with every fault."""
    terms = resolved(call.world, situation.giver, from_fields(sent))
    require_type(call, terms)
    if number := number_of(QUEST, terms.follows):
        row = await call.tx.first(tables.QUEST, id=number, player=call.caller.player)
        if row and row["status"] == "completed":
            situation = replace(situation, finished=frozenset([terms.follows]))
    faults = located(call.world, sent, violations(situation, terms))
    # Terms that pass need nothing that could be suggested: the game may have what we do not know.
    is_sound = not faults and terms.task_type in call.world.enabled_types
    if barred := (limit_reached if is_sound else type_violation)(situation, terms.task_type):
        raise refuse_type(situation, barred, *faults)
    if faults:
        if (repaired := repair(situation, terms)) is None:
            raise refuse_type(situation, type_out_of_allowance(situation, terms.task_type), *faults)
        next_step = call.tell(
            "Nothing was saved. Call {tool} with suggestion, or with each fix applied.",
            tool=call.tool,
        )
        raise refuse_violations(faults, next_step, suggestion=as_arguments(repaired))
    value, budget = reward_value(call.world, terms), situation.budget_for(terms)
    first = situation.first_offer or FirstOffer(value, budget.final_max)
    return Version(terms, value, budget, replace(situation, first_offer=first).ceiling_for(terms))


async def _record_version(call: Call, draft: Draft) -> None:
    version = draft.current
    await _record(
        call,
        "draft_updated" if draft.changes else "draft_created",
        draft,
        **to_fields(as_offered(version.terms), call.world),
        reward_value=version.reward_value,
    )


async def _record(call: Call, event: str, draft: Draft, **data: object) -> None:
    await record_event(
        call.tx,
        call.now,
        event,
        call.caller.player,
        draft_id=draft.reference,
        giver=draft.npc,
        **data,
    )


def _bargaining_is_over(call: Call, draft: Draft) -> Refusal:
    return Refusal(
        "bargain_limit_exceeded",
        call.tell("Changes so far: {changes}. No more are allowed.", changes=draft.changes),
        call.tell("Say that this is the last offer; then confirm_agent_task or cancel_agent_task."),
        pending_draft=draft_view(call.world, draft),
    )
