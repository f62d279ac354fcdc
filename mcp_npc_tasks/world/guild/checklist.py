"""From a checklist line as it was written, in guild.toml or in a call, to the world's names."""

from dataclasses import dataclass

from mcp_npc_tasks.world.guild.model import Line
from mcp_npc_tasks.world.model import World


@dataclass(frozen=True, slots=True)
class BadLine:
    code: str
    cause: tuple[str, str]  # English and Chinese
    fix: tuple[str, str]


_UNCLEAR = BadLine(
    "unclear_line",
    ("A line is exactly one of: text, a stage, an item.", "每行只能是文字、关卡、物品之一。"),
    (
        "Give each a line of its own; difficulty goes with a stage, count with an item.",
        "请各写一行；difficulty 只用于关卡，count 只用于物品。",
    ),
)


def resolve_line(world: World, written: Line) -> Line | BadLine:
    """A stage with no difficulty takes its easiest, and an item with no count is one."""
    text, stage_name, item_name = (
        (written.text or "").strip(),
        written.stage_name,
        written.item_name,
    )
    stray = (written.difficulty and not stage_name) or (written.count and not item_name)
    if stray or sum(map(bool, (text, stage_name, item_name))) != 1:
        return _UNCLEAR
    if item_name:
        if item := world.items.find(item_name):
            return Line(item_name=item.name, count=written.count or 1)
        return _unknown("item", "物品", item_name, world.items.nearest(item_name))
    if not stage_name:
        return Line(text)
    if not (stage := world.stages.find(stage_name)):
        return _unknown("stage", "关卡", stage_name, world.stages.nearest(stage_name))
    difficulty = written.difficulty or min(stage.levels, key=lambda d: d.rank, default=None)
    if difficulty not in stage.levels:
        offered = ", ".join(world.difficulties.label_all(stage.levels))
        return BadLine(
            "difficulty_not_offered",
            (f"{stage.name} has no such difficulty.", f"{stage.name}没有该难度。"),
            (f"Use one of: {offered}.", f"请使用：{offered}。"),
        )
    return Line(stage_name=stage.name, difficulty=difficulty)


def _unknown(noun: str, chinese: str, name: str, nearest: list[str]) -> BadLine:
    near = ", ".join(nearest)
    fix = ("Use a name that exists.", "请改用存在的名称。")
    return BadLine(
        f"unknown_{noun}",
        (f"There is no {noun} {name!r}.", f"没有名为“{name}”的{chinese}。"),
        (f"The nearest names: {near}.", f"最接近的名称：{near}。") if near else fix,
    )
