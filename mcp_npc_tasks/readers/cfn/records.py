"""A quest in the game's own terms: one task record, and four texts that are safe to show."""

import re
import unicodedata
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from mcp_npc_tasks.world import chinese
from mcp_npc_tasks.world.kinds import EQUIPMENT, Difficulty
from mcp_npc_tasks.world.model import ItemLine, World
from mcp_npc_tasks.world.names import fold

# The game passes over this key. It tells our record from another that has taken the same id.
OWNER_KEY = "npc_tasks_quest"
# Flash reads < > & as markup; $ starts a text key and is part of the separator #$#;.
# With no quote or backslash either, no string depends on how the game reads JSON escapes.
_FULL_WIDTH = str.maketrans('<>&$"\\', "＜＞＆＄＂＼")
# The game keeps tasks in one ActionScript object, by id and by title alike.
_RESERVED_KEY = re.compile(r"[-+]?[\d.]*|__.*")
_NUMERALS = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC")),
    *((50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)


class Clear(NamedTuple):
    stage_name: str
    difficulty: Difficulty


class Speech(NamedTuple):
    name: str
    title: str
    emotion: str
    text: str


@dataclass(frozen=True, slots=True)
class GameQuest:
    key: str  # the same at every export, and no other quest's in any database
    title: str
    description: str
    get_npc: str
    finish_npc: str
    clears: Sequence[Clear] = ()
    submit: Sequence[ItemLine] = ()
    contain: Sequence[ItemLine] = ()
    rewards: Sequence[ItemLine] = ()
    get_dialogue: Sequence[Speech] = ()
    finish_dialogue: Sequence[Speech] = ()


class Placement(NamedTuple):
    """The id and title that a quest has in the game."""

    game_id: int
    title: str


def lost_names(quest: GameQuest, world: World) -> list[str]:
    """What the quest needs and the game no longer has."""
    lots = (*quest.submit, *quest.contain, *quest.rewards)
    lost = [
        *(name for name in (quest.get_npc, quest.finish_npc) if name not in world.npcs),
        *(name for name, _ in quest.clears if name not in world.stages),
        *(lot.item_name for lot in lots if lot.item_name not in world.items),
    ]
    return list(dict.fromkeys(lost))


def task_record(
    quest: GameQuest, game_id: int, after_tasks: Sequence[int], world: World
) -> dict[str, Any]:
    title, description, get_conversation, finish_conversation = _text_keys(game_id)
    return {
        "id": game_id,
        "title": title,
        "description": description,
        "get_requirements": list(after_tasks),
        "get_conversation": get_conversation,
        "get_npc": quest.get_npc,
        "finish_requirements": [f"{name}#{chinese.DIFFICULTIES[d]}" for name, d in quest.clears],
        "finish_submit_items": [_demanded(lot, world) for lot in quest.submit],
        "finish_contain_items": [_demanded(lot, world) for lot in quest.contain],
        "finish_conversation": finish_conversation,
        "finish_npc": quest.finish_npc,
        "rewards": list(_given(quest.rewards, world)),
        "announcement": "",
        "chain": "委托",
        OWNER_KEY: quest.key,
    }


def renumber(record: dict[str, Any], texts: dict[str, Any], old: int, new: int) -> dict[str, Any]:
    """The record under another id. Its texts move to that id's keys, edits and all."""
    keys = dict(zip(_text_keys(old), _text_keys(new), strict=True))
    texts.update({keys[key]: texts.pop(key) for key in keys if key in texts})
    moved = {field: keys.get(v, v) if isinstance(v, str) else v for field, v in record.items()}
    return moved | {"id": new}


def task_texts(
    quest: GameQuest, placement: Placement, world: World, player_emotions: Collection[str]
) -> dict[str, Any]:
    texts = (
        placement.title,
        inert(quest.description),
        [_line(speech, world, player_emotions) for speech in quest.get_dialogue],
        [_line(speech, world, player_emotions) for speech in quest.finish_dialogue],
    )
    return dict(zip(_text_keys(placement.game_id), texts, strict=True))


def _text_keys(game_id: int) -> list[str]:
    return [f"$AGENT_{part}_{game_id}" for part in ("TITLE", "DESCRIPTION", "GET", "FINISH")]


def _is_equipment(lot: ItemLine, world: World) -> bool:
    """After one #, equipment's number is an enhancement level and not a count."""
    return world.items[lot.item_name].kind in EQUIPMENT


def _demanded(lot: ItemLine, world: World) -> str:
    separator = "##" if lot.count > 1 and _is_equipment(lot, world) else "#"
    return f"{lot.item_name}{separator}{lot.count}"


def _given(lots: Iterable[ItemLine], world: World) -> Iterator[str]:
    for lot in lots:
        if _is_equipment(lot, world):
            yield from [f"{lot.item_name}#1"] * lot.count
        else:
            yield f"{lot.item_name}#{lot.count}"


def _line(speech: Speech, world: World, player_emotions: Collection[str]) -> dict[str, str]:
    name, title = inert_name(speech.name), inert_name(speech.title)
    emotions: Collection[str] = ()
    portrait = name
    if speech.name == "$PC":
        name, title, portrait, emotions = "$PC", "$PC_TITLE", "$PC_CHAR", player_emotions
    elif npc := world.npcs.get(speech.name):
        portrait, emotions = npc.name, npc.emotions
    if speech.emotion in emotions:
        portrait += f"#{speech.emotion}"
    return {"name": name, "title": title, "char": portrait, "text": inert(speech.text)}


def inert(text: str) -> str:
    """One line that looks the same and that the game reads as nothing but text."""
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(printable.split()).translate(_FULL_WIDTH)


def inert_name(name: str) -> str:
    return inert(name).replace("#", "＃")


def unique_title(wanted: str, taken: Container[str]) -> str:
    """An inert title, numbered until its folded form is not `taken`."""
    title = inert(wanted)
    if _RESERVED_KEY.fullmatch(title):
        title = f"委托 {title}".strip()
    numbered = (f"{title} {_roman(number)}" if number > 1 else title for number in count(1))
    return next(candidate for candidate in numbered if fold(candidate) not in taken)


def _roman(number: int) -> str:
    numeral = ""
    for value, letters in _NUMERALS:
        times, number = divmod(number, value)
        numeral += letters * times
    return numeral
