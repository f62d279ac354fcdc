"""What every clear of a stage yields, whatever the dice, the difficulty or the player's story."""

from collections import Counter
from collections.abc import Collection
from xml.etree.ElementTree import Element

from mcp_npc_tasks.world.cfn.values import child, whole

_CONDITIONS = frozenset({"最小主线进度", "最大主线进度", "任务链名称", "要求进行中任务ID"})


def dependable_loot(stage: Element, crates: Collection[str]) -> Counter[str]:
    """Exact paths pass over enemies' drops, and over whatever a CaseSwitch wraps."""
    counts: Counter[str] = Counter()
    for instance in stage.iterfind("SubStage/Instances/Instance"):
        if child(instance, "Identifier") in crates and not _is_conditional(instance):
            for drop in instance.iterfind("Parameters/掉落物"):
                counts[child(drop, "名字")] += _fewest(drop)
    for reward in stage.iterfind("Rewards/Reward"):
        # One chance in N of one to QuantityMax pieces.
        if whole(child(reward, "AcquisitionProbability")) == 1:
            counts[child(reward, "Name")] += 1
    del counts[""]
    return +counts


def _is_conditional(crate: Element) -> bool:
    return any(element.tag in _CONDITIONS for element in crate.iter())


def _fewest(drop: Element) -> int:
    if drop.find(".//CaseSwitch") is not None or (whole(child(drop, "概率") or 100) or 0) < 100:
        return 0
    return max(0, min(whole(child(drop, tag) or 1) or 0 for tag in ("最小数量", "最大数量")))
