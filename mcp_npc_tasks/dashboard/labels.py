"""What the pages call each stored state, verdict and bonus."""

from mcp_npc_tasks.world.model import World

_CHINESE = {
    # Drafts and quests
    "pending": "待定",
    "confirmed": "已确认",
    "cancelled": "已取消",
    "replaced": "已被取代",
    "active": "进行中",
    "ready": "可交付",
    "completed": "已完成",
    "abandoned": "已放弃",
    "expired": "已超时",
    "void": "已失效",
    # Replies
    "ok": "成功",
    "draft_created": "已起草",
    "draft_updated": "已修改",
    "validation_failed": "校验未通过",
    "bargain_limit_exceeded": "修改次数已用完",
    "no_pending_draft": "没有待定草案",
    "needs_clarification": "需要补充",
    "forbidden": "不允许",
    "state_conflict": "状态冲突",
    "rule_violation": "违反规则",
    "unavailable": "暂不可用",
    # The board
    "pending_approval": "待审批",
    "open": "待承接",
    "claimed": "已承接",
    "in_contest": "竞赛中",
    "submitted": "已提交",
    "rework": "返工中",
    "reviewing": "评审中",
    "disputed": "争议中",
    "settled": "已结算",
    "refunded": "已退款",
    # Rolls
    "success": "成功",
    "failure": "失败",
    "regular_success": "普通成功",
    "hard_success": "困难成功",
    "extreme_success": "极难成功",
    "critical_success": "大成功",
    "critical_failure": "大失败",
    "hard": "困难",
    "extreme": "极难",
    "advantage": "优势",
    "disadvantage": "劣势",
    "win": "胜",
    "lose": "负",
    "tie": "平",
    "attribute": "属性",
    "skill": "技能",
    "modifier": "修正",
    "approach": "方法",
    "level": "等级",
    "chapter": "章节",
    "gear": "装备",
    "used": "使用",
    # Why goods moved
    "report_progress": "游戏上报",
    "set_player_state": "游戏设定",
    "load_player": "读档",
    "rename": "改名",
    "sale": "出售",
}


def label(world: World, key: str) -> str:
    """An id in the world's language. What follows a colon is a name, and stays as it is."""
    id, colon, name = key.partition(":")
    if id not in _CHINESE:
        return key
    return world.say(id.replace("_", " "), _CHINESE[id]) + colon + name
