"""Whether a description agrees with the terms that were finally agreed."""

from collections.abc import Iterator, Sequence

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.rules.agreement import disagreements, named_in
from mcp_npc_tasks.quests.rules.debris import without_machinery
from mcp_npc_tasks.quests.rules.mentions import Reading
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World

_FIELD = "description"


def description_violations(
    world: World, description: str, final: Terms, earlier: Sequence[Terms]
) -> Iterator[Violation]:
    longest = world.settings.words.description_length[world.content_language]
    if not 0 < (length := len(description.strip())) <= longest:
        yield Violation(
            "description_too_long" if length else "empty_description",
            _FIELD,
            world.say(f"The description has {length} characters.", f"描述有 {length} 个字符。"),
            world.say(f"Write 1 to {longest}.", f"请写 1 到 {longest} 个字符。"),
        )
    text, current = without_machinery(description), named_in(final)
    removed = {name for terms in earlier for name in named_in(terms)} - current - world.npcs.keys()
    for found in disagreements(world, text, final):
        if found.about not in removed:
            yield found.violation(world, _FIELD)
    mentions = Reading(world, text).mentions if removed else []
    named = {name for m in mentions if not m.names & current for name in m.names}
    for name in sorted(removed & named):
        yield Violation(
            "describes_removed_term",
            _FIELD,
            world.say(f"{name} is no longer part of the quest.", f"{name}已不在任务条款中。"),
            world.say(f"Do not mention {name}.", f"请不要提到{name}。"),
        )
