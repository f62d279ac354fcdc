"""The words that a draft already shows the player: its title, and its quest object."""

from collections.abc import Iterator
from dataclasses import replace

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.offers.available import unlike_any_item
from mcp_npc_tasks.quests.offers.proposal import working_title
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words.agreement import strays
from mcp_npc_tasks.quests.words.debris import visible, without_machinery
from mcp_npc_tasks.world.model import World


def text_violations(
    world: World, text: str, terms: Terms | None, field: str
) -> Iterator[Violation]:
    """What is wrong with any text that a player is to read."""
    if not text:
        return
    clean = without_machinery(text)
    if clean != visible(text):
        yield Violation(
            "debris",
            field,
            world.tell("It holds a model's thoughts, a placeholder or an escape such as \\n."),
            world.tell("Write only what the player is to read."),
        )
    found = strays(world, clean, terms, is_label="dialogue" not in field)
    yield from (stray.violation(world, field) for stray in found)


def title_violations(world: World, title: str, terms: Terms) -> Iterator[Violation]:
    if not visible(title):
        yield Violation(
            "empty_title",
            "title",
            world.tell("The title is empty."),
            world.tell("Name the quest in a few words."),
        )
    elif title != working_title(world, terms):  # the world's own wording is not the model's
        yield from text_violations(world, title, terms, "title")


def label_violations(world: World, terms: Terms) -> Iterator[Violation]:
    yield from title_violations(world, terms.title, terms)
    if thing := terms.quest_object:
        yield from _name_violations(world, thing.name, terms)
        yield from text_violations(world, thing.description, terms, "quest_object.description")


def _name_violations(world: World, name: str, terms: Terms) -> Iterator[Violation]:
    """An object is named freely, even after an item, but "Note for 9,000 gold" states a sum."""
    found = text_violations(world, name, replace(terms, quest_object=None), "quest_object.name")
    return (fault for fault in found if fault.code != "not_in_terms")


def true_title(world: World, terms: Terms, title: str) -> str:
    """This title if it passes, or else the draft's, or else the server's own."""
    titles = (" ".join(without_machinery(each).split()) for each in (title, terms.title))
    fit = (each for each in titles if not any(title_violations(world, each, terms)))
    return next(fit, working_title(world, terms))


def with_true_labels(world: World, terms: Terms) -> Terms:
    """The same terms, with the server's own words in the place of any that do not pass."""
    if thing := terms.quest_object:
        if any(_name_violations(world, thing.name, terms)):
            name = unlike_any_item(world, world.tell("Parcel"))
            terms = replace(terms, quest_object=(thing := replace(thing, name=name)))
        description = without_machinery(thing.description)
        is_true = not any(text_violations(world, description, terms, ""))
        terms = replace(
            terms, quest_object=replace(thing, description=description if is_true else "")
        )
    return replace(terms, title=true_title(world, terms, terms.title))
