"""The tables, their columns, and which column each heading means."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from rapidfuzz import fuzz

from mcp_npc_tasks.readers.pack.formulas import Formula, is_formula
from mcp_npc_tasks.world.faults import Report, Unreadable, quoted
from mcp_npc_tasks.world.names import fold

IGNORE = "ignore"
MAX_COLUMNS = 1_000
_NEARLY = 75


@lru_cache(maxsize=1024)  # finding a header tries each cell of the top rows many times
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
        "price_per": "计价数量",
    },
    required=("name", "price"),
    added=("id", "price_per"),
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
        "unique": "one_of_a_kind 唯一 独一无二",
        "peaceful": "friendly 和平 友好",
        "description": _DESCRIPTION,
        "aliases": _ALIASES,
    },
    required=("name", "action"),
)

TABLES = (ITEMS, STAGES, NPCS, TARGETS)


@dataclass(frozen=True)
class Layout:
    """Where the columns of one file come from."""

    positions: Mapping[str, int]
    formulas: list[Formula]


class Headings:
    """The headings that a table answers to in one file.

    `own` are those that the world explains. With `exact`, the file was not written for us, so no
    other heading is guessed at or remarked on. `given` columns need no heading. `select` gives a
    record as its formulas are to see it, or None for one that is left out."""

    def __init__(
        self,
        table: Table,
        own: Mapping[str, str],
        forgiving: bool,
        exact: bool = False,
        given: Collection[str] = (),
        select: Callable[[Mapping[str, object]], Mapping[str, object] | None] | None = None,
    ) -> None:
        self.table, self.exact, self._given, self.select = table, exact, given, select
        self.forgiven = table.added if forgiving else ()
        self._own = {k: column for k, column in own.items() if column in (*table.columns, IGNORE)}
        own_names = {squash(c): c for c in table.columns if c not in own.values()}
        self._usual = own_names if exact else table.headings
        self._needed = {key for key, column in own_names.items() if column in table.required}
        self._alike = {squash(heading): heading for heading in self._own}

    def column(self, heading: object, beside: Container[str] = ()) -> str | None:
        """The column that a heading means, in a header that has the headings `beside`."""
        if not isinstance(heading, str):
            return None
        if heading in self._own:
            return self._own[heading]
        key = squash(heading)
        alike = self._alike.get(key)
        if alike is None or alike in beside:
            return self._usual.get(key)
        # What the world says of `*name` or `Name` in one file must not cost another its `name`.
        is_marked = any(mark in alike and mark not in heading for mark in "*:")
        if key in self._usual and (
            is_marked or (key in self._needed and self._own[alike] == IGNORE)
        ):
            return self._usual[key]
        return self._own[alike]

    def score(self, row: Iterable[object]) -> int:
        """How many of the table's columns a row names."""
        header = [cell for cell in islice(row, MAX_COLUMNS) if isinstance(cell, str)]
        named = {*map(self.column, header), *(own.column for own in self._formulas(header))}
        return len(named - {None, IGNORE, *self.table.added})

    def _formulas(self, header: Sequence[str]) -> list[Formula]:
        keys = dict.fromkeys(heading.strip() for heading in header)
        written = (Formula(k, column) for k, column in self._own.items() if is_formula(k))
        return [
            formula
            for formula in written
            if formula.column != IGNORE
            and squash(formula.text) not in map(squash, keys)
            and all(root in keys for root in formula.roots(keys))
        ]

    def match(self, header: Sequence[str], file: str, entry: str, report: Report) -> Layout | None:
        """None if the table cannot be read for lack of a column."""
        if sum(map(bool, header)) > MAX_COLUMNS:
            raise Unreadable(f"the table is past the limit of {MAX_COLUMNS:,} columns; remove some")
        formulas = self._formulas(header)
        computed = frozenset(formula.column for formula in formulas)
        roots = {root for formula in formulas for root in formula.roots(dict.fromkeys(header))}
        positions: dict[str, int] = {}
        unknown = []
        beside = set(header)
        for position, heading in enumerate(header):
            column = self.column(heading, beside)
            if column in positions:
                cause = _twice(column, header[positions[column]], heading)
                (report.warn if column in self.forgiven else report.fault)(file, entry, cause)
            elif column and column not in (IGNORE, *computed):
                positions[column] = position
            elif not column and squash(heading)[:1] not in ("", "#") and heading not in roots:
                unknown.append(heading)

        present = {*positions, *computed, *self._given}
        wanted = set() if self.exact else self._remark_on(unknown, present, file, entry, report)
        missing = [column for column in self.table.required if column not in present]
        for column in missing:
            if column not in wanted:
                cause = (
                    f"there is no {column} column; add it, or say which it is under [columns] in "
                    f'world.toml: "Your heading" = "{column}"'
                )
                report.fault(file, entry, cause)
        return None if missing else Layout(positions, formulas)

    def _remark_on(
        self,
        unknown: Iterable[str],
        present: Collection[str],
        file: str,
        entry: str,
        report: Report,
    ) -> set[str]:
        """Report unknown headings, and return the absent columns that they seem to mean."""
        wanted = set()
        for heading in unknown:
            column = self._nearly(heading)
            if column and column not in present:
                wanted.add(column)
                cause = (
                    f"the column {quoted(heading)} is unknown but looks like {column}; "
                    f"rename it, or {_ignoring(heading)}"
                )
                (report.warn if column in self.table.added else report.fault)(file, entry, cause)
            else:
                cause = f"the column {quoted(heading)} is not read; if that is right, "
                report.warn(file, entry, cause + _ignoring(heading))
        return wanted

    def _nearly(self, heading: str) -> str | None:
        written = squash(heading)

        def likeness(known: str) -> float:
            # "Price (gp)" and "sell price" hold the name; two Chinese characters are a word.
            holds = known in written and (known in self.table.columns or not known.isascii())
            holds = holds and len(known) > 1 and known != "id"  # as "width" and "hidden" do
            return max(fuzz.ratio(written, known), _NEARLY if holds else 0)

        # "Price (gp)" is nearer to price_per than to price, and never means it.
        best = max((known for known in self.table.headings if known != "priceper"), key=likeness)
        return self.table.headings[best] if likeness(best) >= _NEARLY else None


def _twice(column: str, first: str, second: str) -> str:
    cause = f"{quoted(first)} and {quoted(second)} both mean {column}"
    if first == second:
        return f"{cause}; remove or rename one"
    # [columns] holds for every table, so the plainer heading is the one to keep.
    odd = max(second, first, key=lambda heading: (heading != column, fold(heading) != column))
    return f"{cause}; remove one, or {_ignoring(odd)}"


def _ignoring(heading: str) -> str:
    return f'put {quoted(heading)} = "{IGNORE}" under [columns] in world.toml'
