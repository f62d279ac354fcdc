"""Whether what is said keeps to a quest's terms. docs/quests.md explains the rule.

A figure or a name that the terms do not hold is a stray. A stray is refused unless it is plainly
colour, and only a language's word lists can show that.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words import wordlists
from mcp_npc_tasks.quests.words.mentions import Lexicon
from mcp_npc_tasks.quests.words.reading import Clause, Sense, Sentence, Word, read
from mcp_npc_tasks.world.model import World, per_world

RULE = Told("Use no figure, and name no item, stage, foe or difficulty, that is not in the terms.")
_FEW = 100  # a number up to this with no name beside it is seldom money
_NEAR = 3  # words between a number and what it counts, or between a denial and what it denies


@dataclass(frozen=True, slots=True)
class Stray:
    """A figure or a name that the terms do not hold."""

    code: str
    written: str
    is_weighty: bool  # it would be taken for a term even where nothing is promised or asked

    def violation(self, world: World, field: str) -> Violation:
        is_own = (field, self.code) == ("description", "count_differs")
        return Violation(
            "description_count_differs" if is_own else self.code,
            field,
            world.tell('It says "{written}", which the terms do not.', written=self.written),
            world.tell(RULE),
        )


def agrees(
    world: World, text: str, terms: Terms | None = None, language: str | None = None
) -> bool:
    """Whether a text keeps to the terms. With none, it may promise and demand nothing."""
    return not strays(world, text, terms, language)


def strays(
    world: World,
    text: str,
    terms: Terms | None = None,
    language: str | None = None,
    *,
    is_label: bool = False,
) -> list[Stray]:
    """The strays that are more than colour. `language` is a tag, by default the world's.

    A label, such as a title, is read as the server's word, so no sum or difficulty in it is colour.
    """
    language = language or world.language
    agreed, own_names = _agreed(world, terms, language)
    if terms and terms.source:  # the world's own words, which a model is told to say
        text = text.replace(terms.source.reason, " ").replace(terms.source.thanks or " ", " ")
    sentences = read(world, text, language, own_names)
    return [
        stray
        for sentence in sentences
        for clause in sentence
        for at, stray in agreed.strays_in(clause)
        if not wordlists.is_listed(language)
        or (is_label and (clause[at].is_a("difficulty") or agreed.is_sum(clause, at)))
        or not agreed.is_colour(stray, at, clause, sentence)
    ]


@per_world
def _agreed(world: World, terms: Terms | None, language: str) -> "tuple[_Agreed, Lexicon[Sense]]":
    agreed = _Agreed(world, terms or Terms(""))
    return agreed, Lexicon(language, agreed.spellings())


def names_in(world: World, text: str) -> set[str]:
    """The names of the world that a text mentions."""
    sentences = read(world, text, world.language, Lexicon(world.language, ()))
    return {name for each in sentences for clause in each for word in clause for name in word.names}


def named_in(terms: Terms) -> set[str]:
    """Everything that the terms ask for or promise."""
    thing = terms.quest_object
    return {
        *(line.item_name for line in (*terms.rewards, *terms.reward_choices)),
        *(step.target for step in terms.steps),
        *([thing.name] if thing else []),
    }


def _has(words: Iterable[Word], *kinds: str) -> bool:
    return any(word.is_a(*kinds) for word in words)


def _deal_words(clause: Clause) -> list[int]:
    """The places of the words that promise or ask, and are neither denied nor part of a story."""
    return [
        at
        for at, word in enumerate(clause)
        if word.is_a("deal")
        and not _has(clause[max(0, at - _NEAR) : at], "denial")
        and (_has(clause, "present") or not _has(clause[:at], "story"))
    ]


def _is_short(words: Clause) -> bool:
    """Names and numbers do not count, so that a word reaches to the end of a list."""
    return sum(not word.senses and word.text not in "'s:" for word in words) <= _NEAR


class _Agreed:
    """The names and figures that one set of terms holds."""

    def __init__(self, world: World, terms: Terms) -> None:
        self.world, self.terms = world, terms
        self.counts: dict[str, set[int]] = defaultdict(set)
        for line in (*terms.rewards, *terms.reward_choices):
            self.counts[line.item_name].add(line.count)
        for step in terms.steps:
            if step.target in world.items or step.target in world.targets:
                self.counts[step.target].add(step.count)
        if thing := terms.quest_object:
            self.counts[thing.name].add(1)
        self.figures = {count for counts in self.counts.values() for count in counts}
        self.levels = {world.difficulties.label(s.difficulty) for s in terms.steps if s.difficulty}
        wares = [item for name in self.counts if (item := world.items.get(name))]
        self.sorts = {sort for item in wares for sort in (item.kind, *item.tags)}
        self.names = named_in(terms) | {terms.get_npc, terms.finish_npc} | self.levels

    def spellings(self) -> Iterator[tuple[str, Sense]]:
        """People drop the id that tells namesakes apart, and say "eight crabs" of Giant Crabs."""
        for name in named_in(self.terms):
            plain = name.partition(" (")[0]
            last = plain.rpartition(" ")[2]
            is_short_for_it = last.isalpha() and not self._is_a_name(last)
            for spelling in (name, plain, *([last] if is_short_for_it else [])):
                yield spelling, Sense("item" if name in self.counts else "stage", name)

    def _is_a_name(self, word: str) -> bool:
        return word in self.world.items or word in self.world.stages or word in self.world.targets

    def strays_in(self, clause: Clause) -> Iterator[tuple[int, Stray]]:
        """Each stray with its place."""
        for at, word in enumerate(clause):
            if not word.senses or word.is_a("idioms"):
                continue
            if word.is_a("number", "spans"):
                stray = self._stray_figure(clause, at)
            elif word.names:
                stray = self._stray_name(clause, at)
            else:
                stray = self._stray_phrase(clause, at)
            if stray:
                yield at, stray

    def is_colour(self, stray: Stray, at: int, clause: Clause, sentence: Sentence) -> bool:
        before, deals = clause[:at], _deal_words(clause)
        if _has(before[-1:], "denial") or (_has(before[-1:], "idioms") and not stray.is_weighty):
            return True  # "not four", "bring your sword"
        if any(stray.is_weighty or _is_short(clause[min(at, d) : max(at, d)]) for d in deals):
            return False
        if _has(before, "denial") and (stray.code == "not_in_terms" or _has(before, "deal")):
            return True
        dealing = [each for each in sentence if _deal_words(each)]
        if not stray.is_weighty:
            # A short clause goes on with the list of one before it.
            follows = any(map(_deal_words, sentence[: sentence.index(clause) + 1]))
            return not (follows and _is_short(clause)) or _has(clause, "npc", "story")
        if _has(clause, "present"):
            return False
        if _has(clause, "story"):
            # A promise that names nothing agreed may be of this: "It was my father's. It is yours."
            return all(any(map(self._is_agreed, each)) for each in dealing)
        is_mention = clause[at].is_a("full name") and not _is_short(clause)
        return not dealing and (is_mention or any(_has(each, "story") for each in sentence))

    def _is_agreed(self, word: Word) -> bool:
        return bool(word.names & self.names) or (word.is_a("number") and word.value in self.figures)

    def _stray_phrase(self, clause: Clause, at: int) -> Stray | None:
        """Words that add a term, or take one away, with no name or figure."""
        word, steps = clause[at], {step.target for step in self.terms.steps}
        if word.is_a("due"):
            return Stray("deadline_differs", word.text, bool(self.counts))
        if (
            word.is_a("clauses")
            or (word.is_a("leisure") and self.terms.deadline_minutes)
            or (word.is_a("choice") and self.counts and not self.terms.reward_choices)
            or (word.is_a("waiver") and any(each.names & steps for each in _around(clause, at)))
        ):
            return Stray("not_in_terms", word.text, True)
        if not word.is_a("extra") or word.text in self.sorts:
            return None
        return Stray("not_in_terms", word.text, at > 0 and clause[at - 1].value > _FEW)

    def _stray_name(self, clause: Clause, at: int) -> Stray | None:
        word = clause[at]
        if word.names & self.names or any(map(self._is_on_the_way, word.names)):
            return None
        if word.is_a("difficulty"):  # most are everyday words too
            is_meant = _has(_around(clause, at, 1), "level") or _has(clause, "stage")
            return Stray("not_in_terms", word.text, is_meant) if self.levels else None
        # An item's full name is seldom said by chance, as "boots" and "gold" are.
        return Stray("not_in_terms", word.text, word.is_a("full name"))

    def _is_on_the_way(self, name: str) -> bool:
        """A stage or a seller that has what is asked for, or a foe met in a stage that is."""
        stages, asked = self.world.stages, {step.target for step in self.terms.steps}
        if stage := stages.get(name):
            return bool(asked & {*stage.targets, *(line.item_name for line in stage.loot)})
        if (npc := self.world.npcs.get(name)) and not asked.isdisjoint(npc.shop):
            return True
        return any(name in stages[target].targets for target in asked if target in stages)

    def _stray_figure(self, clause: Clause, at: int) -> Stray | None:
        word, after = clause[at], clause[at + 1 :]
        unit = after[0] if after else Word("")
        if word.is_a("spans") or unit.is_a("minutes"):
            minutes = word.value * (1 if word.is_a("spans") else unit.value)
            limit = self.terms.deadline_minutes
            is_meant = bool(limit) or _has(clause[:at][-2:], "present")  # "you have two days"
            return None if minutes == limit else Stray("deadline_differs", word.text, is_meant)
        value, counted = word.value, list(_counted_by(clause, at))
        if unit.is_coin:
            value = _in_gold(clause)
        allowed = {
            n for thing in counted for name in thing.names for n in self.counts.get(name, ())
        }
        is_money = any(self._is_money(thing) for thing in counted)
        is_one = value == 1 and not word.text.isdigit()
        if (is_one and (is_money or not allowed)) or (word.text[0] in "百千万" and not counted):
            return None  # "one" is as often an article or a pronoun, and 千万 an idiom
        is_rate = _has(after[: 1 + is_money], "rate") or _has(clause[:at], "each")
        if is_rate and (is_money or value > _FEW):
            pay = allowed if is_money else self.counts.get(self.world.gold.name, set())
            is_true = any(
                value * s.count in pay for s in self.terms.steps if s.target in self.counts
            )
        else:
            is_true = value in (allowed if counted else self.figures)
        is_bare = len(clause) <= 2 or unit.is_a("present")  # "Six will do."
        is_much = bool(allowed) or is_money or value > _FEW or is_bare
        is_weighty = bool(allowed) and _has(after, "present") if is_one else is_much
        return None if is_true else Stray("count_differs", word.text, is_weighty)

    def is_sum(self, clause: Clause, at: int) -> bool:
        return clause[at].is_a("number") and any(map(self._is_money, _counted_by(clause, at)))

    def _is_money(self, word: Word) -> bool:
        return any(item.name in word.names for item in self.world.currencies.values())


def _counted_by(clause: Clause, at: int) -> Iterator[Word]:
    """The names on either side that a number may count: 金币5000经验值2000 is read both ways."""
    for word in clause[at + 1 : at + 2 + _NEAR]:
        if word.is_a("item", "target"):
            yield word
        if word.senses and not word.is_a("rate"):
            break
    for word in reversed(clause[max(0, at - 1 - _NEAR) : at]):
        if word.is_a("item", "target"):
            yield word
        if word.senses or (word.text.isalpha() and word.text != "x" and word.text < "\u2e80"):
            break


def _in_gold(clause: Clause) -> Fraction | int:
    """The worth of all the coins in a clause, such as 22 gp 9 sp."""
    pairs = pairwise(clause)
    return sum(n.value * coin.value for n, coin in pairs if n.is_a("number") and coin.is_coin)


def _around(clause: Clause, at: int, reach: int = _NEAR + 1) -> Clause:
    return clause[max(0, at - reach) : at + 1 + reach]
