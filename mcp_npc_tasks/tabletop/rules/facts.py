"""One fact counts in one channel: the DC, advantage or the modifier."""

import unicodedata
from dataclasses import dataclass

from mcp_npc_tasks.tabletop.arguments import CheckArgument
from mcp_npc_tasks.tabletop.rules.dice import Advantage
from mcp_npc_tasks.world.names import loose

_HEAVY_MODIFIER = 5
# What models write in a field that they have nothing to put in.
_NO_REASON = {"none", "null", "nil", "na", "no", "noreason", "notapplicable", "无", "没有", "暂无"}


@dataclass(frozen=True, slots=True)
class Weighed:
    advantage: Advantage
    modifier: int
    keeps_dc: bool  # otherwise the DC becomes normal
    notes: tuple[str, ...]


def fact(reason: str) -> str:
    """The form in which two wordings of one reason are equal. Empty for no reason."""
    text = loose(reason).replace(" ", "")
    if not text.isalnum():
        text = "".join(c for c in text if unicodedata.category(c)[0] not in "PZC")
    return "" if text in _NO_REASON else text


def weigh(sent: CheckArgument, above_normal: int | None) -> Weighed:
    """`above_normal` is how far the DC that was asked for lies over normal; None if none was."""
    advantage, modifier, keeps_dc, notes = sent.advantage, sent.modifier, True, []
    of_modifier = fact(sent.modifier_reason) if modifier else ""
    of_advantage = fact(sent.advantage_reason) if advantage != "normal" else ""
    of_dc = fact(sent.dc_reason) if above_normal is not None else ""
    if modifier and not of_modifier:
        modifier = 0
        notes.append("modifier_without_reason")
    if advantage != "normal" and not of_advantage:
        advantage = "normal"
        notes.append("advantage_without_reason")

    if of_advantage and of_advantage in (of_dc, of_modifier):
        keeps_dc = of_advantage != of_dc
        modifier = 0 if of_advantage == of_modifier else modifier
        notes.append("same_fact_as_advantage")
    if modifier and of_modifier == of_dc:
        modifier = 0
        notes.append("same_fact_as_dc")

    steepness = above_normal if keeps_dc and above_normal else 0
    if advantage == "disadvantage" and steepness > 0 and modifier <= -_HEAVY_MODIFIER:
        modifier = 0
        notes.append("stacked_penalty")
    if advantage == "advantage" and steepness < 0 and modifier >= _HEAVY_MODIFIER:
        modifier = 0
        notes.append("stacked_bonus")
    return Weighed(advantage, modifier, keeps_dc, tuple(notes))
