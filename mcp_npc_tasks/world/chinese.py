"""The Chinese spelling of each fixed id. Like the ids, these are accepted in every world."""

from mcp_npc_tasks.world.kinds import Difficulty, Kind

DIFFICULTIES = {
    Difficulty.EASY: "简单",
    Difficulty.ADVENTURE: "冒险",
    Difficulty.BRUTAL: "修罗",
    Difficulty.HELL: "地狱",
}

KINDS = {
    Kind.GOLD: "金币",
    Kind.XP: "经验值",
    Kind.MEDICINE: "药剂",
    Kind.AMMO: "弹夹",
    Kind.K_POINTS: "K点",
    Kind.SKILL_POINTS: "技能点",
    Kind.UPGRADE_STONE: "强化石",
    Kind.PET_STONE: "战宠灵石",
    Kind.MATERIAL: "材料",
    Kind.FOOD: "食品",
    Kind.WEAPON: "武器",
    Kind.ARMOR: "防具",
    Kind.MOD: "插件",
    Kind.INGREDIENT: "食材",
    Kind.INTEL: "情报",
    Kind.OTHER: "其他",
}
