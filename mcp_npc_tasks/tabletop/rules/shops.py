"""What a shop asks and pays, and which of its wares a name means."""

import re
from collections.abc import Mapping
from fractions import Fraction
from math import ceil, floor

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mcp_npc_tasks.world.model import World, per_world
from mcp_npc_tasks.world.names import loose
from mcp_npc_tasks.world.ruleset.model import Shops

_A_SLIP = 0.66  # one wrong character in three


def discount(shops: Shops, affinity: int, won_haggle: bool) -> Fraction:
    is_friend = affinity >= shops.friend_affinity
    return shops.friend_discount * is_friend + shops.haggle_discount * won_haggle


def asking_price(shops: Shops, listed: int, off: Fraction) -> int:
    """What a shop asks for one piece: never less than it pays, so that no trading gains."""
    return ceil(listed * max(1 - off, shops.sell_share))


def lowest_price(shops: Shops, listed: int) -> int:
    return asking_price(shops, listed, shops.friend_discount + shops.haggle_discount)


def sale_price(shops: Shops, listed: int, count: int) -> int:
    return floor(listed * count * shops.sell_share)


def sellable(world: World, shops: Shops, held: Mapping[str, int]) -> list[str]:
    """What a shop would pay something for."""
    wanted = (name for name in held if name in shops.buys)
    return [name for name in wanted if sale_price(shops, world.items[name].price, held[name])]


def near_ware(world: World, name: str) -> str | None:
    """The ware that a name misspells, holds or is a part of."""
    text, spellings = loose(name), _ware_spellings(world)
    slip = process.extractOne(
        text, list(spellings), scorer=OSA.normalized_similarity, score_cutoff=_A_SLIP
    )
    if slip:
        return spellings[slip[0]]
    parts = (s for s in spellings if _has_words(text, s) or _has_words(s, text))
    return spellings.get(min(parts, key=lambda s: abs(len(s) - len(text)), default=""))


def _has_words(text: str, words: str) -> bool:
    return words in text and bool(re.search(rf"(?<![a-z]){re.escape(words)}(e?s)?(?![a-z])", text))


@per_world
def _ware_spellings(world: World) -> dict[str, str]:
    wares = world.ruleset.for_sale if world.ruleset else {}
    return {
        loose(spelling): name for name in wares for spelling in (*world.items[name].aliases, name)
    }
