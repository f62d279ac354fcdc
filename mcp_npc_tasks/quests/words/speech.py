"""Terms and names as a person says them. This is the one place where an offer is worded."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from zlib import crc32

from mcp_npc_tasks.language import Said
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.clear import CLEAR, difficulty_label
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.world.model import ItemLine, World, per_world
from mcp_npc_tasks.world.names import told_apart
from mcp_npc_tasks.world.step import Step, phrase

_PAYS = (
    Said("There's {pay} in it for you."),
    Said("I'll pay you {pay}."),
    Said("You'll get {pay} for your trouble."),
)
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
    (r"(?i)(folk|fish|sheep|deer|dead|kin|armou?r|mail|[^osu]s)$", r"\1"),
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
    return world.language.base == world.content_language.base == "en"


def _supplied(world: World, form: str | None) -> str | None:
    """A pack's own form of a name, if there is one in the language of replies."""
    is_native = world.language.base == world.content_language.base
    return form and (world.language.content.get(form) or (form if is_native else None))


@per_world
def spoken(world: World, name: str, slot: str) -> str:
    """A name as it stands in a sentence. A target of which there are many is in the plural.

    Only English forms are guessed. In another language a name stays as it is, unless the pack
    supplies the form."""
    plain, target, item = plain_name(world, name), world.targets.get(name), world.items.get(name)
    if slot in ("target", "foe") and target and world.most_deeds(target) > 1:
        # Where nouns have no plural, the form that follows a number begins with its counter.
        return (len(world.language.plurals) > 1 and _plural(world, name)) or plain
    if slot in ("item", "loot"):
        plural = _plural(world, name) if item and item.max_count > 1 and _is_english(world) else ""
        return plain if not plural or " of " in plural.removesuffix(plain) else plural
    if own := _supplied(world, world.wants.spoken.get(name)):
        return own
    first, *rest = plain.split() or [""]
    is_owned = first.endswith("'s") and world.npcs.find(first[:-2])
    is_common = (rest or slot == "object") and name not in world.npcs and not is_owned
    needs_article = _is_english(world) and is_common and not _HAS_ARTICLE.match(plain)
    return f"the {plain}" if needs_article else plain


def _plural(world: World, name: str) -> str | None:
    """The form that follows a number, if the pack supplies one or it can be guessed."""
    if (own := _supplied(world, world.wants.plurals.get(name))) or not _is_english(world):
        return own
    head, *rest = re.split("(?= of )", plain := plain_name(world, name), maxsplit=1)
    for measure, stuff in _MEASURES.items() if name in world.items else ():
        if re.search(rf"(?i)\b({stuff})$", head):
            return f"{measure} of {plain}"
    forms = (re.sub(end, new, head) for end, new in _PLURALS if re.search(end, head))
    return "".join([next(forms, f"{head}s"), *rest])


def capitalised(text: str) -> str:
    """With a capital where a name that has none begins a sentence."""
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
    plain, plural = plain_name(world, name), _plural(world, name)
    is_one_of_many = item and item.max_count > 1 and name not in world.wants.spoken
    if count == 1 and is_one_of_many and plural and _is_english(world):
        return f"{'some' if plural.endswith(plain) else 'one'} {plain}"
    if count == 1:
        return spoken(world, name, "object")
    if plural:
        return say("{count:,} {things}", count=count, things=plural)
    return say("{count:,} lot of {item}", "{count:,} lots of {item}", count=count, item=plain)


