"""The scripted conversations, and what each turn expects of the NPC."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.toml_file import TomlFile, TomlTable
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


class Turn(TomlTable):
    en: str = ""
    zh: str = ""
    expect: Move
    types: tuple[str, ...] = ()  # an offer must be one of these
    pays: Kind | None = None  # an offer must include a reward of this kind


class Script(TomlTable):
    name: Annotated[str, Field(pattern="^[a-z0-9-]{1,60}$")]
    group: Annotated[str, Field(pattern="^[a-z0-9-]{1,60}$")]
    role: str
    affinity: int
    before: tuple[Literal["offer", "raise", "decline"], ...] = ()
    offered: str = "clear_stage"  # the type of the offer in `before`
    turns: Annotated[tuple[Turn, ...], Field(min_length=1)]

    @property
    def is_whole_quest(self) -> bool:
        """The model does all the work of one quest, so the cost of a quest is measured here."""
        return not self.before and self.turns[-1].expect in (Move.CONFIRM, Move.OFFER_AND_CONFIRM)


class _Scripts(TomlTable):
    script: list[Script] = Field(default_factory=list)


@dataclass(frozen=True)
class Scenario:
    script: Script
    language: Language

    @property
    def id(self) -> str:
        return f"{self.script.name}.{self.language}"


def load_scenarios(
    only: Sequence[str] = (), language: Language | None = None, path: Path | None = None
) -> list[Scenario]:
    """`only` holds groups, script names or ids. One language at a time suits prompt caches."""
    scripts = _read_scripts(path or Path(__file__).with_name("scenarios.toml"))
    scenarios = [
        Scenario(script, each)
        for each in ([language] if language else (Language.EN, Language.ZH))
        for script in scripts
        if all(each.either(turn.en, turn.zh) for turn in script.turns)
    ]
    if not scenarios:
        raise UserError(f"No script has all its turns in {language or 'en, or in zh'}.")
    known = {name for scenario in scenarios for name in _names(scenario)}
    if unknown := [name for name in only if name not in known]:
        groups = ", ".join(dict.fromkeys(script.group for script in scripts))
        raise UserError(
            f"--only: nothing is called {unknown[0]!r}. Give a conversation, such as "
            f"{scenarios[0].id}, or a group: {groups}."
        )
    return [scenario for scenario in scenarios if not only or _names(scenario) & set(only)]


def _read_scripts(path: Path) -> list[Script]:
    file = TomlFile(path.name, path)
    scripts = file.sections(_Scripts, file.keys).script
    file.distinct((f"script.{n}", [script.name]) for n, script in enumerate(scripts, 1))
    for number, script in enumerate(scripts, 1):
        if script.before[:1] not in ((), ("offer",)):
            file.fault(f"script.{number}.before", 'begin it with "offer"')
    file.raise_faults()
    return scripts


def _names(scenario: Scenario) -> set[str]:
    return {scenario.id, scenario.script.name, scenario.script.group}
