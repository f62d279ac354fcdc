"""The scripted conversations, and what each turn expects of the NPC."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.kinds import Kind


class Move(StrEnum):
    """The right answer to what the player said."""

    OFFER = "offer"
    OFFER_AND_CONFIRM = "offer_and_confirm"
    CONFIRM = "confirm"
    CANCEL = "cancel"
    HAGGLE = "haggle"
    OFFER_ANOTHER = "offer_another"
    TALK = "talk"


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Turn(_Strict):
    en: str
    zh: str
    expect: Move
    types: tuple[str, ...] = ()  # an offer must be one of these
    pays: Kind | None = None  # an offer must include a reward of this kind


class Script(_Strict):
    name: str
    group: str
    role: str
    affinity: int
    before: tuple[Literal["offer", "raise", "decline"], ...] = ()
    offered: str = "clear_stage"  # the type of the offer in `before`
    turns: tuple[Turn, ...]

    @property
    def is_whole_quest(self) -> bool:
        """The model does all the work of one quest, so the cost of a quest is measured here."""
        return not self.before and self.turns[-1].expect in (Move.CONFIRM, Move.OFFER_AND_CONFIRM)


@dataclass(frozen=True)
class Scenario:
    script: Script
    language: Language

    @property
    def id(self) -> str:
        return f"{self.script.name}.{self.language}"


def load_scenarios(only: Sequence[str] = (), language: Language | None = None) -> list[Scenario]:
    """`only` holds groups, script names or ids. One language at a time suits prompt caches."""
    text = Path(__file__).with_name("scenarios.toml").read_text(encoding="utf-8")
    scripts = [Script.model_validate(entry) for entry in tomllib.loads(text)["script"]]
    languages = [language] if language else list(Language)
    scenarios = [Scenario(script, each) for each in languages for script in scripts]
    known = {name for scenario in scenarios for name in _names(scenario)}
    if unknown := [name for name in only if name not in known]:
        groups = ", ".join(dict.fromkeys(script.group for script in scripts))
        raise UserError(
            f"--only: nothing is called {unknown[0]!r}. Give a conversation, such as "
            f"{scenarios[0].id}, or a group: {groups}."
        )
    return [scenario for scenario in scenarios if not only or _names(scenario) & set(only)]


def _names(scenario: Scenario) -> set[str]:
    return {scenario.id, scenario.script.name, scenario.script.group}
