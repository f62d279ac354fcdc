"""Whether a description agrees with the terms that were finally agreed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.rules.numerals import MEASURE_WORDS, numbers_in
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World, per_world
from mcp_npc_tasks.world.names import fold

_FIELD = "description"
_LATIN_WORD = re.compile("[a-z]+")
_PLURAL = re.compile("(?:e?s)?(?![a-z])")
_MASK = "\ufffc"
_QUOTES = "\"'“”‘’「」『』《》"
# What may stand between a number and the name that it counts.
_BEFORE_NAME = re.compile(rf" ?(?:[x×*{MEASURE_WORDS}]|[a-z]+s of|of|in|的)? ?[{_QUOTES}]?")
_AFTER_NAME = re.compile(rf"[{_QUOTES}]? ?\(?(?:[x×*:+#=为是-]|共计?)? ?")
_CONTAINER = re.compile("[袋箱包把份罐盒]|(?<!piece)(?<!point)s of")
# After a name, "2 days" or "3 级" counts something else.
_OTHER_UNIT = re.compile(
    r" ?(?:[%级天次号章日名位人]|小时|分钟|(?:day|hour|minute|time)s?\b|st\b|nd\b|rd\b|th\b)"
)


@dataclass(frozen=True, slots=True)
class _Mention:
    start: int
    end: int
    names: frozenset[str]  # an item and a stage may share a spelling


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
    text = fold(description)
    mentions = list(_mentions(world, text))
    yield from _wrong_counts(world, text, mentions, final)
    current = _names(final)
    removed = {name for terms in earlier for name in _names(terms)} - current
    named = {name for m in mentions if not m.names & current for name in m.names}
    for name in sorted(removed & named):
        yield Violation(
            "describes_removed_term",
            _FIELD,
            world.say(f"{name} is no longer part of the quest.", f"{name}已不在任务条款中。"),
            world.say(f"Do not mention {name}.", f"请不要提到{name}。"),
        )


def _names(terms: Terms) -> set[str]:
    return {step.target for step in terms.steps} | {line.item_name for line in terms.rewards}


@per_world
def _lengths_by_opening(world: World) -> Mapping[str, list[int]]:
    """Longest first, by a spelling's first two characters."""
    lengths = defaultdict(set)
    for index in (world.items, world.stages, world.npcs):
        for spelling in index.spellings:
            lengths[spelling[:2]].add(len(spelling))
    return {opening: sorted(found, reverse=True) for opening, found in lengths.items()}


def _mentions(world: World, text: str) -> Iterator[_Mention]:
    """The longest name at each place, never starting or ending inside a Latin word."""
    at = 0
    while at < len(text):
        if mention := _mention_at(world, text, at):
            yield mention
            at = mention.end
        else:
            word = _LATIN_WORD.match(text, at)
            at = word.end() if word else at + 1


def _mention_at(world: World, text: str, at: int) -> _Mention | None:
    lengths = _lengths_by_opening(world)
    for length in (*lengths.get(text[at : at + 2], ()), *lengths.get(text[at], ())):
        spelling, end = text[at : at + length], at + length
        indexes = (world.items.spellings, world.stages.spellings, world.npcs.spellings)
        if not (names := frozenset(i[spelling].name for i in indexes if spelling in i)):
            continue
        if not _LATIN_WORD.fullmatch(spelling[-1]):
            return _Mention(at, end, names)
        if plural := _PLURAL.match(text, end):
            return _Mention(at, plural.end(), names)
    return None


def _wrong_counts(
    world: World, text: str, mentions: Sequence[_Mention], terms: Terms
) -> Iterator[Violation]:
    counts = defaultdict(list)
    for line in terms.rewards:
        counts[line.item_name].append(line.count)
    for step in terms.steps:
        if step.difficulty is None:
            counts[step.target].append(step.count)
    for mention in mentions:  # digits inside a name are no count
        text = text[: mention.start] + _MASK * (mention.end - mention.start) + text[mention.end :]
    for number in numbers_in(text):
        follows = [m for m in mentions if _joins(_BEFORE_NAME, text, number.end, m.start)]
        precedes = [m for m in mentions if _joins(_AFTER_NAME, text, m.end, number.start)]
        if _OTHER_UNIT.match(text, number.end) or any(not m.names & counts.keys() for m in follows):
            continue
        if any(_is_purse_of(world, text[number.end : m.start], m) for m in follows):
            continue
        # Between two names, as in 金币5000经验值2000, a number may belong to either.
        names = [name for m in (*follows, *precedes) for name in sorted(m.names) if name in counts]
        if names and not any(number.value in counts[name] for name in names):
            name, written = names[0], text[number.start : number.end]
            yield Violation(
                "description_count_differs",
                _FIELD,
                world.say(f"It says {written} beside {name}.", f"描述中{name}旁写的是 {written}。"),
                world.say(
                    f"Write {counts[name][0]}, or no number.",
                    f"请写 {counts[name][0]}，或不写数字。",
                ),
            )


def _is_purse_of(world: World, link: str, mention: _Mention) -> bool:
    """Two bags of gold are not two gold."""
    is_money = any(item.name in mention.names for item in world.currencies.values())
    return is_money and _CONTAINER.search(link) is not None


def _joins(link: re.Pattern[str], text: str, start: int, end: int) -> bool:
    return start <= end and link.fullmatch(text, start, end) is not None
