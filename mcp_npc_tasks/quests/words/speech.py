"""Terms and names as a person says them. This is the one place where an offer is worded."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from zlib import crc32

from mcp_npc_tasks.language import Said
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.clear import CLEAR, difficulty_label
from mcp_npc_tasks.steps.items import sources_of
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.model import ItemLine, World, per_world
from mcp_npc_tasks.world.names import told_apart
from mcp_npc_tasks.world.ruleset.model import MINUTES_A_DAY
from mcp_npc_tasks.world.step import Step, phrase
from mcp_npc_tasks.world.wants import shipped_wants

_PAYS = (
    Said("If you {work}, I'll pay you {pay}."),
    Said("{work}, and there's {pay} in it for you."),
    Said("If you can {work}, you'll get {pay} for your trouble."),
    Said("I'll pay you {pay}."),
    Said("There's {pay} in it for you."),
    Said("You'll get {pay} for your trouble."),
)
_FIGURES = Said("one two three four five six seven eight nine ten eleven twelve")
# Where a journal's word for a step is not what a person would say.
_DEEDS = {"defeat": Said("take down {target}"), "search": Said("make a search of {target}")}
_HAS_ARTICLE = re.compile(r"(?i)(the|an?) |.*\d")
# English, by a name's last word: what is measured and not counted, then the plurals.
_MEASURES = {
    "sacks": "flour|grain|wheat|rice|salt|sugar|sand|coal|wool|pepper|powder|dust",
    "lengths": r"\w*wood|timber|lumber|rope|\w*cloth|silk|linen|wire|twine",
    "pieces": "ore|iron|steel|copper|brass|silver|glass|coral|leather|meat|cheese|chalk|soap|clay",
    "flasks": r"oil|water|ale|wine|rum|milk|honey|ink|acid|fire|perfume|\w*venom|antitoxin",
    "loaves": "bread",
}
_PLURALS = (
    (r"(?i)(folk|fish|sheep|deer|elk|dead|kin|armou?r|mail|[^osu]s)$", r"\1"),
    (r"(?i)(fung|cact|pegas|cub)us$", r"\1i"),
    (r"(?i)(?<!hu)(?<!sha)(?<!cai)(m)an$", r"\1en"),
    (r"(?i)(wol|el|dwar|thie)f$", r"\1ves"),
    (r"(?i)([lm])ouse$", r"\1ice"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(s|x|z|ch|sh)$", r"\1es"),
)


@per_world
def plain_name(world: World, name: str) -> str:
    """In the language of replies, without an id or a catalogue's way of writing."""
    tables = (world.items, world.targets, world.stages, world.npcs)
    id = next((own.id for table in tables if (own := table.get(name))), "")
    plain = world.translated(name).removesuffix(told_apart("", id))
    if not id or not _is_english(world) or name in world.npcs or name in world.stages:
        return plain
    # An imported table's "Crossbow, light" or "Wererat, Rat Form", and its "Oil (flask)".
    head, _, rest = re.sub(r" \(.*\)$", "", plain).partition(", ")
    return f"{rest} {head}" if rest and name in world.items else head


def _is_english(world: World) -> bool:
    return world.is_in_own_language and world.language.base == "en"


@per_world
def _is_common(world: World, name: str) -> bool:
    """Whether it is an English name for a kind of thing, and not for one thing alone."""
    if not _is_english(world) or name in world.npcs or name in world.stages:
        return False
    if item := world.items.get(name):
        return item.max_count > 1 or ("sold", name) in sources_of(world)
    if target := world.targets.get(name):
        return world.most_deeds(target) > 1
    wants = (*world.wants.own.values(), *shipped_wants().values())
    return any(want.quest_object == name for want in wants)


def _noun(world: World, name: str) -> str:
    """A common name loses its capitals, but for those of an owner or an NPC."""
    plain = plain_name(world, name)
    if not _is_common(world, name):
        return plain
    return re.sub(r"\b[A-Z][a-z]+\b(?!['’]s)", lambda x: _lowered(world, x[0]), plain)


