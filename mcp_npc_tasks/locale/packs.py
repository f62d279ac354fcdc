"""All that there is to translate in a world: our sentences for players, and its own words."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass

from mcp_npc_tasks.language import NAME, TEXT, Language, shipped
from mcp_npc_tasks.locale.sources import Sentence, sentences, want_place
from mcp_npc_tasks.readers.lines import read_lines
from mcp_npc_tasks.world.conditions import Condition
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.step import phrase

# The fields, anywhere in a world, that a player may read.
_NAMES = {"name", "area", "faction", "titles", "names"}
_TEXTS = {"description", "persona", "text", "openings", "goals", "title", "brief", "label"}
_TEXTS |= {"offer", "reminder", "declined", "says", "absent", "why", "thanks", "aim"}
_PARTS = ["items", "stages", "npcs", "targets", "chapters", "story", "written", "guilds", "ruleset"]


def own_sentences(world: World) -> Iterator[Sentence]:
    yield Sentence(NAME + world.name, "The name of the game.")
    yield from _within(world.description, "description", "the game")
    for part in _PARTS:
        yield from _within(getattr(world, part), part, part)
    for (npc, moment), variants in read_lines(world).items():
        texts = [line.source(world) for line, _ in variants]
        yield from _within(texts, "text", f"{npc}'s line for {moment}")
    for id, want in world.wants.own.items():
        yield from (Sentence(text, want_place(id)) for text in want.texts)
    for npc, person in world.wants.people.items():
        yield from (Sentence(text, f"How {npc} puts an offer.") for text in person.pays)
    yield from _within(world.wants.people, "people", "an NPC")
    for name, form in (*world.wants.spoken.items(), *world.wants.plurals.items()):
        yield Sentence(TEXT + form, f"{name}, as it is said in a sentence or after a number.")
    for key in world.enabled_types:
        own = world.settings.task_types[key]
        for pattern in filter(None, (own.title, own.quest_object)):
            yield Sentence(world.either(*pattern), f"In a quest of the type {key}.")
    levels = [world.affinity_label(level.start) for level in world.settings.affinity.levels]
    worded = {forms[0] for forms in shipped("player", world.language.base).values()}
    for label in sorted({*world.labels, *levels} - worded | {*world.coins}):
        yield Sentence(NAME + label, "A type of quest, a difficulty, a coin or a level of regard.")
    for action in world.actions:
        yield Sentence(phrase(action), "A step of a quest.")


def _within(value: object, key: str, owner: str) -> Iterator[Sentence]:
    if isinstance(value, str):
        if value and key in _NAMES | _TEXTS:
            yield Sentence((NAME if key in _NAMES else TEXT) + value, f"{key}, of {owner}.")
    elif isinstance(value, Condition):
        return
    elif is_dataclass(value):
        name = next(filter(None, (getattr(value, k, "") for k in ("name", "title", "id"))), owner)
        for each in fields(value):
            inner = getattr(value, each.name)
            yield from _within(inner, each.name, owner if inner is name else name)
    elif isinstance(value, Iterable):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _within(inner, key, owner)


def to_translate(world: World, language: Language) -> list[Sentence]:
    ours = (each for each in sentences() if each.domain == "player")
    return [*ours, *own_sentences(world.speaking(language))]


def coverage(world: World, language: Language) -> str:
    """How much of it is translated, in words."""
    spoken = world.speaking(language)
    done = {*spoken.language.own, *shipped("player", language.base)}
    ours = {each.english for each in sentences() if each.domain == "player"}
    own = {each.english for each in own_sentences(spoken)} - ours
    done |= ours if language.base == "en" else set()
    done |= own if language.base == world.content_language.base else set()
    return (
        f"{language}: {len(ours & done):,} of the server's {len(ours):,} sentences, "
        f"and {len(own & done):,} of the world's {len(own):,} names and texts."
    )
