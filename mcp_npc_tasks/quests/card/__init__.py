"""The quest card. The page is the same for every draft: the client hands it the tool's reply."""

import json
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from mcp_npc_tasks.calls.tool import App
from mcp_npc_tasks.language import NAME, Said, Told
from mcp_npc_tasks.language import Language as Language
from mcp_npc_tasks.steps.registry import step_headings
from mcp_npc_tasks.version import __version__
from mcp_npc_tasks.world import chinese as chinese
from mcp_npc_tasks.world.model import Item as Item
from mcp_npc_tasks.world.model import World

_WORDS = {
    "waiting": Said("card|Drawing up the terms…"),
    "byline": Said("{kind} · from {npc}"),
    "objectives": Said("To do"),
    "in_order": Said("To do, in this order"),
    "graded": Said("{text} ({difficulty})"),
    "report": Said("Talk to {npc}"),
    "bring": Said("Bring {name} to {npc}"),
    "find_and_bring": Said("Bring {name}, found at {found_at}, to {npc}"),
    "deadline": Said("Within {time} of game time"),
    "rewards": Said("Rewards"),
    "choices": Said("Your choice of one"),
    "history": Said("Reward value"),
    "changes_left": Said("Changes left: {count}"),
    "last_offer": Said("Final offer"),
    "accept": Said("Accept"),
    "decline": Said("Decline"),
    # These three are sent as the player's own words, so they quote nothing that a model wrote.
    "i_accept": Said("I accept {draft}, seal {seal}, at a reward value of {value}."),
    "i_decline": Said("I decline {draft}, seal {seal}."),
    "i_cancelled": Said("I declined {draft}. It is already cancelled."),
    "accepted": Said("Your yes is with the chat. The quest begins once it is confirmed there."),
    "declined": Said("Your no is with the chat."),
    "say_it": Said("That could not be sent. Say in the chat: {words}"),
    # What has become of the offer: its draft's status.
    "outdated": Said("Outdated: the terms have changed since this card."),
    "replaced": Said("Outdated: a newer offer has replaced this one."),
    "gone": Said("Outdated: this game has no such offer."),
    "cancelled": Said("Cancelled. The offer is withdrawn."),
    "confirmed": Said("Confirmed. The quest is in your journal."),
    # Why there is no new offer: the refusal's status.
    "no_offer": Said("No new offer."),
    "no_npc": Said("No NPC has been chosen yet. Say whom you are talking to."),
    "needs_clarification": Said("The offer was incomplete, so it was not made."),
    "validation_failed": Said("Those terms cannot be offered. Nothing has changed."),
    "bargain_limit_exceeded": Said("The haggling is over. These terms stand."),
    "state_conflict": Said("The offer has changed."),
    "no_pending_draft": Said("That offer is not open."),
    "forbidden": Said("That is not an offer for this conversation."),
    "unavailable": Said("The server could not make the offer. Try again."),
}


def _labels(world: World) -> dict[str, dict[str, str]]:
    """Words for what a reply gives as an id."""

    def named(ids: Iterable[str]) -> dict[str, str]:
        return {id: world.say(NAME + id).replace("_", " ") for id in ids}

    currencies = (id for id, item in world.currencies.items() if item.name == id)
    return {
        "items": named(currencies),
        "labels": named(world.labels),
        "actions": step_headings(world),
    }


def _source(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _page(world: World) -> str:
    words = {key: world.say(both) for key, both in _WORDS.items()} | {
        "language": str(world.language.locale).replace("_", "-")
    }
    settings = {"version": __version__, "words": words, "labels": _labels(world)}
    return Template(_source("card.html")).substitute(
        language=words["language"],
        style=_source("card.css"),
        settings=json.dumps(settings, ensure_ascii=False).replace("<", "\\u003c"),
        script=_source("host.js") + _source("card.js"),
    )


QUEST_CARD = App("ui://npc-tasks/quest-card", Told("An offer, to accept or decline."), _page)
