"""The tables, their columns, and which column each heading means."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from rapidfuzz import fuzz

from mcp_npc_tasks.world.faults import Report, Unreadable, quoted
from mcp_npc_tasks.world.names import fold

IGNORE = "ignore"
MAX_COLUMNS = 1_000
_NEARLY = 75


def squash(heading: str) -> str:
    """The form in which `Max Count`, `max_count` and `maxCount` are equal."""
    return re.sub(r"[\s_\-*:\ufeff\u200b]", "", fold(heading))


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    other_names: str  # of its file or sheet
    columns: Mapping[str, str]  # each column, and its other headings
    required: tuple[str, ...] = ("name",)
    # Released packs may use these headings for something else, and must still open.
    added: tuple[str, ...] = ()

    def is_called(self, name: str) -> bool:
        return squash(name) in (self.name, *self.other_names.split())

    @cached_property
    def headings(self) -> Mapping[str, str]:
        return {
            squash(heading): column
            for column, others in self.columns.items()
            for heading in (column, *others.split())
        }


_NAME = "名称 名字 名"
_ALIASES = "alias aka other_names 别名 别称"
_DESCRIPTION = "desc 描述 说明 简介"
_ID = "编号"
_AREA = "region zone 区域 地区"
_CHAPTER = "章节 章"

ITEMS = Table(
    "items",
    "item 物品 道具 物品表 道具表",
    {
        "name": f"{_NAME} item item_name 物品 物品名 物品名称 道具 道具名 道具名称",
        "price": "cost value worth 价格 价值 单价 售价",
        "kind": "type category item_type 类型 种类 类别 分类",
        "max_count": "max max_quantity 最大数量 数量上限 上限",
        "level": "lv lvl min_level 等级 需求等级",
        "crafted": "craftable 合成 可合成 制作",
        "tags": "tag keywords use 标签 关键词 用途",
        "description": _DESCRIPTION,
        "aliases": _ALIASES,
        "id": f"{_ID} item_id 物品id 道具id",
    },
    required=("name", "price"),
    added=("id",),
)

STAGES = Table(
    "stages",
    "stage 关卡 关卡表",
    {
        "name": f"{_NAME} stage stage_name 关卡 关卡名 关卡名称",
        "area": _AREA,
        "chapter": _CHAPTER,
        "level": "lv lvl min_level 等级 需求等级",
        "difficulties": "difficulty 难度",
        "loot": "drops drop 掉落 掉落物 战利品",
        "after": "requires prerequisites 前置 前置关卡",
        "description": _DESCRIPTION,
        "aliases": _ALIASES,
        "id": f"{_ID} stage_id 关卡id",
        "targets": "目标",
        "worth": "价值",
    },
    added=("id", "targets", "worth"),
)

NPCS = Table(
    "npcs",
    "npc characters 角色 人物 角色表 npc表",
    {
        "name": f"{_NAME} npc npc_name character 姓名 角色名 npc名称",
        "role": "身份 定位 角色定位",
        "persona": f"description personality bio 人设 性格 {_DESCRIPTION}",
        "titles": "title 称号 头衔",
        "emotions": "emotion moods 表情 情绪",
        "faction": "阵营 势力",
        "affinity": "好感 好感度 初始好感 初始好感度",
        "shop": "sells 商店 商品 出售",
        "spar_stage": "spar sparring_stage 切磋 切磋关卡",
        "task_types": "task_type tasks quest_types 任务类型",
        "aliases": _ALIASES,
        "id": f"{_ID} npc_id 角色id",
        "area": _AREA,
        "chapter": _CHAPTER,
    },
    added=("id", "area", "chapter"),
)

TARGETS = Table(
    "targets",
    "target 目标 目标表",
    {
        "name": f"{_NAME} target target_name 目标 目标名 目标名称",
        "action": "actions verb 动作 行动 行为",
        "id": f"{_ID} target_id 目标id",
        "level": "lv lvl 等级",
        "worth": "value 价值",
        "area": _AREA,
        "chapter": _CHAPTER,
        "max_count": "max max_quantity 最大数量 数量上限 上限",
        "description": _DESCRIPTION,
        "aliases": _ALIASES,
    },
    required=("name", "action"),
)

TABLES = (ITEMS, STAGES, NPCS, TARGETS)


class Headings:
    """The headings that a table answers to in one world."""

    def __init__(self, table: Table, own: Mapping[str, str], forgiving: bool) -> None:
        self.table = table
        self.forgiven = table.added if forgiving else ()
        self._columns = {
            **table.headings,
            **{
                squash(k): column for k, column in own.items() if column in (*table.columns, IGNORE)
            },
        }

    def column(self, heading: object) -> str | None:
        return self._columns.get(squash(heading)) if isinstance(heading, str) else None

    def score(self, row: Iterable[object]) -> int:
        """How many of the table's columns a row names."""
        named = {self.column(cell) for cell in islice(row, MAX_COLUMNS)}
        return len(named - {None, IGNORE, *self.table.added})

    def match(
        self, header: Sequence[str], file: str, entry: str, report: Report
    ) -> dict[str, int] | None:
        """The position of each column, or None if the table cannot be read without one."""
        if sum(map(bool, header)) > MAX_COLUMNS:
            raise Unreadable(f"the table is past the limit of {MAX_COLUMNS:,} columns; remove some")
        positions: dict[str, int] = {}
        unknown = []
        for position, heading in enumerate(header):
            column = self.column(heading)
            if column in positions:
                both = f"{quoted(header[positions[column]])} and {quoted(heading)}"
                cause = f"{both} both mean {column}; remove one, or {_ignoring(heading)}"
                (report.warn if column in self.forgiven else report.fault)(file, entry, cause)
            elif column and column != IGNORE:
                positions[column] = position
            elif not column and squash(heading)[:1] not in ("", "#"):
                unknown.append(heading)

        wanted = set()
        for heading in unknown:
            column = self._nearly(heading)
            if column and column not in positions:
                wanted.add(column)
                cause = (
                    f"the column {quoted(heading)} is unknown but looks like {column}; "
                    f"rename it, or {_ignoring(heading)}"
                )
                (report.warn if column in self.table.added else report.fault)(file, entry, cause)
            else:
                cause = f"the column {quoted(heading)} is not read; if that is right, "
                report.warn(file, entry, cause + _ignoring(heading))

        missing = [column for column in self.table.required if column not in positions]
        for column in missing:
            if column not in wanted:
                cause = (
                    f"there is no {column} column; add it, or say which it is under [columns] in "
                    f'world.toml: "Your heading" = "{column}"'
                )
                report.fault(file, entry, cause)
        return None if missing else positions

    def _nearly(self, heading: str) -> str | None:
        written = squash(heading)

        def likeness(known: str) -> float:
            # "Price (gp)" and "sell price" hold the name; two Chinese characters are a word.
            holds = known in written and (known in self.table.columns or not known.isascii())
            holds = holds and len(known) > 1 and known != "id"  # as "width" and "hidden" do
            return max(fuzz.ratio(written, known), _NEARLY if holds else 0)

        best = max(self.table.headings, key=likeness)
        return self.table.headings[best] if likeness(best) >= _NEARLY else None


def _ignoring(heading: str) -> str:
    return f'put {quoted(heading)} = "{IGNORE}" under [columns] in world.toml'
