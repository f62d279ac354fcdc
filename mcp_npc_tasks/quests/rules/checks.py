"""Every reason why these terms cannot be offered, each with its fix."""

from collections.abc import Iterator

from mcp_npc_tasks.calls.replies import Violation
from mcp_npc_tasks.quests.rules.objective_checks import objective_violations
from mcp_npc_tasks.quests.rules.reward_checks import reward_violations
from mcp_npc_tasks.quests.rules.situation import Situation
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World


def violations(situation: Situation, terms: Terms) -> Iterator[Violation]:
    """Takes the terms as sent, so that each `field` points into the caller's own lists."""
    yield from title_violations(situation.world, terms.title)
    yield from objective_violations(situation, terms)
    yield from reward_violations(situation, terms)


def title_violations(world: World, title: str) -> Iterator[Violation]:
    if not title.strip():
        yield Violation(
            "empty_title",
            "title",
            world.say("The title is empty.", "标题为空。"),
            world.say("Name the quest in a few words.", "用几个字为任务命名。"),
        )
