"""The whole quest that the server suggests, with its reason."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mcp_npc_tasks.quests.offers.available import next_type, pick_objectives
from mcp_npc_tasks.quests.offers.casting import want_behind
from mcp_npc_tasks.quests.offers.proposal import propose, with_extras, working_title
from mcp_npc_tasks.quests.offers.rewards import reward_names
from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words.labels import with_true_labels

_PER_REWARD_TYPE = 4


def next_want(situation: Situation, types: Sequence[str]) -> Terms | None:
    """What the NPC would ask for next, among these types. It has a want, and no rewards yet."""
    if not (terms := types and pick_objectives(situation, next_type(situation, types), ())):
        return None
    terms = replace(terms, title=terms.title or working_title(situation.world, terms))
    found = want_behind(situation, terms)
    return replace(terms, source=found[1]) if found else None


def reward_options(
    situation: Situation, objectives: Terms, kinds: Iterable[str], keywords: Sequence[str] = ()
) -> dict[str, list[str]]:
    """The best few names of each type of reward."""
    return {k: reward_names(situation, objectives, k, keywords, _PER_REWARD_TYPE) for k in kinds}


def suggestion(
    situation: Situation, objectives: Terms, options: Mapping[str, Sequence[str]], *, extras: bool
) -> Terms:
    """Terms that pass. With `extras`, they have any deadline or choice that their want asks for."""
    terms = propose(situation, objectives, options)
    if objectives.title or objectives.quest_object:
        terms = with_true_labels(situation.world, terms)
    want, source = want_behind(situation, terms) or (None, None)
    return replace(with_extras(situation, want, terms) if want and extras else terms, source=source)
