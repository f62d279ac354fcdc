"""Searching a world for money from nothing, and trying settings against what is found."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mcp_npc_tasks.simulation.search import Search, search
from mcp_npc_tasks.simulation.tricks import Way
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.settings import Settings


@dataclass(frozen=True, slots=True)
class Change:
    """Another value for one key of world.toml."""

    section: str
    key: str
    value: str | Fraction

    def applied_to(self, world: World) -> World:
        section = getattr(world.settings, self.section).model_copy(update={self.key: self.value})
        return replace(world, settings=world.settings.model_copy(update={self.section: section}))

    def toml(self, world: World) -> str:
        present = _as_toml(getattr(getattr(world.settings, self.section), self.key))
        note = world.say(f"at present {present}", f"当前为 {present}")
        return f"[{self.section}]\n{self.key} = {_as_toml(self.value)}  # {note}"


@dataclass(frozen=True, slots=True)
class Advice:
    change: Change
    before: Search
    after: Search


@dataclass(frozen=True, slots=True)
class Findings:
    searches: Sequence[Search]
    advice: Sequence[Advice] = ()

    @property
    def all_clear(self) -> bool:
        return not any(found.too_fast for found in self.searches)


async def investigate(world: World, seed: int) -> Findings:
    """Searches the first and the last chapter, and the worse one again under each change."""
    searches = [await search(world, n, seed) for n in sorted({1, len(world.chapters)})]
    if not (flagged := [found for found in searches if found.too_fast]):
        return Findings(searches)
    worst, advice = max(flagged, key=_excess), []
    for change in _changes(world.settings):
        after = await search(change.applied_to(world), worst.chapter, seed)
        if _excess(after) < _excess(worst) and after.income < worst.income:
            advice.append(Advice(change, worst, after))
    return Findings(searches, advice)


def _excess(found: Search) -> tuple[int, float]:
    """Measured against a stage's pay, since a change that lowers both mends nothing."""
    endless = sum(not loop.stopped and loop.way is not Way.ALL for loop in found.loops)
    return endless, found.income / found.stage_pay


def _changes(settings: Settings) -> Iterator[Change]:
    usual = Settings.with_defaults({}).effort.errands_a_day
    yield Change("effort", "errands_a_day", min(usual, settings.effort.errands_a_day / 2))


def _as_toml(value: str | Fraction | None) -> str:
    return f"{float(value):g}" if isinstance(value, Fraction) else json.dumps(value or False)
