"""What holds for an item line in any list."""

from collections.abc import Iterator

from mcp_npc_tasks.calls.replies import Violation
from mcp_npc_tasks.world.model import Item, World


def count_violations(world: World, item: Item, count: int, field: str) -> Iterator[Violation]:
    if count >= 1 and (item.is_currency or count <= item.max_count):
        return
    allowed = (
        ("1 or more", "至少 1")
        if item.is_currency
        else (f"1 to {item.max_count}", f"1 到 {item.max_count}")
    )
    yield Violation(
        "count_not_positive" if count < 1 else "count_too_high",
        f"{field}.count",
        world.say(f"The count of {item.name} is {count}.", f"{item.name}的数量为 {count}。"),
        world.say(f"Use {allowed[0]}.", f"数量应为{allowed[1]}。"),
    )