@per_world
def _lowered(world: World, word: str) -> str:
    return word if any(word in name.split() for name in world.npcs) else word.lower()


def _supplied(world: World, form: str | None) -> str | None:
    """A pack's own form of a name, if there is one in the language of replies."""
    untranslated = form if world.is_in_own_language else None
    return form and (world.language.content.get(form) or untranslated)


@per_world
def spoken(world: World, name: str, slot: str) -> str:
    """A name as it stands in a sentence. A target of which there are many is in the plural.

    Only English forms are guessed. In another language a name stays as it is, unless the pack
    supplies the form."""
    plain, target, item = _noun(world, name), world.targets.get(name), world.items.get(name)
    if slot in ("target", "foe") and target and world.most_deeds(target) > 1:
        # Where nouns have no plural, the form that follows a number begins with its counter.
        return _measured(world, name)[1] if len(world.language.plurals) > 1 else plain
    if slot in ("item", "loot") and not (item and item.max_count == 1 and _is_english(world)):
        return _measured(world, name)[1] if item and _is_english(world) else plain
    if own := _supplied(world, world.wants.spoken.get(name)):
        return own
    if item and _is_common(world, name):
        measure, many = _measured(world, name)
        article = "an" if plain[0] in "aeiou" else "a"
        return f"some {many}" if measure or many == plain else f"{article} {plain}"
    first, *rest = plain.split() or [""]
    is_owned = first.endswith("'s") and world.npcs.find(first[:-2])
    is_thing = (rest or slot == "object") and name not in world.npcs and not is_owned
    needs_article = _is_english(world) and is_thing and not _HAS_ARTICLE.match(plain)
    return f"the {plain}" if needs_article else plain


def _plural(world: World, name: str) -> str | None:
    """The form that follows a number, if the pack supplies one or it can be guessed."""
    if (own := _supplied(world, world.wants.plurals.get(name))) or not _is_english(world):
        return own
    head, *rest = re.split("(?= of )", plain := _noun(world, name), maxsplit=1)
    for measure, stuff in _MEASURES.items() if name in world.items else ():
        if re.search(rf"(?i)\b({stuff})$", head):
            return f"{measure} of {plain}"
    forms = (re.sub(end, new, head) for end, new in _PLURALS if re.search(end, head))
    return "".join([next(forms, f"{head}s"), *rest])


def _measured(world: World, name: str) -> tuple[str, str]:
    """What it is counted in, if anything, and its name in numbers: "sacks" and "flour"."""
    plain, plural = _noun(world, name), _plural(world, name) or ""
    measure, _, rest = plural.partition(" of ")
    if rest and " of " not in plain:
        return measure, rest
    return (
        (plural[: -len(plain)].strip(), plain) if plural.endswith(plain) else ("", plural or plain)
    )


def capitalised(text: str) -> str:
    """With a capital where a name that has none begins a sentence, and no article twice."""
    text = re.sub(r"(?<=\b[Tt]he )(an?|some|the) |\b[Ss]ome (?=(an?|some|the) )", "", text)
    return re.sub(r"(^|[.!?] )\w", lambda start: start[0].upper(), text)


def goods_in_words(world: World, lines: Iterable[ItemLine]) -> str:
    return _joined(world, [_goods(world, x.item_name, x.count) for x in lines], "standard")


def _joined(world: World, parts: Sequence[str], style: str) -> str:
    patterns = world.language.locale.list_patterns[style]
    if len(parts) < 2:
        return "".join(parts)
    last: str = patterns["2" if len(parts) == 2 else "end"]
    return last.format(world.listed(parts[:-1]), parts[-1])