def _step(world: World, terms: Terms, step: Step) -> str:
    say, noun, giver = world.say, kind_of(step.action).noun, world.npcs.get(terms.get_npc)
    if noun == "item":
        goods = _goods(world, step.target, step.count)
        if terms.finish_npc != terms.get_npc:
            return say("get hold of {goods}", goods=goods)
        is_kept = not kind_of(step.action).consumes(step)
        return say(Said("show me {goods}") if is_kept else Said("bring me {goods}"), goods=goods)
    name = spoken(world, step.target, noun)
    if noun == "target" and (own := world.targets.get(step.target)) and world.most_deeds(own) > 1:
        name = say("one of the {targets}", "{count:,} {targets}", count=step.count, targets=name)
        if step.count > 1 and (plural := _plural(world, step.target)):
            name = say("{count:,} {things}", count=step.count, things=plural)
    if step.action != CLEAR.action or (stage := world.stages.get(step.target)) is None:
        return say(phrase(step.action), target=name)
    is_bout = giver and giver.spar_stage == stage.name
    words = say(Said("beat me at {stage}") if is_bout else Said("clear {stage}"), stage=name)
    if step.difficulty == min(stage.levels, key=world.difficulties.rank, default=None):
        return words
    return say(
        "{step} the hard way ({difficulty})", step=words, difficulty=difficulty_label(world, step)
    )


def steps_in_words(world: World, steps: Iterable[Step]) -> str:
    """Steps as a reply shows them, in a phrase that anyone could say."""
    anyone, find = Terms("", finish_npc="another"), world.difficulties.find
    shown = (replace(step, difficulty=find(step.difficulty or "")) for step in steps)
    exact = (kind_of(step.action).resolved(world, step) for step in shown)
    return _in_turn(world, [_step(world, anyone, step) for step in exact], False)


def _work(world: World, terms: Terms) -> str:
    say, thing, steps = world.say, terms.quest_object, terms.steps
    receiver, is_mine = plain_name(world, terms.finish_npc), terms.finish_npc == terms.get_npc
    if not is_mine and steps[-1:] == (Step(TALK.action, terms.finish_npc),):
        steps = steps[:-1]
    parts = [_step(world, terms, step) for step in steps]
    if thing:
        errand = Said("bring {thing} back to me") if is_mine else Said("take {thing} to {npc}")
        parts.append(say(errand, thing=spoken(world, thing.name, "object"), npc=receiver))
    elif not is_mine:
        parts.append(say("go and see {npc}", npc=receiver))
    if not parts:
        return say("Just stay and talk with me a while.")
    return say("{work}.", work=_in_turn(world, parts, terms.in_order))


def _in_turn(world: World, steps: Sequence[str], in_order: bool) -> str:
    both = Said("{step}, then {next}") if in_order else Said("{step} and {next}")
    return reduce(lambda step, next: world.say(both, step=step, next=next), steps)


def _time(world: World, minutes: int) -> str:
    days, hours = minutes / (24 * 60), minutes / 60
    if days.is_integer():
        return world.say("You have {count} day.", "You have {count} days.", count=int(days))
    if hours.is_integer():
        return world.say("You have {count} hour.", "You have {count} hours.", count=int(hours))
    return world.say("You have {count} minute.", "You have {count} minutes.", count=minutes)


def terms_in_words(world: World, terms: Terms, choices: Sequence[Iterable[ItemLine]]) -> str:
    """The work, the time and the pay, as the giver says them."""
    say, work, pay = world.say, _work(world, terms), goods_in_words(world, terms.rewards)
    said = [work, _time(world, terms.deadline_minutes) if terms.deadline_minutes else ""]
    options = _joined(world, [goods_in_words(world, option) for option in choices], "or")
    if pay:
        own = world.wants.person(terms.get_npc).pays
        is_sayable = world.language.base == world.content_language.base or own in world.language.own
        usual = _PAYS[crc32(work.encode()) % len(_PAYS)]
        said.append(say(own if own and is_sayable else usual, pay=pay))
    if options:
        picks = Said("And take your pick: {goods}.") if pay else Said("For pay, choose: {goods}.")
        said.append(say(picks, goods=options))
    elif not pay:
        said.append(say("I can't promise you anything for it."))
    return capitalised(world.language.gap.join(filter(None, said)))
