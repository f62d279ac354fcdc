"""The one rule of pay. `pay_for` says what steps are worth now, and whether enough is left."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil, floor

from mcp_npc_tasks.players.earnings import Earnings, Repeat
from mcp_npc_tasks.quests.pay.budget import Budget, work_range
from mcp_npc_tasks.quests.pay.wins import Win, efforts, shares
from mcp_npc_tasks.quests.rules.terms import Terms, reward_value
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import sold_in_shops, value_of
from mcp_npc_tasks.steps.reach import Reach, playable_stages
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.model import Stage, World, per_world
from mcp_npc_tasks.world.step import Step

# One win pays at most this many times its best first offer, however many quests it meets.
PER_WIN = Fraction(3, 2)
# Less than this share of what work or a fee is worth would be token pay, which is never offered.
LEAST_SHARE = Fraction(1, 2)


@dataclass(frozen=True, slots=True)
class Claims:
    """What a player has lately been paid, and what is promised to them still."""

    earnings: Earnings = field(default_factory=Earnings)  # with open errands counted as paid
    promised: tuple[Terms, ...] = ()

    @property
    def targets(self) -> set[str]:
        """Of all that was lately paid for, or is promised."""
        steps = (step for terms in self.promised for step in terms.steps)
        return {step.target for step in steps} | {r.target for r in self.earnings.repeats}


@dataclass(frozen=True, slots=True)
class Part:
    """One reason for a quest's pay."""

    step: Step
    worth: Fraction
    is_repeat: bool


@dataclass(frozen=True, slots=True)
class Pay:
    """What some steps may pay one player now."""

    parts: Sequence[Part]
    budget: Budget  # of a first offer
    most: int  # that haggling can reach
    for_work: int  # the part of `most` that stages and deeds earn, and that may be experience
    most_xp: int | None  # None where the game keeps the levels
    is_enough: bool  # otherwise these steps must not be offered
    shared_win: Win | None  # the win whose other promises hold this pay down
    errand_room: int | None  # what errands may still earn today, where that holds this pay down

    @property
    def is_full(self) -> bool:
        is_cut = self.shared_win is not None or self.errand_room is not None
        return not is_cut and not any(part.is_repeat for part in self.parts)


@dataclass(frozen=True, slots=True)
class _Worth:
    """What some steps are worth, before other promises and the day's errands cut it."""

    parts: Sequence[Part]
    low: int  # the bottom of a first offer
    top: Fraction  # of a first offer for the stages and deeds
    first: int  # the same in whole coins
    for_work: int  # the same after haggling
    cost: int  # of the goods, to the player
    margin: int  # what goods and a fee pay beyond that
    least: int  # the smallest gain that is worth offering


def pay_for(world: World, reach: Reach, affinity: int, claims: Claims, terms: Terms) -> Pay:
    """Prices the steps of these terms, whatever rewards they name."""
    worth = _worth_of(world, reach, affinity, claims, terms)
    errands_left = errand_room(world, reach.chapter, claims.earnings)
    margin = min(worth.margin, errands_left)
    gain, win, rivals = worth.for_work + margin, None, _rivals(world, claims, terms)
    tightest = rivals and room_beside(world, reach, affinity, claims, terms)
    if tightest and tightest[0] < gain:
        gain, win = max(0, tightest[0]), tightest[1]
    top = worth.cost + min(worth.first + margin, gain)
    return Pay(
        parts=worth.parts,
        budget=Budget(min(top, worth.low), top),
        most=worth.cost + gain,
        for_work=min(worth.for_work, gain),
        most_xp=_xp_left(world, reach, rivals),
        is_enough=(gain if has_work(terms) else margin) >= worth.least,
        shared_win=win,
        errand_room=errands_left if margin < worth.margin else None,
    )


def _worth_of(world: World, reach: Reach, affinity: int, claims: Claims, terms: Terms) -> _Worth:
    """Asks with only what bears on the price, so that calls and players share the answer."""
    level = world.settings.affinity.level_at(affinity)
    repeats = _repeats_of(claims.earnings, terms)
    return _worth(world, reach.chapter, level.start, repeats, terms.asked)


