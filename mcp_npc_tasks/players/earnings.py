"""What a player has lately been paid for, and what they owe."""

from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.world.step import Step


@dataclass(frozen=True, slots=True)
class Repeat:
    action: str
    target: str
    times: int


@dataclass(frozen=True, slots=True)
class Earnings:
    """Stored as JSON under these names."""

    day: int = 0
    on_game_time: bool = False
    from_errands: int = 0  # on that day
    repeats: tuple[Repeat, ...] = ()
    debt: int = 0  # gold for lost attempts that the purse could not pay

    def times(self, step: Step) -> int:
        return sum(
            r.times for r in self.repeats if (r.action, r.target) == (step.action, step.target)
        )

    def on(self, day: int, on_game_time: bool) -> "Earnings":
        """As they stand on a later day. Each day, every count of repeats drops by one."""
        passed = day - self.day if on_game_time == self.on_game_time else 1
        if passed in (-1, 0):  # a clock that steps back over midnight begins no new day
            return self
        kept = (
            r if kind_of(r.action).pays_once else replace(r, times=r.times - abs(passed))
            for r in self.repeats
        )
        return Earnings(day, on_game_time, 0, tuple(r for r in kept if r.times > 0), self.debt)


EARNINGS = TypeAdapter(Earnings)
