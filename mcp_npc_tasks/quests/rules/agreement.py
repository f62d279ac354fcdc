"""Whether what is said agrees with a quest's terms."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.rules import phrasing
from mcp_npc_tasks.quests.rules.debris import sentences
from mcp_npc_tasks.quests.rules.mentions import Lexicon, Mention, Reading
from mcp_npc_tasks.quests.rules.numerals import MEASURE_WORDS, Number, durations_in, numbers_in
from mcp_npc_tasks.quests.rules.phrasing import ADJECTIVES, NUMBER, QUOTES, Phrasing
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import loose

# What may stand between a number and the name that it counts.
_BEFORE_NAME = re.compile(
    rf" ?(?:[x×*{MEASURE_WORDS}]|[a-z]+s of|of|in|的)?(?: ?(?:the|those|these|my|{ADJECTIVES})\b)*"
    rf" ?[{QUOTES}]?"
)
_AFTER_NAME = re.compile(rf"[{QUOTES}]? ?\(?(?:[x×*:+#=为是-]|共计?|需?要|给你)? ?")
_CONTAINER = re.compile("[袋箱包把份罐盒]|(?<!piece)(?<!point)s of")
# After a name, "2 days" or "3 级" counts something else.
_OTHER_UNIT = re.compile(
    r" ?(?:[%级天次号章日名位人年层岁分旦定直样切般]|个?小时|个月|"
    r"(?:year|week|day|hour|minute|time)s?\b|st\b|nd\b|rd\b|th\b)"
)
_TIME_GIVEN = re.compile(
    r"(?:\bwithin|\b(?:there|back|done) in|\byou(?: only)? have(?: only)?|限你?|你只?有|给你) ?$"
)
_NEXT_COIN = re.compile(",? ?(?:and |[又零加])?")
_WITHIN = re.compile("[之以]?内")
_AFTERTHOUGHT = re.compile(
    r"(?:[,，] ?(?:and|plus|外加|另外|另加|再|还|還|顺便|順便)|,? (?:and|plus)\b)"
    r"[^,，;；]*?(?=[.!?。！？]*\s*$)"
)
_SMALLEST_SUM = 100  # a smaller number with no name beside it is seldom money
_MOST_READ = 40  # names, and numbers, in one text: far above speech, and it bounds the work
_NO_TERMS = Terms("")


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A part of a text that says what the terms do not."""

    place: slice  # in the text's composed (NFC) form
    written: str
    about: str  # the name of the thing; empty for the deadline
    agreed: str | None = None  # what should stand there; None where the terms lack the thing

    def violation(self, world: World, field: str) -> Violation:
        say, name = world.say, self.about
        if self.agreed is None:
            return Violation(
                "not_in_terms",
                field,
                say(
                    f"It promises or asks for {name}, which the terms do not hold.",
                    f"这里许诺或要求了{name}，但任务条款中没有。",
                ),
                say(f"Leave {name} out.", f"请去掉{name}。"),
            )
        if not name:
            return Violation(
                "deadline_differs",
                field,
                say(f"It allows {self.written}.", f"这里写的期限是{self.written}。"),
                say(f"Write {self.agreed}.", f"请写 {self.agreed}。"),
            )
        return Violation(
            "description_count_differs" if field == "description" else "count_differs",
            field,
            say(f"It says {self.written} for {name}.", f"这里{name}写的是 {self.written}。"),
            say(f"Write {self.agreed}, or no number.", f"请写 {self.agreed}，或不写数字。"),
        )


def agrees(world: World, speech: str, terms: Terms | None = None) -> bool:
    """Whether speech keeps to the terms. With none, it may promise and demand nothing."""
    return not disagreements(world, speech, terms)


def disagreements(world: World, speech: str, terms: Terms | None = None) -> list[Disagreement]:
    """Each wrong number, and each thing promised or demanded beyond the terms, in text order."""
    hearing = _Hearing(world, speech, terms or _NO_TERMS)
    found = [*hearing.wrong_numbers(), *hearing.wrong_deadlines(), *hearing.additions()]
    return sorted(found, key=lambda disagreement: disagreement.place.start)


def corrected(world: World, speech: str, terms: Terms | None = None) -> str:
    """Speech with its numbers put right, and without what goes beyond the terms: maybe none."""
    text = renumbered(world, speech, terms)

    def kept(sentence: str) -> str:
        trimmed = (sentence, _AFTERTHOUGHT.sub("", sentence))
        return next((words for words in trimmed if agrees(world, words, terms)), "")

    return "".join(map(kept, sentences(text))).strip()


def renumbered(world: World, speech: str, terms: Terms | None) -> str:
    """Speech with the agreed number in the place of each wrong one."""
    text = unicodedata.normalize("NFC", speech)
    for wrong in reversed(disagreements(world, text, terms)):
        if wrong.agreed is not None:
            text = f"{text[: wrong.place.start]}{wrong.agreed}{text[wrong.place.stop :]}"
    return text