@per_world
def _worth(world: World, chapter: int, affinity: int, earnings: Earnings, terms: Terms) -> _Worth:
    level = world.settings.affinity.level_at(affinity)
    work, low, high = _work(world, chapter, earnings, terms)
    low, high = low * level.budget, high * level.budget
    first = max(1, floor(high)) if high else 0
    # Neither affinity nor haggling moves what goods pay, or friends could be milked for it.
    extras, cost, margin = _extras(world, earnings, terms)
    goods = sum(part.worth for part in extras if kind_of(part.step.action).consumes(part.step))
    return _Worth(
        parts=(*work, *extras),
        low=floor(low + (1 - world.settings.effort.spread) * goods),
        top=high,
        first=first,
        for_work=floor(first * (1 + level.max_raise)),
        cost=cost,
        margin=margin,
        least=floor(LEAST_SHARE * (low + high) / 2)
        if has_work(terms)
        else min(margin, ceil(LEAST_SHARE * errand_fee(world))),
    )


def _repeats_of(earnings: Earnings, terms: Terms) -> Earnings:
    targets = {terms.finish_npc, *(step.target for step in terms.steps)}
    return Earnings(repeats=tuple(r for r in earnings.repeats if r.target in targets))


def has_work(terms: Terms) -> bool:
    """Whether a quest takes a stage or a deed. One that does not is an errand."""
    return any(kind_of(step.action).is_work for step in terms.steps)


def after_promise(world: World, claims: Claims, terms: Terms) -> Claims:
    """With one more quest open. Its goods and fee count at once, or errands could be saved up."""
    return Claims(_counted(world, claims.earnings, terms, ()), (*claims.promised, terms))


def after_paying(world: World, earnings: Earnings, terms: Terms) -> Earnings:
    """With one more quest paid."""
    work = efforts(world, terms.steps, terms.in_order)
    return _counted(world, earnings, terms, [step for step, _ in work])


def _counted(world: World, earnings: Earnings, terms: Terms, work: Sequence[Step]) -> Earnings:
    """With this work done, and the goods and fee of these terms."""
    extras, cost, margin = _extras(world, _repeats_of(earnings, terms), terms.asked)
    if not (done := [*work, *(part.step for part in extras)]):
        return earnings
    repeats = {(r.action, r.target): r for r in earnings.repeats}
    for key in ((step.action, step.target) for step in done):
        repeats[key] = Repeat(*key, repeats[key].times + 1 if key in repeats else 1)
    gain = max(0, reward_value(world, terms) - cost)
    earned = earnings.from_errands + (min(gain, margin) if has_work(terms) else gain)
    return replace(earnings, from_errands=earned, repeats=tuple(repeats.values()))


@per_world
def _freshness(world: World, times: int) -> Fraction:
    return max(LEAST_SHARE, world.settings.effort.repeat ** min(times, 100))


def _work(
    world: World, chapter: int, earnings: Earnings, terms: Terms
) -> tuple[list[Part], Fraction, Fraction]:
    """The stages and deeds, and the bottom and top of a first offer for them before affinity."""
    work = efforts(world, terms.steps, terms.in_order)
    if not (total := sum(effort for _, effort in work)):
        return [], Fraction(0), Fraction(0)
    low, high = work_range(world, chapter, terms.task_type, total)
    parts, earlier, paid = [], Counter[tuple[str, str]](), Fraction(0)
    for step, effort in work:
        times = earnings.times(step) + earlier[step.action, step.target]
        earlier[step.action, step.target] += 1
        share = effort / total * _freshness(world, times)
        parts.append(Part(step, share * (low + high) / 2, times > 0 and effort > 0))
        paid += share
    return parts, low * paid, high * paid


@per_world
def _extras(world: World, earnings: Earnings, terms: Terms) -> tuple[Sequence[Part], int, int]:
    """The goods and, for an errand, the fee for the walk to its end, with their cost and margin."""
    parts = []
    for step in terms.steps:
        kind, times = kind_of(step.action), earnings.times(step)
        if kind.goods_value(world, step):
            is_bought = not kind.pays_once and step.target in sold_in_shops(world)
            times = 0 if is_bought else times  # a ware costs the same each time
            share = int(not times) if kind.pays_once else _freshness(world, times)
            parts.append(Part(step, kind.worth(world, step) * share, times > 0))
    if not has_work(terms):
        times = earnings.times(walk := Step(TALK.action, terms.finish_npc))
        parts.append(Part(walk, errand_fee(world) * _freshness(world, times), times > 0))
    return parts, *_cost_and_margin(world, parts)


