"""What NPCs want: quests with roles left open. `wants.toml` has those that every world gets."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from mcp_npc_tasks.language import PLACEHOLDER
from mcp_npc_tasks.world.conditions import ALWAYS, Condition

FIGHTS = ("defeat", "击败")
# Each role, with what can be asked of whoever or whatever plays it.
TRAITS = {
    "giver": ("shop", "bold"),
    "stage": ("near", "next", "cleared", "sparring", "own"),
    "target": ("foe", "near", "many", "strong", "disliked", "sparring"),
    "item": ("sold", "many", "held", "shown", "rival_sells"),
    "npc": ("near", "shop", "liked", "disliked", "ally", "giver"),
}
# Each placeholder, with the roles that can fill it.
SLOTS = {role: (role,) for role in TRAITS} | {
    "object": ("giver",),
    "friend": ("giver",),
    "rival": ("giver",),
    "area": ("stage", "target"),
    "foe": ("stage",),
    "loot": ("stage",),
    "source": ("target", "item"),
    "seller": ("item",),
}
WORDINGS = ("reasons", "reminders", "thanks", "afterwards")

_ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
_Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=400, pattern="^[^\0]*$")
]
_Texts = Annotated[tuple[_Text, ...], _ONE_OR_MORE, Field(max_length=100)]
_Minutes = Annotated[int, Field(ge=0, le=10**7, strict=True)]


class Role(BaseModel):
    """Who or what can play a role. Every other key is a trait, which it must have or lack."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)
    __pydantic_extra__: dict[str, bool]

    names: _Texts = ()  # any of these
    kind: _Texts = ()  # any of these: a kind of item, a target's action, an NPC's role or faction

    @cached_property
    def traits(self) -> Mapping[str, bool]:
        return self.__pydantic_extra__


_Role = Annotated[
    Role | None, BeforeValidator(lambda own: own if isinstance(own, dict) else {"names": own})
]


class Want(BaseModel):
    """A want as it is written. One with no types is a last resort, for a quest of any type."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    types: _Texts = ()
    about: _Texts = ()  # keywords that call for it
    giver: _Role = None
    stage: _Role = None
    target: _Role = None
    item: _Role = None
    npc: _Role = None
    title: _Text = ""
    quest_object: _Text = ""
    reasons: Annotated[_Texts, Field(min_length=1)]
    reminders: _Texts = ()
    thanks: _Texts = ()
    afterwards: _Texts = ()
    repeat: _Minutes = 1440
    spare_minutes: _Minutes = 0  # with any, it has a deadline
    choice: bool = False  # of reward

    @cached_property
    def roles(self) -> Mapping[str, Role]:
        return {key: role for key in TRAITS if (role := getattr(self, key))}

    @cached_property
    def texts(self) -> list[str]:
        wordings = (text for key in WORDINGS for text in getattr(self, key))
        return [*filter(None, [self.title, self.quest_object]), *wordings]

    @cached_property
    def slots(self) -> frozenset[str]:
        """Its placeholders. It is offered only where the world can fill them all."""
        return frozenset(name for text in self.texts for name, _ in PLACEHOLDER.findall(text))


@dataclass(frozen=True, slots=True)
class Person:
    """An NPC's aim, and their opinion of the others."""

    aim: str = ""
    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()
    gossip: bool = False  # hears of everything
    pays: tuple[str, ...] = ()  # how they name the {pay}


@cache
def shipped_wants() -> Mapping[str, Want]:
    text = files(__package__).joinpath("wants.toml").read_text(encoding="utf-8")
    keys: dict[str, Any] = tomllib.loads(text)["wants"]
    return {id: Want.model_validate(own) for id, own in keys.items()}


@dataclass(frozen=True)
class Wants:
    """What a pack's wants.toml declares. Every name is exact."""

    own: Mapping[str, Want] = field(default_factory=dict)  # by id, as are the conditions
    conditions: Mapping[str, Condition] = field(default_factory=dict)
    off: frozenset[str] = frozenset()  # of the shipped ones
    people: Mapping[str, Person] = field(default_factory=dict)  # by NPC
    spoken: Mapping[str, str] = field(default_factory=dict)  # by name, as are the plurals
    plurals: Mapping[str, str] = field(default_factory=dict)

    def person(self, npc: str) -> Person:
        return self.people.get(npc) or Person()

    def condition(self, id: str) -> Condition:
        return self.conditions.get(id, ALWAYS)
