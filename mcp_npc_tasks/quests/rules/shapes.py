"""What each of the twelve types asks of the player. A type has this and nothing else."""

from dataclasses import dataclass
from typing import Literal

from mcp_npc_tasks.world.kinds import EQUIPMENT, Kind, TaskType
from mcp_npc_tasks.world.model import Item

ItemField = Literal["finish_submit_items", "finish_contain_items"]
SUBMIT: ItemField = "finish_submit_items"
CONTAIN: ItemField = "finish_contain_items"

_SUPPLIES = (
    Kind.INGREDIENT,
    Kind.FOOD,
    Kind.MEDICINE,
    Kind.MATERIAL,
    Kind.UPGRADE_STONE,
    Kind.PET_STONE,
    Kind.AMMO,
)


@dataclass(frozen=True, slots=True)
class Shape:
    asks: tuple[str, str]  # English and Chinese
    stage: bool = False
    items: ItemField | None = None
    kinds: tuple[Kind, ...] = tuple(Kind)
    or_crafted: bool = False
    single: bool = False

    @property
    def wants_loot(self) -> bool:
        return self.stage and self.items is not None

    @property
    def talk_only(self) -> bool:
        return not self.stage and self.items is None

    def accepts(self, item: Item) -> bool:
        suits = item.kind in self.kinds or (self.or_crafted and item.crafted)
        return suits and not item.is_currency


_CLEAR = Shape(("clearing a stage", "通关一个关卡"), stage=True)

SHAPES = {
    TaskType.GREET: Shape(("only talking to an NPC", "只需与一名 NPC 交谈")),
    TaskType.DELIVER_MESSAGE: Shape(
        ("only talking to an NPC other than the giver", "只需与发布者以外的一名 NPC 交谈")
    ),
    TaskType.CLEAR_STAGE: _CLEAR,
    TaskType.CLEAN_UP: _CLEAR,
    TaskType.CHALLENGE: _CLEAR,
    TaskType.SPAR: Shape(
        ("clearing the giver's own sparring stage", "通关发布者本人的切磋关卡"), stage=True
    ),
    TaskType.GATHER: Shape(
        ("handing in ingredients, medicine, materials or ammunition", "上交食材、药剂、材料或弹药"),
        items=SUBMIT,
        kinds=_SUPPLIES,
    ),
    TaskType.HAND_IN_GEAR: Shape(
        ("handing in one weapon or piece of armour", "上交一件武器或防具"),
        items=SUBMIT,
        kinds=EQUIPMENT,
        single=True,
    ),
    TaskType.FETCH_SPECIAL: Shape(
        ("handing in one item that is not equipment", "上交一件非装备物品"),
        items=SUBMIT,
        kinds=tuple(kind for kind in Kind if kind not in EQUIPMENT),
        single=True,
    ),
    TaskType.HOLD_ITEM: Shape(
        ("showing intel or a crafted item", "出示情报或合成物品"),
        items=CONTAIN,
        kinds=(Kind.INTEL,),
        or_crafted=True,
    ),
    TaskType.CLEAR_AND_GATHER: Shape(
        ("clearing a stage and handing in its loot", "通关一个关卡并上交其掉落物"),
        stage=True,
        items=SUBMIT,
    ),
    TaskType.CLEAR_AND_HOLD: Shape(
        ("clearing a stage and showing its loot", "通关一个关卡并出示其掉落物"),
        stage=True,
        items=CONTAIN,
    ),
}
