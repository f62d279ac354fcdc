"""Where every die comes from, and what a roll comes to."""

import hmac
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

Draw = Callable[[int], int]  # from the number of sides to the face
Advantage = Literal["normal", "advantage", "disadvantage"]


def face(seed: bytes, number: int, sides: int) -> int:
    """Die `number` of a campaign. Without the seed, earlier dice say nothing of the next."""
    digest = hmac.digest(seed, number.to_bytes(8, "big"), "sha256")
    return int.from_bytes(digest, "big") % sides + 1


@dataclass(slots=True)
class Dice:
    seed: bytes
    drawn: int = 0

    def __call__(self, sides: int) -> int:
        self.drawn += 1
        return face(self.seed, self.drawn - 1, sides)

    def __repr__(self) -> str:
        return f"Dice(drawn={self.drawn})"  # keeps the seed out of logs


@dataclass(frozen=True, slots=True)
class Opposed:
    roll: int
    value: int  # d20: the opponent's modifier. d100: the value rolled against.
    outcome: Literal["win", "lose", "tie"]


@dataclass(frozen=True, slots=True)
class Outcome:
    dice: tuple[int, ...]  # d100: the finished numbers
    kept: int
    verdict: str
    success: bool
    bonuses: Mapping[str, int] | None = None
    total: int | None = None
    dc: int | None = None
    threshold: int | None = None
    achieved: str | None = None
    opposed: Opposed | None = None