def _goods(world: World, name: str, count: int) -> str:
    item, say = world.items.get(name), world.say
    if name == world.gold.name and world.coins:
        return world.money(count).replace(" ", world.language.gap)
    if item and item.is_currency:
        return say("{count:,} {currency}", count=count, currency=plain_name(world, name))
    plain, plural = _noun(world, name), _plural(world, name)
    if count == 1:
        return spoken(world, name, "object")
    if plural:
        return say("{count:,} {things}", count=count, things=plural)
    return say("{count:,} lot of {item}", "{count:,} lots of {item}", count=count, item=plain)


def _step(world: World, terms: Terms, step: Step, reason: str = "") -> str:
    """What is to be done. Of a step that the reason has named, only what it left out."""
    say, noun, giver = world.say, kind_of(step.action).noun, world.npcs.get(terms.get_npc)
    name, is_told = spoken(world, step.target, noun), _names(world, reason, step.target, noun)
    if step.action == CLEAR.action and (stage := world.stages.get(step.target)):
        is_hard = step.difficulty not in (None, min(stage.levels, key=world.difficulties.rank))
        is_bout = giver and giver.spar_stage == stage.name
        words = say(
            Said("beat me at {stage}") if is_bout else Said("clear out {stage}"), stage=name
        )
        if is_told and not is_bout:
            is_all = len(terms.steps) == 1 and not terms.quest_object
            words = say("get through it") if is_hard else say("clear the place out") * is_all
        way = Said("{step} the hard way") if reason else Said("{step} the {difficulty} way")
        return say(way, step=words, difficulty=difficulty_label(world, step)) if is_hard else words
    if is_told:
        item, measure = world.items.get(step.target), _measured(world, step.target)[0]
        if step.count == 1 and not (item and item.max_count > 1):
            return ""
        figure = dict(enumerate(say(_FIGURES).split(), 1)).get(step.count, step.count)
        words = Said("{count:,} {things}") if measure else Said("{count:,} of them")
        name = say(words, count=figure, things=measure)
        if step.count == 1 and _is_english(world):
            name = "some" if measure else "one"
    elif noun == "item":
        name = _goods(world, step.target, step.count)
    elif noun == "target" and (own := world.targets.get(step.target)) and world.most_deeds(own) > 1:
        name = say("one of the {targets}", "{count:,} {targets}", count=step.count, targets=name)
        if step.count > 1 and (plural := _plural(world, step.target)):
            name = say("{count:,} {things}", count=step.count, things=plural)
    if noun != "item":
        return say(_DEEDS.get(step.action) or phrase(step.action), target=name)
    if terms.finish_npc != terms.get_npc:
        return say("get hold of {goods}", goods=name)
    is_kept = not kind_of(step.action).consumes(step)
    return say(Said("show me {goods}") if is_kept else Said("bring me {goods}"), goods=name)


def _names(world: World, reason: str, name: str, slot: str) -> bool:
    if not reason:
        return False
    forms = "|".join(map(re.escape, [_noun(world, name), spoken(world, name, slot)]))
    return bool(re.search(rf"(?i)(?<![a-z])({forms})(?![a-z])", reason))


def _exact(world: World, steps: Iterable[Step]) -> tuple[Step, ...]:
    """From steps as a reply shows them."""
    shown = (replace(x, difficulty=world.difficulties.find(x.difficulty or "")) for x in steps)
    return tuple(kind_of(step.action).resolved(world, step) for step in shown)


def steps_in_words(world: World, steps: Iterable[Step]) -> str:
    """Steps as a reply shows them, in a phrase that anyone could say."""
    anyone = Terms("", finish_npc="another")
    return _in_turn(world, [_step(world, anyone, x) for x in _exact(world, steps)], False)


