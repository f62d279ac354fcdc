"""Building blocks for argument models.

Each marker adds an `x-` key to the schema. Admission obeys it and clients never see it.
Every string and list needs a `max_length`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from mcp_npc_tasks.calls.replies import View
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.steps.clear import difficulty_label
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, World
from mcp_npc_tasks.world.step import Step


class Arguments(BaseModel):
    """Admission has already cast and checked every value: put no validators on these."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def _marker(key: str, value: Any) -> Any:
    return Field(json_schema_extra={f"x-{key}": value})


# "" and "null" are values here, where elsewhere they mean that an optional is absent.
FREE_TEXT = _marker("free-text", True)
# A bad value, or a bad entry of a list, is reported in `rejected` and the call goes on.
INDEPENDENT = _marker("independent", True)
# On an object: its keys are also read when they are sent beside it, in any letter case.
KEYS_BESIDE = _marker("keys-beside", True)
# On an optional number: 0 is a value, and not what a strict model sends for "absent".
ZERO_COUNTS = _marker("zero-counts", True)


def about(english: str) -> Any:
    """The argument's description."""
    return Field(description=english)


def synonyms(*keys: str) -> Any:
    """Other keys that plainly mean this one. They and its own are read in any letter case."""
    return _marker("synonyms", list(keys))


def ask(english: str) -> Any:
    """The question to put to a person when the value is missing."""
    return _marker("ask", english)


def one_of(
    vocabulary: Literal[
        "task_types", "difficulties", "actions", "regular_rewards", "optional_rewards"
    ],
) -> Any:
    """Lists those that the world uses, by its labels. Takes any spelling, and hands over the id."""
    return _marker("vocabulary", vocabulary)


def shown_if(feature: str | None, *, or_ignored: bool = False) -> Any:
    """Published only in a world where this attribute, such as "ruleset.travel", is set.

    Elsewhere it is still read, so that the tool can refuse it, unless `or_ignored` lets admission
    treat it as any unknown key.
    """
    return _marker("shown-if", [feature or "", or_ignored])


def needed_with(*keys: str) -> Any:
    """Required when one of `keys` is sent."""
    return _marker("needed-with", list(keys))


def required_unless(feature: str) -> Any:
    """Required in a world where this attribute is not set."""
    return _marker("required-unless", feature)


def refusing(advice: Mapping[str, Told]) -> Any:
    """Keys of an object that stop the call with advice, where others would be dropped."""
    return _marker("refused", dict(advice))


Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
Reference = Annotated[str, Field(max_length=64)]
UiHint = Annotated[
    str | None, Field(max_length=200), about("A few words for the screen."), INDEPENDENT
]


class ItemLineArgument(Arguments):
    item_name: Annotated[Name, ask("Which item?")]
    count: Annotated[int, ask("How many?")]


class RequirementArgument(Arguments):
    stage_name: Annotated[Name, ask("Which stage?")]
    difficulty: Annotated[str, one_of("difficulties")] = ""  # the stage's easiest


class StepArgument(Arguments):
    action: Annotated[str, one_of("actions"), ask("What is to be done?")]
    target: Annotated[Name, ask("To what, or whom?")]
    count: Annotated[int, Field(ge=1)] = 1
    difficulty: Annotated[str, one_of("difficulties")] = ""


ItemLines = Sequence[ItemLineArgument]
Requirements = Sequence[RequirementArgument]


class RequirementView(View):
    stage_name: str
    difficulty: str


def requirement_views(world: World, clears: Iterable[Step]) -> list[RequirementView]:
    return [
        RequirementView(stage_name=s.target, difficulty=difficulty_label(world, s) or "")
        for s in clears
    ]