def _cost_and_margin(world: World, extras: Sequence[Part]) -> tuple[int, int]:
    """Splits the most that goods and a fee can pay into what the player gives up and gains."""
    shops, markup = world.ruleset and world.ruleset.shops, 1 + world.settings.effort.spread
    discount = shops.friend_discount + shops.haggle_discount if shops else 0
    top = cost = Fraction(0)
    for part in extras:
        price = value_of(world, kind_of(part.step.action).consumes(part.step))
        most = markup * part.worth if price else part.worth
        top += most
        cost += min(
            most, price * (1 - discount) if part.step.target in sold_in_shops(world) else price
        )
    least = min(ceil(cost), floor(top))
    return least, floor(top) - least


@per_world
def gain_of(world: World, terms: Terms) -> int:
    """What a promise pays beyond the cost of the goods that it takes."""
    _, cost, _ = _extras(world, Earnings(), terms)
    return max(0, reward_value(world, terms) - cost)


def room_beside(
    world: World, reach: Reach, affinity: int, claims: Claims, terms: Terms
) -> tuple[int, Win] | None:
    """The most that these terms may gain beside other promises, and the win that decides it."""
    if not (rivals := _rivals(world, claims, terms)):
        return None
    own, held = shares(world, terms.steps, terms.in_order), dict[Win, Fraction]()
    for other in rivals:
        gain = gain_of(world, other)
        for win, share in shares(world, other.steps, other.in_order).items():
            if win in own:
                held[win] = held.get(win, 0) + gain * share

    def top(priced: Terms) -> Fraction:
        return _worth_of(world, reach, affinity, claims, priced).top

    whole, rooms = top(terms), {}
    for win, promised in held.items():
        alone = top(Terms(terms.task_type, steps=(win,))) if win.action == CLEAR.action else 0
        rooms[win] = floor((PER_WIN * max(alone, whole * own[win]) - promised) / own[win])
    tightest = min(rooms, key=rooms.__getitem__)
    return rooms[tightest], tightest


def _rivals(world: World, claims: Claims, terms: Terms) -> list[Terms]:
    """The promises that some win for these terms would serve too."""
    if not (claims.promised and (own := shares(world, terms.steps, terms.in_order).keys())):
        return []
    return [p for p in claims.promised if not own.isdisjoint(shares(world, p.steps, p.in_order))]


def _xp_left(world: World, reach: Reach, rivals: Iterable[Terms]) -> int | None:
    """One level's experience, which the quests that share a win share too."""
    if not world.keeps_journal:
        return None
    rewards = (line for other in rivals for line in other.rewards)
    promised = sum(line.count for line in rewards if line.item_name == world.xp.name)
    return max(0, world.settings.xp_step * reach.level - promised)


def errand_room(world: World, chapter: int, earnings: Earnings) -> int:
    """What fees and goods may still earn this player today, from all NPCs together."""
    return max(0, _errands_a_day(world, chapter) - earnings.from_errands)


@per_world
def errand_fee(world: World) -> Fraction:
    low, high = easiest_quest(world, 1, world.stages.values())
    fee = (low + high) / 2 * world.settings.effort.errand
    return max(fee, Fraction(1)) if fee else fee  # or a world of small prices would have no errand


@per_world
def _errands_a_day(world: World, chapter: int) -> int:
    own = [stage for stage in world.stages.values() if stage.chapter == chapter]
    least, _ = easiest_quest(world, chapter, own)
    playable = playable_stages(world, Reach(chapter, world.chapter(chapter).min_level))
    best = max((easiest_quest(world, chapter, [stage])[0] for stage in playable), default=least)
    return floor(min(least, best) * world.settings.effort.errands_a_day)


def easiest_quest(
    world: World, chapter: int, stages: Iterable[Stage] = ()
) -> tuple[Fraction, Fraction]:
    """The range for the easiest of these stages, or for one of the chapter's lowest level."""
    clears = (CLEAR.resolved(world, Step(CLEAR.action, stage.name)) for stage in stages)
    usual = world.worth_at(world.chapter(chapter).min_level)
    effort = min((CLEAR.worth(world, clear) for clear in clears), default=usual)
    return work_range(world, chapter, world.settings.limits.daily_value_of, effort)
