"""Stages: when each opens, what it asks of the player, and what it yields."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mcp_npc_tasks.readers.cfn.figures import Figures
from mcp_npc_tasks.readers.cfn.folder import DataFolder, child, name_fault, prose, whole
from mcp_npc_tasks.readers.cfn.npcs import npc_progress
from mcp_npc_tasks.readers.cfn.tasks import Commission, Task, commissions
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import Item, ItemLine, Stage
from mcp_npc_tasks.world.names import Index, fold

_TOWN = "外交地图"
_CONDITIONS = frozenset({"最小主线进度", "最大主线进度", "任务链名称", "要求进行中任务ID"})


class StageInfo(NamedTuple):
    name: str
    area: str
    unlock_condition: int
    description: str


def read_stage_lists(folder: DataFolder) -> dict[str, StageInfo]:
    """Every stage that can be cleared. Of two with one name, the last counts."""
    found = {}
    for directory in folder.listed("stages", "stages"):
        file = f"{directory}/__list__.xml"
        for number, element in enumerate(folder.xml(file).iterfind("StageInfo"), start=1):
            if child(element, "Type") == _TOWN:
                continue
            name, condition = child(element, "Name"), whole(child(element, "UnlockCondition"))
            if fault := name_fault(name):
                folder.warn(file, name or f"stage {number}", f"{fault}; skipped")
            elif condition is None:
                folder.warn(file, name, "has no whole number as its UnlockCondition; skipped")
            else:
                area = directory.removeprefix("stages/")
                found[name] = StageInfo(name, area, condition, prose(child(element, "Description")))
    return found


def read_stages(
    folder: DataFolder, figures: Figures, items: Index[Item], tasks: Sequence[Task]
) -> Index[Stage]:
    lists, by_stage = read_stage_lists(folder), commissions(tasks)
    openings = stage_openings(lists.values(), figures, tasks, npc_progress(folder, figures))

    def stage(info: StageInfo) -> Stage:
        levels = dict.fromkeys(Difficulty, 1)
        if info.area in figures.dungeon_areas:
            levels = _dungeon_levels(info.name, by_stage.get(info.name, ()), figures)
        # An unrated dungeon is late content more often than not, whatever its UnlockCondition.
        chapter = figures.chapter_opening(openings[info.name]) if levels else None
        return Stage(
            name=info.name,
            area=info.area,
            chapter=chapter,
            worth=figures.stage_worth[:chapter][-1],
            levels={d: levels[d] for d in Difficulty if d in levels} or {Difficulty.EASY: 1},
            loot=_loot(folder, f"stages/{info.area}/{info.name}.xml", figures, items),
            description=info.description,
        )

    return Index(map(stage, lists.values()))


def stage_openings(
    stages: Iterable[StageInfo], figures: Figures, tasks: Iterable[Task], met_at: Mapping[str, int]
) -> dict[str, int]:
    """The main progress that opens each stage. A dungeon also waits for a commission's giver."""
    by_stage = commissions(tasks)

    def opening(info: StageInfo) -> int:
        own = by_stage.get(info.name, ()) if info.area in figures.dungeon_areas else ()
        giver_met = min((met_at.get(fold(each.giver), 0) for each in own), default=0)
        return max(info.unlock_condition, giver_met)

    return {info.name: opening(info) for info in stages}


def _dungeon_levels(
    name: str, own: Sequence[Commission], figures: Figures
) -> dict[Difficulty, int]:
    """The level that each difficulty asks for. Empty for a dungeon that nothing rates."""
    levels: dict[Difficulty, int] = {}
    for each in own or [Commission("", Difficulty.EASY, 0, None, 0)]:
        if level := figures.dungeon_levels.get(name) or each.level or figures.unrated_dungeon_level:
            offered = {each.difficulty: level}
            if each.challenge:
                offered.setdefault(each.challenge, max(level, each.challenge_level))
            levels |= {d: max(asked, levels.get(d, 0)) for d, asked in offered.items()}
    return levels


def _loot(
    folder: DataFolder, file: str, figures: Figures, items: Index[Item]
) -> tuple[ItemLine, ...]:
    if folder.has(file):
        with folder.dispensable():
            counts = dependable_loot(folder.xml(file), figures.crates)
            folder.warn_unknown(file, "loot", [name for name in counts if name not in items])
            return tuple(
                ItemLine(name, count)
                for name, count in counts.items()
                if name in items and not items[name].is_currency
            )
    return ()


def dependable_loot(stage: Element, crates: Collection[str]) -> Counter[str]:
    """What every clear yields, whatever the dice, the difficulty or the player's story."""
    # Exact paths pass over enemies' drops, and over whatever a CaseSwitch wraps.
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