def _work(world: World, terms: Terms, reason: str) -> str:
    say, thing, steps = world.say, terms.quest_object, terms.steps
    receiver, is_mine = plain_name(world, terms.finish_npc), terms.finish_npc == terms.get_npc
    if not is_mine and steps[-1:] == (Step(TALK.action, terms.finish_npc),):
        steps = steps[:-1]
    parts = [_step(world, terms, step, reason) for step in steps]
    is_told = reason and (is_mine or _names(world, reason, terms.finish_npc, "npc"))
    if thing and not is_told:
        errand = Said("bring {thing} back to me") if is_mine else Said("take {thing} to {npc}")
        name = spoken(world, thing.name, "object")
        is_in_hand = not thing.found_at and _is_common(world, thing.name)
        name = re.sub("^the ", "this ", name) if is_in_hand else name
        parts.append(say(errand, thing=name, npc=receiver))
    elif not (is_mine or is_told):
        parts.append(say("go and see {npc}", npc=receiver))
    parts = parts or [say("stay and talk with me a while") * (is_mine or not is_told)]
    return _in_turn(world, [*filter(None, parts)] or [""], terms.in_order)


def _in_turn(world: World, steps: Sequence[str], in_order: bool) -> str:
    both = Said("{step}, then {next}") if in_order else Said("{step} and {next}")
    return reduce(lambda step, next: world.say(both, step=step, next=next), steps)


def _within(world: World, work: str, minutes: int) -> str:
    say, days, hours = world.say, minutes / MINUTES_A_DAY, minutes / 60
    if days.is_integer():
        time = say("{count} day", "{count} days", count=int(days))
    elif hours.is_integer():
        time = say("{count} hour", "{count} hours", count=int(hours))
    else:
        time = say("{count} minute", "{count} minutes", count=minutes)
    return say("{work} within {time}", work=work, time=time)


def terms_in_words(
    world: World, terms: Terms, choices: Sequence[Iterable[ItemLine]], reason: str = ""
) -> str:
    """The work, the time and the pay as one bargain. After a reason, only what that left out."""
    say, work = world.say, _work(world, terms, reason)
    if terms.deadline_minutes:
        work = _within(world, work or say("get it done"), terms.deadline_minutes)
    # Nobody hands over experience, so in talk it is named only when it is all the pay.
    paid = [x for x in terms.rewards if not (reason and x.item_name == world.xp.name)]
    goods = [_pay(world, line, reason) for line in paid or terms.rewards]
    each = (
        _joined(world, [_pay(world, x, reason, True) for x in own], "standard") for own in choices
    )
    if options := _joined(world, [*each], "or"):
        goods.append(say("your pick of {goods}", goods=options))
    pays = world.wants.person(terms.get_npc).pays
    own = [x for x in pays if world.is_in_own_language or x in world.language.own]
    fitting = [x for x in own if ("{work}" in x) == bool(work)] or (work and own)
    fitting = fitting or [x for x in _PAYS if ("{work}" in x) == bool(work)]
    # A choice of goods can only end a sentence.
    fitting = [x for x in fitting if not options or "{pay}" in x[-6:]] or fitting
    bargain = fitting[crc32((reason + work).encode()) % len(fitting)]
    if not goods:
        bargain = Said("I can't promise you anything for it.")
    said = [say("{work}.", work=work)] * (bool(work) and "{work}" not in bargain)
    said.append(say(bargain, work=work, pay=_joined(world, goods, "standard")))
    return capitalised(world.language.gap.join(said))


def _pay(world: World, line: ItemLine, reason: str, is_option: bool = False) -> str:
    """After a reason, a sum is said in one coin, by its last name, and an option has no count."""
    name, count = line.item_name, line.count
    coins = [(worth, coin) for coin, worth in world.coins.items() if not count % worth]
    if reason and name == world.gold.name and coins:
        worth, coin = max(reversed(coins), key=lambda each: each[0])
        coin = coin.removesuffix("s") if count == worth and _is_english(world) else coin
        return world.say("{count:,} {things}", count=count // worth, things=coin)
    if reason and is_option:
        return spoken(world, name, "item" if count > 1 else "object").removeprefix("some ")
    return _goods(world, name, count)


def pitch(world: World, shown: Terms, reason: str) -> str:
    """What follows the reason for an offer, from terms as a reply shows them."""
    terms = replace(shown, steps=_exact(world, shown.steps))
    return terms_in_words(world, terms, [[line] for line in terms.reward_choices], reason)