def named_in(terms: Terms) -> set[str]:
    """Everything that the terms ask for or promise."""
    thing = terms.quest_object
    return {
        *(line.item_name for line in (*terms.rewards, *terms.reward_choices)),
        *(step.target for step in terms.steps),
        *([thing.name] if thing else []),
    }


def _counts(world: World, terms: Terms) -> dict[str, list[int]]:
    """The numbers that may stand beside each thing that the terms count."""
    counts = defaultdict(list)
    for line in (*terms.rewards, *terms.reward_choices):
        counts[line.item_name].append(line.count)
    for step in terms.steps:
        if step.target in world.items or step.target in world.targets:
            counts[step.target].append(step.count)
    if thing := terms.quest_object:
        counts[thing.name].append(1)
    return dict(counts)


class _Hearing:
    """One text, held against one set of terms."""

    def __init__(self, world: World, speech: str, terms: Terms) -> None:
        self.world, self.terms, self.counts = world, terms, _counts(world, terms)
        self.names = named_in(terms)
        forms = [(form, name) for name in self.counts for form in _spoken_forms(name)]
        coins = [(coin, world.gold.name) for coin in world.coins]
        self.reading = Reading(world, speech, Lexicon([*forms, *coins]))
        self.text, self.mentions = self.reading.text, self.reading.mentions[:_MOST_READ]
        self.numbers = list(islice(numbers_in(self.text), _MOST_READ))
        masked = list(self.text)
        for number in self.numbers:
            masked[number.start : number.end] = NUMBER * (number.end - number.start)
        self.phrasing = Phrasing("".join(masked))

    def _found(self, start: int, end: int, about: str, agreed: str | None = None) -> Disagreement:
        place = self.reading.span(start, end)
        return Disagreement(place, self.reading.written[place], about, agreed)

    def wrong_numbers(self) -> Iterator[Disagreement]:
        sums = self._sums_in_coins()
        for total in sums:
            yield from self._wrong_coins(total)
        for number in self.numbers:
            in_coins = any(total.start <= number.start < total.end for total in sums)
            if in_coins or _OTHER_UNIT.match(self.text, number.end):
                continue
            if beside := self._counted_by(number):
                yield from self._wrong_count(number, beside)
            elif number.value >= _SMALLEST_SUM:
                yield from self._wrong_sum(number)

    def _counted_by(self, number: Number) -> list[Mention]:
        """Between two names, as in 金币5000经验值2000, a number may belong to either."""
        at = bisect_left(self.mentions, number.end, key=lambda mention: mention.start)
        beside = []
        for mention in self.mentions[at : at + 1]:
            if link := _BEFORE_NAME.fullmatch(self.text, number.end, mention.start):
                if self._is_money(mention) and _CONTAINER.search(link[0]):
                    return []  # two bags of gold are not two gold
                if not mention.names & self.counts.keys():
                    return [mention]
                beside.append(mention)
        earlier = self.mentions[max(0, at - 1) : at]
        return beside + [
            m for m in earlier if _AFTER_NAME.fullmatch(self.text, m.end, number.start)
        ]

    def _is_money(self, mention: Mention) -> bool:
        return any(item.name in mention.names for item in self.world.currencies.values())

    def _wrong_count(self, number: Number, beside: list[Mention]) -> Iterator[Disagreement]:
        names = [name for m in beside for name in sorted(m.names) if name in self.counts]
        if not names or any(number.value in self.counts[name] for name in names):
            return
        start, end = min(number.start, beside[0].start), max(number.end, beside[0].end)
        cues = (phrasing.GOODS, phrasing.FIGHTING)
        # "One" and 一 are as often an article as a count.
        is_article = self.text[number.start : number.end] in ("one", "一")
        if any(self.phrasing.is_cued(cue, start, end) for cue in cues) or not (
            is_article or self.phrasing.is_aside(start, end)
        ):
            yield self._found(number.start, number.end, names[0], str(self.counts[names[0]][0]))

    def _wrong_sum(self, number: Number) -> Iterator[Disagreement]:
        """In "I'll pay you five thousand", money is meant."""
        if (
            self.phrasing.after(number.end).strip() in ("", "块", "吧")
            and self.phrasing.is_cued(phrasing.PAYMENT, number.start, number.end)
            and not any(number.value in counts for counts in self.counts.values())
        ):
            gold = self.world.gold.name
            agreed = self._money(self.counts[gold][0]) if gold in self.counts else None
            yield self._found(number.start, number.end, gold, agreed)

    def _money(self, amount: int) -> str:
        return self.world.money(amount) if self.world.coins else str(amount)

    def _sums_in_coins(self) -> list[Number]:
        """Each run such as "22 gp 9 sp", valued in gold."""
        worths = {loose(coin): worth for coin, worth in self.world.coins.items()}
        coins = {m.start: m for m in self.mentions if m.spelling in worths}
        sums: list[Number] = []
        for number in self.numbers:
            if coin := coins.get(number.end) or coins.get(number.end + 1):
                start, value = number.start, number.value * worths[coin.spelling]
                if sums and _NEXT_COIN.fullmatch(self.text, sums[-1].end, start):
                    start, value = sums[-1].start, value + sums.pop().value
                sums.append(Number(start, coin.end, value))
        return sums

    def _wrong_coins(self, total: Number) -> Iterator[Disagreement]:
        gold, start, end = self.world.gold.name, total.start, total.end
        is_meant = self.phrasing.is_cued(phrasing.GOODS, start, end)
        if total.value not in self.counts.get(gold, [total.value]) and (
            is_meant or not self.phrasing.is_aside(start, end)
        ):
            yield self._found(start, end, gold, self._money(self.counts[gold][0]))

    def wrong_deadlines(self) -> Iterator[Disagreement]:
        allowed = self.terms.deadline_minutes
        for time in durations_in(self.text) if allowed else ():
            is_limit = _WITHIN.match(self.text, time.end) or _TIME_GIVEN.search(
                self.phrasing.before(time.start)
            )
            if is_limit and time.value != allowed:
                unit = " minutes" if self.text[time.end - 1].isascii() else "分钟"
                yield self._found(time.start, time.end, "", f"{allowed}{unit}")

    def additions(self) -> Iterator[Disagreement]:
        """What is promised or demanded, and is not in the terms."""
        counted = {mention for number in self.numbers for mention in self._counted_by(number)}
        listed: Mention | None = None  # the last name, if it was a part of the deal
        for mention in self.mentions:
            start, end = mention.start, mention.end
            goes_on = listed is not None and self.phrasing.continues_list(listed.end, start, end)
            claimed = [
                name
                for name in sorted(mention.names)
                if (goes_on and listed and self._are_alike(name, listed))
                or any(self.phrasing.is_cued(cues, start, end) for cues in self._cues_for(name))
            ]
            if self._is_agreed(mention):
                is_stated = mention in counted and not self.phrasing.is_aside(start, end)
                listed = mention if claimed or is_stated else None
            elif claimed and self._is_whole_word(mention):
                listed = mention
                if mention in counted or not self._lies_on_the_way(claimed[0]):
                    yield self._found(start, end, claimed[0])
            else:
                listed = None

    def _are_alike(self, name: str, other: Mention) -> bool:
        tables = (self.world.items, self.world.stages, self.world.targets)
        return any(name in table and any(n in table for n in other.names) for table in tables)

    def _cues_for(self, name: str) -> Iterator[phrasing.Cues]:
        world = self.world
        if name in world.items:
            yield phrasing.GOODS
        if name in world.stages:
            yield phrasing.CLEARING
            # "Go to" only tells the way, unless it takes the place of a stage that was agreed.
            agreed = {step.target for step in self.terms.steps if step.target in world.stages}
            if agreed and not any(mention.names & agreed for mention in self.mentions):
                yield phrasing.GOING
        if name in world.targets:
            yield phrasing.FIGHTING
            yield phrasing.doing(world.targets[name].actions)
        if name in world.npcs and self.terms.finish_npc:
            yield phrasing.DELIVERING

    def _is_agreed(self, mention: Mention) -> bool:
        """A part of an agreed name is that thing: "the potion" for a Greater Potion."""
        people = {self.terms.get_npc, self.terms.finish_npc}
        return bool(mention.names & (self.names | people)) or any(
            mention.spelling in loose(name) for name in self.names
        )

    def _is_whole_word(self, mention: Mention) -> bool:
        """A name of one character is more often the start of another word: 蜡 of 蜡烛."""
        rest = self.phrasing.after(mention.end)
        return len(mention.spelling) > 1 or not rest[:1].isalpha() or rest[0] in "来和给吧就也"

    def _lies_on_the_way(self, name: str) -> bool:
        """A stage that yields what is asked for, or a foe met in a stage that is."""
        stages, asked = self.world.stages, {step.target for step in self.terms.steps}
        if stage := stages.get(name):
            return bool(asked & {*stage.targets, *(line.item_name for line in stage.loot)})
        return any(name in stages[target].targets for target in asked if target in stages)


def _spoken_forms(name: str) -> Iterator[str]:
    """People drop the id that tells namesakes apart, and say "eight crabs" of Giant Crabs."""
    yield name
    yield (plain := name.partition(" (")[0])
    *rest, last = plain.split() or [""]
    if rest and "of" not in rest and re.fullmatch("[A-Za-z]{3,}", last):
        yield last
