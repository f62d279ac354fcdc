"""Whether what is said keeps to a quest's terms. docs/quests.md explains the rule.

A figure, a name or a condition that the terms do not hold is a stray. It is refused where it is
claimed, and only a language's word lists can show that it is not.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words.claims import DEALS, HORIZON, NEAR, Spot, has, up_to
from mcp_npc_tasks.quests.words.reading import Lexicon, Word, lexicon_of, meaning
from mcp_npc_tasks.quests.words.wordlists import lists_of
from mcp_npc_tasks.world.model import World, per_world

RULE = Told("Promise and ask only the terms. Use no other figure, item, stage, foe or difficulty.")
_FEW = 100  # a number up to this with no name beside it is seldom money
_COUNTED = ("item", "money", "target")
_NAMED = frozenset({*_COUNTED, "stage", "npc", "difficulty", "levels"})
_JUDGED = ("number", "spans", "times", "forfeit", "waiver", "topics", "extra", "chores")
_LEADS = frozenset({"vow", "gives", "link", "will", "yours"})


class Stray(NamedTuple):
    """A figure, a name or a condition that the terms do not hold."""

    code: str
    written: str

    def violation(self, world: World, field: str) -> Violation:
        is_own = (field, self.code) == ("description", "count_differs")
        code = "description_count_differs" if is_own else self.code
        said = world.tell('It says "{written}", which the terms do not.', written=self.written)
        return Violation(code, field, said, world.tell(RULE))


def agrees(world: World, text: str, terms: Terms | None = None, language: str = "") -> bool:
    """Whether a text keeps to the terms. With none, it may promise and demand nothing."""
    return not strays(world, text, terms, language)


def strays(
    world: World, text: str, terms: Terms | None, language: str = "", *, is_label: bool = False
) -> list[Stray]:
    """The strays that are more than colour. `language` is a tag, by default the world's.

    A label, such as a title, is read as the server's word, so less in it passes for colour.
    """
    agreed = _agreed(world, terms or Terms(""), language or world.language)
    if terms and terms.source:  # the world's own words, which a model is told to say
        text = text.replace(terms.source.reason, " ").replace(terms.source.thanks or " ", " ")
    return list(_Check(agreed, text, is_label).strays())


def names_in(world: World, text: str) -> set[str]:
    """The names of the world that a text mentions."""
    sentences = lexicon_of(world, world.language).read(text)
    return {name for sentence in sentences for word in sentence for name in word.names}


def named_in(terms: Terms) -> set[str]:
    """Everything that the terms ask for or promise."""
    names = {line.item_name for line in (*terms.rewards, *terms.reward_choices)}
    names |= {step.target for step in terms.steps}
    return names | ({terms.quest_object.name} if terms.quest_object else set())


class _Agreed:
    """The names and figures that one set of terms holds."""

    def __init__(self, world: World, terms: Terms, language: str) -> None:
        self.world, self.terms, self.is_listed = world, terms, bool(lists_of(language))
        counted = [s for s in terms.steps if s.target in world.items or s.target in world.targets]
        lines = [(line.item_name, line.count) for line in (*terms.rewards, *terms.reward_choices)]
        self.counts: dict[str, set[int]] = defaultdict(set)
        for name, count in lines + [(step.target, step.count) for step in counted]:
            self.counts[name].add(count)
        if thing := terms.quest_object:
            self.counts[thing.name].add(1)
        self.asked = {step.target for step in terms.steps}
        self.tallies = {step.count for step in counted}
        self.pay = self.counts.get(world.gold.name, set())
        self.figures = {count for counts in self.counts.values() for count in counts}
        self.levels = {world.difficulties.label(s.difficulty) for s in terms.steps if s.difficulty}
        wares = [item for name in self.counts if (item := world.items.get(name))]
        self.sorts = {x for item in wares for x in (item.kind, *item.tags)}
        self.sorts |= {step.action for step in terms.steps}  # words that are true of the terms
        self.names = named_in(terms) | {terms.get_npc, terms.finish_npc} | self.levels
        untrue = {
            "leisure": terms.deadline_minutes,
            "choice": self.counts and not terms.reward_choices,
            "return": terms.finish_npc not in ("", terms.get_npc),
        }
        self.untrue = {"clauses", *filter(untrue.get, untrue)}  # the lists that contradict them
        self.suspects = {*_NAMED, *_JUDGED, *self.untrue}
        self.suspects -= set() if self.levels or self.is_listed else {"difficulty"}
        self.lexicon = Lexicon(language, self._spellings(), lexicon_of(world, language))

    def _spellings(self) -> Iterator[Word]:
        """People drop the id that tells namesakes apart, and say "eight crabs" of Giant Crabs."""
        world, thing = self.world, self.terms.quest_object
        for name in named_in(self.terms):
            plain = name.partition(" (")[0]
            last = plain.rpartition(" ")[2]
            is_a_name = last in world.items or last in world.stages or last in world.targets
            for spelling in {name, plain, last if last.isalpha() and not is_a_name else name}:
                yield meaning(spelling, "item" if name in self.counts else "stage", name)
                if thing and name == thing.name:
                    yield meaning(spelling, "parcel")

    def holds(self, words: Iterable[Word]) -> bool:
        """Whether any of the words is a name or a figure of the terms."""
        return any(x.names & self.names or x.value in self.figures for x in words)

    def is_on_the_way(self, name: str) -> bool:
        """A stage or a seller that has what is asked for, or a foe met in a stage that is."""
        stages, asked = self.world.stages, self.asked
        if stage := stages.get(name):
            return bool(asked & {*stage.targets, *(line.item_name for line in stage.loot)})
        if (npc := self.world.npcs.get(name)) and not asked.isdisjoint(npc.shop):
            return True
        return any(name in stages[target].targets for target in asked if target in stages)


_agreed = per_world(_Agreed)


class _Check:
    """One text against one set of terms. Each `_is_…` says whether a stray reads as a term."""

    def __init__(self, agreed: _Agreed, text: str, is_label: bool) -> None:
        self.agreed, self.terms, self.is_label = agreed, agreed.terms, is_label
        self.sentences = agreed.lexicon.read(text)

    def strays(self) -> Iterator[Stray]:
        suspects, names = self.agreed.suspects, self.agreed.names
        for words in self.sentences:
            listed = [(n, x.kinds) for n, x in enumerate(words) if x.kinds and not x.names & names]
            places = [n for n, kinds in listed if not kinds.isdisjoint(suspects)]
            found = [Stray(code, words[n].text) for n in places if (code := self._fault(words, n))]
            leads = [n for n, kinds in listed if not (found or kinds.isdisjoint(_LEADS))]
            phrases = [phrase for n in leads if (phrase := self._unnamed(words, n))]
            yield from [Stray("not_in_terms", phrases[0])] if phrases else found

    @cached_property
    def _stated(self) -> set[Fraction | int]:
        """Once a text has given the true figure, another of its kind misleads less."""
        return {_minutes(s, at) or x.value for s in self.sentences for at, x in enumerate(s)}

    def _fault(self, sentence: list[Word], at: int) -> str | None:
        word, agreed = sentence[at], self.agreed
        if word.text in agreed.sorts or "idioms" in word.kinds:
            return None
        if any(map(agreed.is_on_the_way, word.names)) and not has(sentence[at : at + 2], "also"):
            return None
        if (minutes := _minutes(sentence, at)) or "times" in word.kinds:
            if minutes == self.terms.deadline_minutes > 0:
                return None
            code, is_term = "deadline_differs", self._is_time(spot := Spot(sentence, at), minutes)
        elif "number" in word.kinds:
            if not (truth := self._truth(sentence, at)):
                return None
            if self.is_label and word.value > 1 and all(truth[:2]) and not truth[2] & self._stated:
                return "count_differs"  # it would be the only sum on the card
            code, is_term = "count_differs", self._is_figure(spot := Spot(sentence, at), *truth)
        else:
            judge = self._is_name if word.kinds & _NAMED else self._is_condition
            code, is_term = "not_in_terms", judge(spot := Spot(sentence, at))
        return code if (is_term and not spot.is_aside()) or not agreed.is_listed else None

    def _truth(self, sentence: list[Word], at: int) -> tuple[bool, bool, set[int]] | None:
        """Of a false number: whether it counts a name, whether it is a sum, and what is true."""
        agreed, value = self.agreed, sentence[at].value
        before, after = sentence[max(0, at - 8) : at][::-1], sentence[at + 1 : at + 2 + NEAR]
        counted = _counted(before, after)
        true = {n for each in counted for name in each.names for n in agreed.counts.get(name, ())}
        if after and after[0].names and after[0].value:  # unlike coins are one sum: 22 gp 9 sp
            pairs = pairwise(sentence[max(0, at - HORIZON) : at + HORIZON])
            others = (n.value * x.value for n, x in pairs if x.names and x.value != after[0].value)
            value = value * after[0].value + sum(others)
        value = 1 if sentence[at].text == "pair of" and 1 in true else value  # of boots
        is_money = has(counted, "money")
        is_sum = is_money or (value > _FEW and not counted)
        is_rate = has(after[: 1 + is_money], "rate") or has(up_to(before, "pause"), "each")
        if is_sum and is_rate and agreed.tallies:
            is_true = any(value * tally in (true or agreed.pay) for tally in agreed.tallies)
            return None if is_true else (True, True, set())
        if value in (true if true or is_money else {*agreed.figures, self.terms.deadline_minutes}):
            return (True, True, set()) if is_sum and has(after[:1], "extra") else None  # in silver
        return bool(counted), is_sum, true or (agreed.pay if is_sum else set())

    def _is_figure(self, spot: Spot, is_named: bool, is_sum: bool, true: set[int]) -> bool:
        word, tallies, sentence = spot.word, self.agreed.tallies, spot.sentence
        if word.text[0] in "百千万" and not is_named:  # 万一 is an idiom
            return False
        if word.value == 1 and not word.text.isdigit():  # as often an article or a pronoun
            return bool(true) and not is_sum and has(spot.clause, "enough", "money")
        if not (is_named or is_sum) and tallies & self._stated:
            return has(spot.after[:1], "extra", "measure") and has(sentence, "money", "gives")
        if spot.is_dealt(NEAR if is_sum or is_named else 1):
            return True
        if true & self._stated and word.value not in self.agreed.figures:
            return is_sum and has(sentence, "present", *DEALS) and not has(sentence, "story")
        if not self.agreed.counts and has(spot.clause, "item"):  # a price in a shop
            return False
        is_tally = has(spot.after[:1], "units", "extra") or has(spot.after[:NEAR], "enough")
        return bool(is_sum or true or (tallies and is_tally)) and self._is_ours(spot, True)

    def _is_time(self, spot: Spot, minutes: Fraction | int) -> bool:
        agreed, limit, before = self.agreed, self.terms.deadline_minutes, spot.before
        is_due = has(before[: NEAR + 2], "until") or has([spot.word, *spot.right[:NEAR]], "ere")
        if not (minutes or is_due) or (has(before, "npc") and not agreed.holds(before)):
            return False
        is_set = spot.is_dealt(HORIZON) or has(before[: NEAR + 2 if is_due else 2], "limit")
        if limit and limit in self._stated:
            return is_due and is_set
        is_terse = len(spot.clause) < 2 + self.is_label
        may_bind = limit or (agreed.counts and (is_due or (is_terse and self.is_label)))
        return is_set or (bool(may_bind) and self._is_ours(spot, is_terse or self.is_label))

    def _is_ours(self, spot: Spot, is_terse: bool) -> bool:
        """Whether its sentence is about the quest."""
        is_deal = has(spot.sentence, "forfeit", *DEALS) or self.agreed.holds(spot.sentence)
        return (is_terse or is_deal) and not spot.is_told()

    def _is_name(self, spot: Spot) -> bool:
        agreed, word, before, after = self.agreed, spot.word, spot.before, spot.after
        if word.is_a("difficulty", "levels"):  # most are everyday words too
            is_last = not after or after[0].is_a("link", "apart", "until")
            is_set = has(after[:1], "level") or (is_last and has(before[:2], "on", "level"))
            is_alone = word.names and agreed.levels and (self.is_label or not spot.clause)
            is_corrected = any(each.names & agreed.levels for each in spot.sentence)
            return is_set or bool(is_alone and not is_corrected)
        if word.is_a("npc"):
            is_sent = has(before[:1], "to") and (has(before, *DEALS) or agreed.holds(before))
            is_party = has(before[:1], *DEALS) or has(after[:2], "gives")
            return bool(agreed.counts) and (is_sent or is_party or has(spot.clause, "parcel"))
        # An item's full name is seldom said by chance, as "boots" and "gold" are.
        is_meant = word.is_a("full name") and self._is_ours(spot, len(spot.clause) <= NEAR)
        return (is_meant or spot.is_dealt()) and not has(before[:1], "owned")

    def _is_condition(self, spot: Spot) -> bool:
        """Words that add a term, or take one away, with no name or figure."""
        agreed, kinds, sentence = self.agreed, spot.word.kinds, spot.sentence
        if "forfeit" in kinds:  # it is true of what the terms ask for
            is_late = self.terms.deadline_minutes and has(sentence, "late", "minutes", "spans")
            return not (is_late or has(sentence, "unless") or agreed.holds(sentence))
        if kinds & {"extra", "chores"} and agreed.holds(up_to(spot.after[:NEAR], "link", "apart")):
            return False  # "sacks of flour", "mend the sluice"
        near = spot.before[: NEAR + 1] + spot.after[: NEAR + 1]
        return bool(
            kinds & agreed.untrue
            or ("topics" in kinds and (has(sentence, "you") or self._is_ours(spot, False)))
            or ("waiver" in kinds and any(each.names & agreed.asked for each in near))
            or ("extra" in kinds and not has(spot.before[:1], "owned") and spot.is_dealt())
            or ("chores" in kinds and has(spot.before[:1], "link", *DEALS) and spot.is_dealt(0))
        )

    def _unnamed(self, sentence: list[Word], at: int) -> str:
        """What is vowed, handed over or listed beside the pay, unless the terms hold it."""
        word, agreed = sentence[at], self.agreed
        last = [x for x in sentence[max(0, at - 2) : at] if "pause" not in x.kinds][-1:]
        rest = up_to(sentence[at + 1 : at + HORIZON], "pause", "turn")
        if word.is_a("gives", "link") and has(rest[:1], "article", "number"):
            rest = up_to(rest, "link", "apart")
            is_term = (word.is_a("gives") or agreed.holds(last)) and not has(rest, "verb")
        elif word.is_a("yours") and word.is_a("you"):
            rest = up_to(sentence[max(0, at - 6) : at][::-1], "pause", "turn", "link")[::-1]
            # "This is yours" names no thing, as "this ring is yours" does.
            is_term = any(a.is_a("article") and not b.is_a("verb") for a, b in pairwise(rest))
        elif word.is_a("link"):
            is_term = agreed.holds(last) and (last[0].is_a("money") or last[0].value > _FEW)
        else:
            is_vow = word.is_a("vow") or has(last, "npc") or has(rest, "also")
            is_term = word.is_a("vow", "will") and is_vow and has([word, *rest], "you")
        if not (is_term and agreed.counts) or len(rest) < 2 or agreed.holds(rest):
            return ""
        is_idle = has(rest, "harmless", "idioms", "minutes", "story") or has(rest[:2], "denial")
        is_idle = is_idle or any(each.text in agreed.sorts for each in rest)
        is_idle = is_idle or Spot(sentence, at).mood in ("denial", "story")
        return "" if is_idle else (" " * word.text.isascii()).join(each.text for each in rest)


def _minutes(words: list[Word], at: int) -> Fraction | int:
    """The length of time that starts here, if one does."""
    word, unit = words[at], words[min(at + 1, len(words) - 1)]
    if "number" in word.kinds and "minutes" in unit.kinds:
        return word.value * unit.value
    return word.value if "spans" in word.kinds else 0


def _counted(before: list[Word], after: list[Word]) -> list[Word]:
    """The names on either side that a number may count: 金币5000经验值2000 is read both ways."""
    ends = ("number", "pause", "turn", "link", *DEALS)
    ahead = up_to(after, *ends, "rate", "apart", "verb")
    found = [word for word in ahead if word.is_a(*_COUNTED)][:1]
    for word in before[: NEAR + 1]:
        if word.is_a(*_COUNTED):
            return [*found, word]
        is_spelt = "a" <= word.text < "\u2e80" and word.text not in "x×"
        if is_spelt or (word.is_a(*ends) and word.text != "("):
            break
    return found
